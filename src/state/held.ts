import * as z from 'zod';
import { digestOf } from '../base/paths';
import type { Decision } from '../routing/decision';

// The text that a conversation has been given. A hook cannot take it back, so it stays until the host compacts.

export const heldSchema = z.object({
  kind: z.enum(['skill', 'doc']),
  name: z.string(),
  level: z.number(),
  tokens: z.number().optional(),
  since: z.number(),
  /** A digest of the skill's content, where the router gave it. */
  digest: z.string().optional(),
  /** A digest of the request that filled in a skill's `$ARGUMENTS`, where that is known. */
  request: z.string().optional(),
  /** A digest of what the host's own record would show of it: its text, its tool call or its `/name`. */
  mark: z.string().optional(),
});

export type GivenText = z.infer<typeof heldSchema>;

export function withHeld(held: readonly GivenText[], added: readonly GivenText[]): GivenText[] {
  const isReplaced = (old: GivenText): boolean =>
    added.some(({ kind, name }) => kind === old.kind && name === old.name);
  return [...held.filter((old) => !isReplaced(old)), ...added];
}

/** Keeps what the host's record of the conversation still shows. */
export function stillHeld(held: readonly GivenText[], recalled: readonly string[]): GivenText[] {
  const blocksIn = (text: string): string[] => text.match(/^<(skill|project-doc) [^]*?\n<\/\1>/gm) ?? [];
  const marks = new Set(recalled.flatMap((text) => [text, ...blocksIn(text)]).map(digestOf));
  return held.filter(({ mark }) => mark === undefined || marks.has(mark));
}

/** For a conversation that is replayed: what it would hold once a hook had delivered this decision. */
export function heldAfter(held: readonly GivenText[], { skills }: Decision): GivenText[] {
  const added = skills.filter(
    ({ name, level }) => !held.some((old) => old.name === name && old.level >= level),
  );
  return withHeld(
    held,
    added.map(({ name, level, tokens }) => ({ kind: 'skill', name, level, tokens, since: 0 })),
  );
}
