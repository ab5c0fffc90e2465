import * as vscode from 'vscode';
import { messageOf, Refusal } from '../../base/errors';
import { escapeMarkdown, toMarkdown } from '../../base/render';
import type { Report } from '../../base/report';
import { commandIn } from '../../delivery/hooks/promptText';
import { scanReport } from '../../features/doctor/report';
import {
  SLASH_COMMANDS,
  type SlashCommand,
  unknownCommandReport,
} from '../../features/inspect/slashCommands';
import { COMMANDS } from '../commandIds';
import type { Core } from '../core';
import { answer } from './answer';
import { signalOf } from './chatHost';
import { EditTool } from './edits';
import { ChatHistory, conversationOf, type Incoming, type Metadata, metadataOf } from './exchanges';
import { withLink } from './notes';
import { registerChatButtons } from './rerun';

const USAGE =
  'Type a request, such as “review this PR”, and I will answer with only the skills and tools that it needs.';

export function registerParticipant(extensionUri: vscode.Uri, core: Core): vscode.Disposable {
  const history = new ChatHistory();
  const editTool = new EditTool(core.log);
  const participant = vscode.chat.createChatParticipant(
    'contextRouter.router',
    (request, context, chat, token) =>
      withButtonsLast(chat, async (stream) => {
        const exchanges = history.exchangesIn(context);
        const conversation = conversationOf(exchanges, core.store);
        const incoming = { request, exchanges, conversation, stream, signal: signalOf(token) };
        const result = await handle(core, editTool, incoming);
        const metadata = { ...result.metadata, state: core.store.conversation(conversation) };
        if (token.isCancellationRequested) history.keepCancelled(incoming, metadata);
        return { ...result, metadata };
      }),
  );
  participant.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
  participant.followupProvider = {
    provideFollowups: (result) =>
      (SLASH_COMMANDS[metadataOf(result)?.command ?? 'route']?.next ?? []).map((command) => ({
        command,
        prompt: '',
        label: `/${command}`,
      })),
  };
  const feedback = participant.onDidReceiveFeedback(({ result, kind }) => {
    const turnId = metadataOf(result)?.turnId;
    const verdict = kind === vscode.ChatResultFeedbackKind.Helpful ? 'right' : 'wrong';
    if (turnId !== undefined) void vscode.commands.executeCommand(COMMANDS.feedback, turnId, verdict);
  });
  return vscode.Disposable.from(participant, feedback, registerChatButtons(), editTool);
}

/** Newer editors fold away all that precedes the last run of text, so a button amid the text would hide the answer. */
async function withButtonsLast(
  chat: vscode.ChatResponseStream,
  respond: (stream: vscode.ChatResponseStream) => Promise<vscode.ChatResult>,
): Promise<vscode.ChatResult> {
  const buttons: vscode.Command[] = [];
  const result = await respond({ ...chat, button: (command) => buttons.push(command) });
  for (const command of buttons) chat.button(command);
  return result;
}

async function handle(
  core: Core,
  editTool: EditTool,
  incoming: Incoming,
): Promise<vscode.ChatResult & { metadata: Metadata }> {
  const { request, conversation, stream } = incoming;
  const run = SLASH_COMMANDS[request.command ?? 'route']?.run;
  const metadata: Metadata = { conversation, command: request.command };
  try {
    const mistyped =
      request.command === undefined ? await mistypedCommandIn(request.prompt, core) : undefined;
    if (run) await runCommand(core, run, incoming);
    else if (mistyped) stream.markdown(toMarkdown(mistyped));
    else if (request.prompt.trim() === '') stream.markdown(USAGE);
    else return await answer(core, editTool, incoming);
    return { metadata };
  } catch (error) {
    if (!(error instanceof Refusal)) {
      core.log.error(error instanceof Error ? error : messageOf(error));
      return { metadata, errorDetails: { message: escapeMarkdown(messageOf(error)) } };
    }
    stream.markdown(escapeMarkdown(error.message));
    return { metadata };
  }
}

/** `/name` may also call a skill or an agent. */
async function mistypedCommandIn(prompt: string, { registry }: Core): Promise<Report | undefined> {
  const name = commandIn(prompt);
  const catalog = await registry.catalog();
  if (name === undefined || (catalog.skill(name) ?? catalog.agent(name))) return undefined;
  return unknownCommandReport(name, prompt.trim() === `/${name}`);
}

async function runCommand(
  core: Core,
  run: NonNullable<SlashCommand['run']>,
  { request, conversation, stream }: Incoming,
): Promise<void> {
  const { store, toolbox, registry } = core;
  const status = await core.status(conversation, request.model.maxInputTokens);
  const context = { status, store, toolbox, rebuild: async () => scanReport(await registry.rebuild()) };
  const report = await run(context, request.prompt);
  stream.markdown(toMarkdown(report));
  if (report.sections.some(({ more }) => more)) {
    const lead =
      request.command === 'rebuild'
        ? 'Open Problems, or '
        : `Add words after /${request.command} to filter, or `;
    stream.markdown(withLink(lead, 'see all in the sidebar', COMMANDS.showSidebar));
  }
  if (request.command === 'configure')
    stream.button({ title: 'RerunChoice settings…', command: COMMANDS.configure });
}
