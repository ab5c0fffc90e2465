import type { ToolSpec } from '../delivery/tool';
import type { Ability } from '../routing/abilities';
import type { CountTokens } from '../workspace/gather';

// What a turn needs of its host, in no host's terms.

export interface TextPart {
  type: 'text';
  text: string;
}

/** An image or the like. It goes back to the host as it came. */
export interface OpaquePart {
  type: 'opaque';
  value: unknown;
}

export interface CallPart {
  type: 'call';
  id: string;
  name: string;
  input: object;
}

export type Content = TextPart | OpaquePart;

export interface ResultPart {
  type: 'result';
  id: string;
  content: Content[];
}

export interface Message {
  role: 'user' | 'assistant';
  parts: (Content | CallPart | ResultPart)[];
}

export interface TurnHost {
  send: (
    messages: readonly Message[],
    tools: readonly ToolSpec[],
    signal: AbortSignal,
  ) => AsyncIterable<TextPart | CallPart>;
  workspaceTools: readonly (ToolSpec & { ability: Ability })[];
  /** Runs a workspace tool or a gated one, with whatever confirmation the host asks for. A "no" throws. */
  invoke: (call: CallPart, signal: AbortSignal) => Promise<Content[]>;
  countTokens: CountTokens;
}

/** What the user said and attached, now and before. */
export interface Dialogue {
  history: readonly Message[];
  attachments: readonly Content[];
  /** Earlier attachments and tool calls, which are the first to be cut. */
  carried?: readonly TextPart[];
}

export interface Output {
  /** The model's own words, as they come. */
  answer: (text: string) => void;
  /** Plain text about what the router is doing. */
  progress: (text: string) => void;
}

export function textPart(text: string): TextPart {
  return { type: 'text', text };
}
