import * as z from 'zod';
import { INTENTS } from '../../language/lexicon/intents';
import { purposeSchema } from '../../language/lexicon/purpose';

export const WEIGHTS = ['minimal', 'light', 'medium', 'heavy'] as const;
export const LIFETIMES = ['single-use', 'session', 'never'] as const;
export type Weight = (typeof WEIGHTS)[number];

const names = z.array(z.string());

/** What an entry's file says about it, and what was measured from it. The cache holds these. */
export const entryFactsSchema = z.object({
  name: z.string(),
  description: z.string(),
  /** Of its description and text, wherever the file lies. */
  digest: z.string(),
  /** The bundled files that its text points to. One in a code span is not sure to be meant as such. */
  links: z.array(z.object({ path: z.string(), line: z.number(), isSure: z.boolean() })),
  /** The texts whose meaning stands for the entry's. */
  passages: names,
  ...purposeSchema.shape,
  tokens: z.number(),
  /** The tokens of level 1. */
  coreTokens: z.number(),
  weight: z.enum(WEIGHTS).optional(),
  lifetime: z.enum(LIFETIMES).optional(),
  triggers: names,
  negativeTriggers: names,
  declaredIntents: z.array(z.enum(INTENTS)),
  conflicts: names,
  paths: names,
  /** Assigned tools, as patterns. */
  tools: names,
  /** Identifiers in the text that may be the names of tools. */
  mentions: names,
  manualOnly: z.boolean(),
  /** Whether it uses what only a host's own skill tool can apply, such as hooks or a shell snippet. */
  needsHost: z.boolean(),
  userInvocable: z.boolean(),
  /** For an agent: whether `tools` is all that it may use. */
  limitsTools: z.boolean(),
  deniedTools: names,
  preloads: names,
});

export type EntryFacts = z.infer<typeof entryFactsSchema>;

export function weightOf(tokens: number): Weight {
  if (tokens < 500) return 'minimal';
  if (tokens < 2_000) return 'light';
  return tokens < 5_000 ? 'medium' : 'heavy';
}
