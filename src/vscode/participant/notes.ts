import * as vscode from 'vscode';
import { escapeMarkdown, toMarkdown } from '../../base/render';
import { clipped, listed, oneLine } from '../../base/wording';
import { sentencesOf } from '../../language/sentences';
import { routedSkillsOf } from '../../state/history';
import { letterOf } from '../../state/question';
import type { TurnRecord } from '../../state/records';
import { logLine } from '../../workspace/reports/line';
import { fullLog } from '../../workspace/reports/log';
import type { Turn } from '../../workspace/turn';
import { COMMANDS } from '../commandIds';
import { showAgentOffers } from './dispatchNotes';
import { rerunButton } from './rerun';

// What the router itself says around an answer.

const LONGEST_OPTION = 110;

export function note(stream: vscode.ChatResponseStream, text: string): void {
  const markdown = new vscode.MarkdownString(`\n\n> ${escapeMarkdown(text)}\n\n`);
  // Chat joins pieces of equal trust. Kept apart, a note cannot fall into a code block that the model left open.
  markdown.isTrusted = { enabledCommands: [] };
  stream.markdown(markdown);
}

export function showOpening(stream: vscode.ChatResponseStream, { decision, catalog }: Turn): void {
  for (const notice of decision.notices) note(stream, notice);
  const { announcement } = decision.dispatch;
  if (announcement !== undefined && decision.action !== 'ask') note(stream, announcement);
  if (decision.assumed.length > 0 && catalog.config.routing.show_reasoning) {
    note(
      stream,
      `Assuming that this calls for ${listed(decision.assumed)}. If not, name the skill, or give this answer a thumbs down.`,
    );
  }
}

export function showQuestion(
  stream: vscode.ChatResponseStream,
  { decision, catalog }: Turn,
  position: number,
): void {
  const summaryOf = (name: string): string =>
    clipped(oneLine(sentencesOf(catalog.requireSkill(name).description)[0] ?? ''), LONGEST_OPTION);
  const { options } = decision;
  const rows = options.map((name, at) => ({
    label: `${letterOf(at)}. ${name}`,
    text: '',
    detail: summaryOf(name),
  }));
  const none = { label: `${letterOf(options.length)}. No skill`, text: '' };
  const question = { rows: [{ text: 'Which do you mean? Reply with a letter, or say more.' }] };
  stream.markdown(toMarkdown({ sections: [question, { rows: [...rows, none] }] }));
  [...options, null].forEach((skill, at) =>
    stream.button(rerunButton(`${letterOf(at)}. ${skill ?? 'No skill'}`, position, { skill })),
  );
}

/** What the user can put right with a click. */
export function showOffers(stream: vscode.ChatResponseStream, record: TurnRecord, position: number): void {
  const { offer, gating } = record.decision;
  if (offer !== undefined) stream.button(rerunButton(`Answer with ${offer}`, position, { skill: offer }));
  showAgentOffers(stream, record.decision.dispatch, position);
  if (gating.stoppedServers.length > 0) {
    note(stream, `This needs the MCP server ${listed(gating.stoppedServers)}, which is not running.`);
    stream.button({ title: 'Start an MCP server…', command: 'workbench.mcp.listServer' });
  }
  // A guess at a tool is worth a link, and no more of the answer's room.
  const skill = routedSkillsOf(record)
    .slice(0, 1)
    .map(({ name }) => name);
  for (const tool of gating.withheld)
    stream.markdown(
      withLink(
        `\n\n> Withheld, though it may help: ${escapeMarkdown(tool)} · `,
        'Assign',
        COMMANDS.assignTool,
        tool,
        ...skill,
      ),
    );
}

export function showLog(stream: vscode.ChatResponseStream, record: TurnRecord, { catalog }: Turn): void {
  const setting = vscode.workspace.getConfiguration('contextRouter').get<string>('log');
  if (setting === 'off') return;
  const line = escapeMarkdown(logLine(record.decision, catalog.config.routing.show_reasoning));
  const body = setting === 'full' ? toMarkdown(fullLog(record)) : `*${line}* · `;
  stream.markdown(withLink(`\n\n${body}`, 'Full log', COMMANDS.showTurn, record.id));
}

/** Markdown that ends in a link, and can run that link's command and no other. */
export function withLink(
  markdown: string,
  label: string,
  command: string,
  ...args: string[]
): vscode.MarkdownString {
  const escape = (bracket: string): string => `%${bracket.charCodeAt(0).toString(16)}`;
  const linked = new vscode.MarkdownString(
    `${markdown}[${label}](command:${command}?${encodeURIComponent(JSON.stringify(args)).replace(/[()]/g, escape)})`,
  );
  linked.isTrusted = { enabledCommands: [command] };
  return linked;
}
