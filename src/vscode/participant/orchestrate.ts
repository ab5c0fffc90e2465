import type * as vscode from 'vscode';
import { Refusal } from '../../base/errors';
import { escapeMarkdown } from '../../base/render';
import { dotted } from '../../base/report';
import { counted, listed } from '../../base/wording';
import type { Orchestration } from '../../chat/orchestrator/coordinator';
import { makePlan, type Plan, primaryAgentOf, type Reports, revisionOf } from '../../chat/orchestrator/plan';
import { mergeResults, runPlan } from '../../chat/orchestrator/run';
import type { StepResult } from '../../chat/orchestrator/subAgent';
import { needsConfirmation } from '../../routing/dispatch/complexity';
import { note } from './notes';
import { planButton, rerunButton } from './rerun';

/** Where a request's plan stands. It is kept up to date as steps end, so that it also holds after a Stop. */
export interface Planning {
  plan?: Plan;
  reports: Reports;
  /** How the user wants the plan changed. */
  amendment?: string;
}

/**
 * Proposes a plan for a complex request, or runs what is left of the one that the user agreed to. `unplanned` leaves
 * the turn with one agent or none, for the caller to run.
 */
export async function orchestrate(
  orchestration: Orchestration,
  planning: Planning,
  stream: vscode.ChatResponseStream,
  position: number,
): Promise<'proposed' | 'run' | 'unplanned'> {
  const { plan: earlier, reports, amendment } = planning;
  const carryOut = async (plan: Plan): Promise<'run'> => {
    try {
      await runSteps(orchestration, plan, planning.reports);
      return 'run';
    } finally {
      if (waitingPlanOf(planning).plan) stream.button(planButton('Run the steps that are left', position));
    }
  };
  if (earlier && amendment === undefined) return carryOut(earlier);

  const { turn, output } = orchestration;
  output.progress('Planning the work');
  const revision = earlier && amendment ? revisionOf(earlier, reports, amendment) : [];
  const planned = await makePlan(orchestration, revision);
  const primary = primaryAgentOf(turn);
  if ('fault' in planned) {
    if (earlier)
      throw new Refusal(
        `The model’s new plan was malformed (${planned.fault}). The earlier one still waits.`,
      );
    turn.reconsider({ agent: primary }, 'the plan was malformed');
    turn.note(`malformed plan: ${planned.fault}`);
    note(
      stream,
      `The model’s plan was malformed (${planned.fault}), so ${primary ?? 'the model'} takes the whole request.`,
    );
    return 'unplanned';
  }
  const { plan } = Object.assign(planning, { ...planned, reports: {} });
  output.answer(planMarkdown(plan, turn.decision.dispatch.domains));
  if (!needsConfirmation(turn.catalog.config, 'complex')) return carryOut(plan);
  stream.button(planButton('Run this plan', position));
  if (primary !== null) stream.button(rerunButton(`Run with ${primary} alone`, position, { agent: primary }));
  stream.button(rerunButton('Run without agents', position, { agent: null }));
  return 'proposed';
}

/** Nothing, once every step is done. */
export function waitingPlanOf({ plan, reports }: Planning): { plan?: Plan; reports?: Reports } {
  return plan?.steps.some((_, at) => !(at in reports)) ? { plan, reports } : {};
}

export function showPlanAside(stream: vscode.ChatResponseStream, position: number): void {
  note(stream, 'This is taken as a new request. The plan above waits, and its button still runs it.');
  stream.button(planButton('Run the waiting plan', position));
}

async function runSteps(orchestration: Orchestration, plan: Plan, reports: Reports): Promise<void> {
  const { output } = orchestration;
  const onResult = (result: StepResult): void => {
    if (result.failure === undefined) reports[plan.steps.indexOf(result.step)] = result.report;
    output.answer(resultMarkdown(result, plan));
  };
  const results = await runPlan(orchestration, plan, onResult, reports);
  const left = results.filter(({ failure }) => failure !== undefined).map(({ step }) => step.title);
  const done = results.length - left.length;
  if (done === 0) throw new Refusal(`0 of ${counted(results.length, 'step')} done.`);
  if (results.length === 1) return;
  // Newer editors fold the steps' reports away, so what is not done must show here too.
  const tally = dotted(
    `${done} of ${counted(results.length, 'step')} done`,
    left.length > 0 && `not done: ${listed(left)}`,
  );
  output.answer(`### Summary\n\n*${escapeMarkdown(tally)}*\n\n`);
  await mergeResults(orchestration, results);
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
  const toolCount = counted(tools.length, 'MCP tool');
  const context = dotted(step.agent ?? 'No agent', skills.join(', ') || 'no skill', toolCount);
  // A report that broke off inside a code block would swallow all that follows.
  const isInsideFence = (report.match(/^\s*```/gm) ?? []).length % 2 === 1;
  const blocks = [
    `### ${escapeMarkdown(`${steps.indexOf(step) + 1}. ${step.title}`)}`,
    `*${escapeMarkdown(context)}*`,
    isInsideFence ? `${report}\n\`\`\`` : report,
    failure !== undefined && `> **Not done.** ${escapeMarkdown(failure)}`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n\n`;
}
