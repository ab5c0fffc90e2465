import type * as vscode from 'vscode';
import { Refusal } from '../../base/errors';
import { counted, listed } from '../../base/wording';
import { escapeMarkdown } from '../../report/render';
import { dotted } from '../../report/report';
import { needsConfirmation } from '../../routing/dispatch/complexity';
import { goAhead } from '../../lexicon/phrases';
import { phraseOf } from '../../text/words';
import type { Commission } from '../../turn/orchestrator/coordinator';
import { makePlan, type Plan, primaryAgentOf } from '../../turn/orchestrator/plan';
import { mergeResults, runPlan } from '../../turn/orchestrator/run';
import type { StepResult } from '../../turn/orchestrator/subAgent';
import type { Exchange } from './exchanges';
import { note } from './notes';
import { planButton, type Rerun, rerunButton } from './rerun';

/** `unplanned` leaves the turn with one agent or none, for the caller to run. */
export type Orchestrated = { state: 'proposed'; plan: Plan } | { state: 'done' | 'unplanned' };

/** Proposes a plan for a complex request, or runs the one that the user agreed to. */
export async function orchestrate(
  commission: Commission,
  stream: vscode.ChatResponseStream,
  position: number,
  agreed?: Plan,
): Promise<Orchestrated> {
  if (agreed) return carryOut(commission, agreed);
  const { turn, output } = commission;
  output.progress('Planning the work');
  const planned = await makePlan(commission);
  const primary = primaryAgentOf(turn);
  if ('fault' in planned) {
    turn.reconsider({ agent: primary }, 'the plan was malformed');
    turn.note(`malformed plan: ${planned.fault}`);
    note(
      stream,
      `The model’s plan was malformed (${planned.fault}), so ${primary ?? 'the model'} takes the whole request.`,
    );
    return { state: 'unplanned' };
  }

  const { plan } = planned;
  output.answer(planMarkdown(plan, turn.decision.dispatch.domains));
  if (!needsConfirmation(turn.catalog.config, 'complex')) return carryOut(commission, plan);
  stream.button(planButton('Run this plan', position));
  if (primary !== null) stream.button(rerunButton(`Run with ${primary} alone`, position, { agent: primary }));
  stream.button(rerunButton('Run without agents', position, { agent: null }));
  return { state: 'proposed', plan };
}

/** A plain "yes" right after a plan is as good as its button. */
export function agreementIn(prompt: string, exchanges: readonly Exchange[]): Rerun | undefined {
  const position = exchanges.findLastIndex(({ metadata }) => metadata?.turnId);
  return exchanges[position]?.metadata?.plan && isGoAhead(prompt)
    ? { position, choice: {}, asPlanned: true }
    : undefined;
}

function isGoAhead(prompt: string): boolean {
  const stems = phraseOf(prompt);
  const agreeing = goAhead()
    .find(stems)
    .map(({ phrase }) => phrase);
  const allowed = phraseOf([...agreeing, 'please thanks graag'].join(' '));
  return agreeing.length > 0 && stems.every((stem) => allowed.includes(stem));
}

async function carryOut(commission: Commission, plan: Plan): Promise<Orchestrated> {
  const { output } = commission;
  const results = await runPlan(commission, plan, (result) => output.answer(resultMarkdown(result, plan)));
  const failed = results.filter(({ failure }) => failure !== undefined).map(({ step }) => step.title);
  const done = results.length - failed.length;
  if (done === 0) throw new Refusal('No step of the plan succeeded.');
  if (results.length > 1) {
    // Newer editors fold the steps' reports away, so a failure must show here too.
    const tally = dotted(
      `${done} of ${counted(results.length, 'step')} done`,
      failed.length > 0 && `failed: ${listed(failed)}`,
    );
    output.answer(`### Summary\n\n*${escapeMarkdown(tally)}*\n\n`);
    await mergeResults(commission, results);
  }
  return { state: 'done' };
}

function planMarkdown({ steps }: Plan, domains: readonly string[]): string {
  const items = steps.map(({ title, agent, task, after }, at) => {
    const who = dotted(agent ?? 'no agent', after.length > 0 && `after ${listed(after.map(String))}`);
    return `${at + 1}. **${escapeMarkdown(title)}** · ${escapeMarkdown(who)}  \n   ${escapeMarkdown(task)}`;
  });
  const opening = escapeMarkdown(`This spans ${listed(domains)}. Sub-agents can share the work:`);
  return `${opening}\n\n${items.join('\n')}\n\n`;
}

function resultMarkdown({ step, report, failure, skills, tools }: StepResult, { steps }: Plan): string {
  const context = dotted(
    step.agent ?? 'No agent',
    skills.join(', ') || 'no skill',
    counted(tools.length, 'MCP tool'),
  );
  // A report that broke off inside a code block would swallow all that follows.
  const isInsideFence = (report.match(/^\s*```/gm) ?? []).length % 2 === 1;
  const blocks = [
    `### ${escapeMarkdown(`${steps.indexOf(step) + 1}. ${step.title}`)}`,
    `*${escapeMarkdown(context)}*`,
    isInsideFence ? `${report}\n\`\`\`` : report,
    failure !== undefined && `> **Failed.** ${escapeMarkdown(failure)}`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n\n`;
}
