import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import * as z from 'zod';
import { digestOf } from '../../base/paths';
import { letterOf } from '../../session/question';
import { type Message, textPart } from '../../turn/model';
import { planSchema } from '../../turn/orchestrator/plan';

// Chat gives a participant no conversation id and no memory but the metadata of its own earlier results.

const metadataSchema = z.object({
  conversation: z.string(),
  command: z.string().optional(),
  turnId: z.string().optional(),
  /** Where the prompt stood for an earlier request: that request, and the number of the exchange that made it. */
  resumed: z.object({ text: z.string(), origin: z.number() }).optional(),
  /** What the user had settled, which holds when a button runs the request again. */
  choice: z
    .object({ skills: z.array(z.string()).readonly(), agent: z.string().nullable() })
    .partial()
    .optional(),
  /** The skills between which the router asked. */
  options: z.array(z.string()).optional(),
  /** The model's own words, without the router's notes. */
  answer: z.string().optional(),
  /** The plan that waits for the user's word. */
  plan: planSchema.optional(),
});

export type Metadata = z.infer<typeof metadataSchema>;

export interface Exchange {
  request: vscode.ChatRequestTurn;
  /** Absent from a turn that was interrupted. */
  metadata?: Metadata;
}

export function metadataOf(result: vscode.ChatResult): Metadata | undefined {
  return metadataSchema.safeParse(result.metadata).data;
}

export function exchangesIn({ history }: vscode.ChatContext): Exchange[] {
  return history.flatMap((request, at) => {
    const response = history[at + 1];
    const metadata = response instanceof vscode.ChatResponseTurn ? metadataOf(response.result) : undefined;
    return request instanceof vscode.ChatRequestTurn ? [{ request, metadata }] : [];
  });
}

/**
 * Says which conversation a request belongs to. Chat drops the result of a cancelled turn, so a conversation that has
 * no other is known by its opening words.
 */
export class Conversations {
  private readonly cancelled = new Map<string, string>();

  idOf(request: vscode.ChatRequest, exchanges: readonly Exchange[], signal: AbortSignal): string {
    const recorded = exchanges.findLast(({ metadata }) => metadata)?.metadata?.conversation;
    if (recorded !== undefined) return recorded;
    const opening = digestOf((exchanges[0]?.request ?? request).prompt);
    const id = (exchanges.length > 0 ? this.cancelled.get(opening) : undefined) ?? randomUUID();
    if (exchanges.length > 0) this.cancelled.delete(opening);
    signal.addEventListener('abort', () => this.cancelled.set(opening, id));
    return id;
  }
}

/**
 * The earlier turns as the model sees them: no slash command and no log line. A request that the router asked about
 * stands where it was resumed or, if it never was, with the question. `resuming` is the exchange that this turn resumes.
 */
export function historyOf(exchanges: readonly Exchange[], resuming?: number): Message[] {
  const resumed = [resuming, ...exchanges.map(({ metadata }) => metadata?.resumed?.origin)];
  return exchanges.flatMap(({ request, metadata }, position): Message[] => {
    const isInterrupted = !metadata && (request.command ?? 'route') === 'route';
    const options = resumed.includes(position) ? [] : (metadata?.options ?? []);
    const answer = options.length > 0 ? questionAbout(options) : metadata?.answer;
    if (!isInterrupted && answer === undefined) return [];
    return [
      { role: 'user', parts: [textPart(metadata?.resumed?.text ?? request.prompt)] },
      { role: 'assistant', parts: [textPart(answer?.trim() || '(No answer was given.)')] },
    ];
  });
}

function questionAbout(options: readonly string[]): string {
  return `Which skill do you mean? ${options.map((name, at) => `${letterOf(at)}. ${name}`).join(' ')}`;
}
