import type { Intent } from '../../language/lexicon/intents';
import type { PurposeFacts } from '../../language/lexicon/purpose';

export const WEIGHTS = ['minimal', 'light', 'medium', 'heavy'] as const;
export const LIFETIMES = ['single-use', 'session', 'never'] as const;
export type Weight = (typeof WEIGHTS)[number];
export type Lifetime = (typeof LIFETIMES)[number];

/** What an entry's file says about it. The cache holds these. */
export interface EntryFacts extends PurposeFacts {
  name: string;
  description: string;
  /** Of its description and text, wherever the file lies. */
  digest: string;
  /** The bundled files that its text points to. One in a code span is not sure to be meant as such. */
  links: { path: string; line: number; isSure: boolean }[];
  /** The texts whose meaning stands for the entry's. */
  passages: string[];
  /** The length of its text. */
  characters: number;
  weight?: Weight;
  lifetime?: Lifetime;
  triggers: string[];
  negativeTriggers: string[];
  declaredIntents: Intent[];
  conflicts: string[];
  paths: string[];
  /** Assigned tools, as patterns. */
  tools: string[];
  /** Identifiers in the text that may be the names of tools. */
  mentions: string[];
  manualOnly: boolean;
  /** Whether it uses what only a host's own skill tool can apply, such as hooks or a shell snippet. */
  needsHost: boolean;
  userInvocable: boolean;
  /** For an agent: whether `tools` is all that it may use. */
  limitsTools: boolean;
  deniedTools: string[];
  preloads: string[];
}
