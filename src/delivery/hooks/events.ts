import * as z from 'zod';
import { isRecord } from '../../base/collections';
import { Refusal } from '../../base/errors';
import { commandIn } from './promptText';
import { typedIn } from './typedText';

/** The most that has been seen to reach the model whole, in a host with no limit of its own. */
export const USUAL_ROOM = 40_000;

/** What a prompt hook has to say. */
export interface Addition {
  /** For the model. It may be empty. */
  context: string;
  /** For the user, where the host can show a line: what was added. It may be empty. */
  summary: string;
  /** What the user must be told. */
  notices: readonly string[];
}

export interface PromptEvent {
  kind: 'prompt';
  session: string;
  cwd?: string;
  /** What a person typed, without what the host put around it. */
  text: string;
  /** Those that the editor says are open. */
  files?: readonly string[];
  /** The host's agent that has the conversation, where that bears on which skills it may use. */
  agent?: string;
  /** For a sub-agent whose task cannot be read: the session that started it, whose skills it gets. */
  startedBy?: string;
  /** For a sub-agent's task: the session that set it, whose gate that sub-agent's tools pass. */
  delegatedBy?: string;
  /** The same for each hook that a host runs on one prompt. */
  stamp?: string;
  /** In characters. */
  room: number;
  /** A prompt of the form `/name`. */
  command?: { name: string; isRunByHost: boolean };
  /** Words that make the host load the skill of that name, if it has one. */
  mentions?: readonly string[];
  /**
   * What the host's own record says that the conversation holds: the text that hooks added, the ids of tool calls,
   * and each `/name` that was typed. Undefined where it cannot tell.
   */
  recall?: (forkedFrom: string | undefined) => string[] | undefined;
  /** A list is printed as one line of JSON for each item. */
  answer: (addition: Addition) => object | object[];
}

export interface ToolEvent {
  kind: 'tool';
  session: string;
  name: string;
  input: unknown;
  /** The skill that the call loads, if this is the host's own tool for that. */
  skill?: string;
  callId?: string;
  /** False before the call. One that fails or is declined has no such second event. */
  hasRun: boolean;
  /** What a sub-agent reads does not reach the conversation that started it. */
  isSubagent: boolean;
  /** Undefined for one of the host's own tools. */
  serverAmong: (configured: readonly string[]) => string | undefined;
  refuse: (reason: string) => object;
}

/** The host has compacted or cleared the conversation, so what was added to it is gone. */
export interface ForgetEvent {
  kind: 'forget';
  session: string;
}

/** The conversation starts as a copy of another. */
export interface ForkEvent {
  kind: 'fork';
  session: string;
  parent: string;
  /** What it has of the parent's text, where the host tells. */
  recalled?: string[];
}

/** The host is about to offer its model tools, and can leave some out. */
export interface OfferEvent {
  kind: 'offer';
  session: string;
  /** Takes a regular expression for the keys of the tools to leave out. */
  hide: (pattern: string | undefined) => object;
}

export type HookEvent = PromptEvent | ToolEvent | OfferEvent | ForgetEvent | ForkEvent;

/** A text among a tool call's arguments. */
export function fieldOf(input: unknown, key: string): string | undefined {
  const value = isRecord(input) ? input[key] : undefined;
  return typeof value === 'string' ? value : undefined;
}

export function readFields<T>(schema: z.ZodType<T>, payload: unknown): T {
  const { data, error } = schema.safeParse(payload);
  if (error) throw new Refusal(`The host’s event is not as expected. ${z.prettifyError(error)}`);
  return data;
}

/** What every host's prompt event has. A `/name` arrives as typed where the host has not taken it up. */
export function promptFields(
  prompt: string,
  isRunByHost = false,
): Pick<PromptEvent, 'kind' | 'text' | 'files' | 'command' | 'room'> {
  const { text, files } = typedIn(prompt);
  const name = commandIn(text);
  return {
    kind: 'prompt',
    text,
    files,
    room: USUAL_ROOM,
    command: name === undefined ? undefined : { name, isRunByHost },
  };
}
