import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import * as z from 'zod';
import { digestOf } from '../../base/paths';
import { pastCallSchema } from '../../chat/calls';
import { type Message, textPart } from '../../chat/model';
import { planSchema } from '../../chat/orchestrator/plan';
import { conversationSchema } from '../../state/conversation';
import { letterOf } from '../../state/question';
import type { SessionStore } from '../../state/store';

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
  reports: z.record(z.string(), z.string()).optional(),
  calls: z.array(pastCallSchema).optional(),
  /** The conversation as this exchange left it, to go back to when later ones are edited away. */
  state: conversationSchema.optional(),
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

/** One message to the participant, with what came before it. */
export interface Incoming {
  request: vscode.ChatRequest;
  exchanges: Exchange[];
  conversation: string;
  stream: vscode.ChatResponseStream;
  signal: AbortSignal;
}

/** Reads chat's history. Chat drops the result of a cancelled turn, so those are kept here while the window is open. */
export class ChatHistory {
  private readonly cancelled = new Map<string, Metadata>();

  exchangesIn({ history }: vscode.ChatContext): Exchange[] {
    const exchanges: Exchange[] = [];
    for (const [at, request] of history.entries()) {
      if (!(request instanceof vscode.ChatRequestTurn)) continue;
      const response = history[at + 1];
      const metadata = response instanceof vscode.ChatResponseTurn ? metadataOf(response.result) : undefined;
      exchanges.push({ request, metadata: metadata ?? this.cancelled.get(keyOf(exchanges, request)) });
    }
    return exchanges;
  }

  keepCancelled({ exchanges, request }: Incoming, metadata: Metadata): void {
    this.cancelled.set(keyOf(exchanges, request), metadata);
  }
}

/** After an edit, a retry, a restore or a fork, the chat goes on as a new conversation from where its history ends. */
export function conversationOf(exchanges: readonly Exchange[], store: SessionStore): string {
  const last = exchanges.findLast(({ metadata }) => metadata)?.metadata;
  if (!last) return randomUUID();
  return last.state ? store.branchAt(last.conversation, last.state) : last.conversation;
}

/** The place of the latest exchange that was no slash command, or -1. */
export function lastRoutedIn(exchanges: readonly Exchange[]): number {
  return exchanges.findLastIndex(({ metadata }) => metadata?.turnId);
}

function keyOf(earlier: readonly Exchange[], { prompt }: { prompt: string }): string {
  return digestOf(JSON.stringify([earlier.length, earlier.at(-1)?.metadata?.state?.lastTurn, prompt]));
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
