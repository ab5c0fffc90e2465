import { once } from 'node:events';
import * as vscode from 'vscode';
import { Declined } from '../../chat/calls';
import { type CallPart, type Content, type Message, textPart, type TurnHost } from '../../chat/model';
import { WORKSPACE_TOOLS } from '../../chat/workspaceTools';
import type { CountTokens } from '../../workspace/gather';
import { TERMINAL_TOOL } from '../liveTools';
import { rehearsalOn, workspaceFiles } from './workspaceFiles';

const JUSTIFICATION = 'Context Router sends your request to this model, with the skills that it needs.';

/** The editor reports a Skip only in the words that it has for the model. */
const SKIPPED = /^The user chose to skip/;

/** The model that the user picked, and the editor's tools. `onInvoked` hears the input of each that has ended. */
export function chatHost(
  request: vscode.ChatRequest,
  countTokens: CountTokens,
  onInvoked: (input: object) => void,
): TurnHost {
  const terminal = vscode.lm.tools.filter(({ name }) => name === TERMINAL_TOOL);
  return {
    countTokens,
    workspaceTools: [
      ...WORKSPACE_TOOLS.map(({ tool: { name, description, inputSchema }, ability }) => ({
        name,
        description,
        inputSchema,
        ability,
      })),
      ...terminal.map(({ name, description, inputSchema }) => ({
        name,
        description,
        inputSchema,
        ability: 'execute' as const,
      })),
    ],
    async *send(messages, tools, signal) {
      const options = { tools: [...tools], justification: JUSTIFICATION };
      const sending = request.model.sendRequest(messages.map(toChatMessage), options, tokenOf(signal));
      for await (const part of partsOf(sending, signal)) {
        if (part instanceof vscode.LanguageModelTextPart) yield textPart(part.value);
        if (part instanceof vscode.LanguageModelToolCallPart)
          yield { type: 'call', id: part.callId, name: part.name, input: part.input };
      }
    },
    invoke: (call, signal) =>
      invoke(call, request.toolInvocationToken, signal).finally(() => onInvoked(call.input)),
  };
}

/** Ends at a cancellation. The editor does not always pass one on, and the model's stream then stays open. */
async function* partsOf(
  sending: Thenable<vscode.LanguageModelChatResponse>,
  signal: AbortSignal,
): AsyncIterable<unknown> {
  const cancelled = once(AbortSignal.any([signal]), 'abort').then(() => undefined);
  const parts = (await Promise.race([cancelled, sending]))?.stream[Symbol.asyncIterator]();
  while (parts) {
    const next = await Promise.race([cancelled, parts.next()]);
    if (!next || next.done) break;
    yield next.value;
  }
  signal.throwIfAborted();
}

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}

function tokenOf(signal: AbortSignal): vscode.CancellationToken {
  signal.throwIfAborted();
  const source = new vscode.CancellationTokenSource();
  // A signal of its own for each call, so that a long turn does not pile listeners on one.
  AbortSignal.any([signal]).addEventListener('abort', () => source.cancel());
  return source.token;
}

async function invoke(
  { name, input }: CallPart,
  toolInvocationToken: vscode.ChatParticipantToolToken,
  signal: AbortSignal,
): Promise<Content[]> {
  const own = WORKSPACE_TOOLS.find(({ tool }) => tool.name === name);
  // The user is not asked to confirm an edit that cannot be made.
  if (own?.ability === 'edit') await own.tool.run(rehearsalOn(workspaceFiles()), input);
  else if (own) return [textPart(await own.tool.run(workspaceFiles(), input))];
  const { content } = await vscode.lm.invokeTool(name, { input, toolInvocationToken }, tokenOf(signal));
  const [first] = content;
  if (first instanceof vscode.LanguageModelTextPart && SKIPPED.test(first.value))
    throw new Declined(first.value);
  return content.map((part) =>
    part instanceof vscode.LanguageModelTextPart ? textPart(part.value) : { type: 'opaque', value: part },
  );
}

function toChatMessage({ role, parts }: Message): vscode.LanguageModelChatMessage {
  const { User, Assistant } = vscode.LanguageModelChatMessageRole;
  return new vscode.LanguageModelChatMessage(role === 'user' ? User : Assistant, parts.map(toChatPart));
}

function toChatPart(part: Message['parts'][number]): vscode.LanguageModelInputPart {
  switch (part.type) {
    case 'text':
      return new vscode.LanguageModelTextPart(part.text);
    case 'call':
      return new vscode.LanguageModelToolCallPart(part.id, part.name, part.input);
    case 'result':
      return new vscode.LanguageModelToolResultPart(part.id, part.content.map(toChatPart));
    case 'opaque':
      return part.value as vscode.LanguageModelDataPart;
  }
}
