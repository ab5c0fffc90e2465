import * as z from 'zod';

// A Decision is plain data that carries its own reasons. It is the command line's JSON and a line of the
// journal, so a field may be added (as optional) but never renamed or removed.

const names = z.array(z.string());

/** One thing that made up a score, such as `{ signal: 'trigger “deploy”', points: 30 }`. */
const evidence = z.object({ signal: z.string(), points: z.number() });

const candidate = z.object({
  name: z.string(),
  score: z.number(),
  confidence: z.number(),
  /** The strongest first. */
  evidence: z.array(evidence),
});

export const loadedSkillSchema = z.object({
  name: z.string(),
  confidence: z.number(),
  score: z.number(),
  tokens: z.number(),
  level: z.number(),
  weight: z.string(),
  lifetime: z.enum(['single-use', 'session', 'never']),
  /** `step` is a skill that a sub-agent of a plan had. */
  cause: z.enum([
    'matched',
    'chosen',
    'follow-up',
    'pinned',
    'always-on',
    'kept',
    'route',
    'agent',
    'model',
    'step',
  ]),
  /** The strongest signal, or what else brought it in. */
  reason: z.string(),
});

const conflict = z.object({
  winner: z.string(),
  loser: z.string(),
  winnerScore: z.number(),
  loserScore: z.number(),
  reason: z.string(),
});

const routeMatch = z.object({
  name: z.string(),
  agent: z.string().nullable(),
  confidence: z.number(),
  band: z.enum(['dispatched', 'offered', 'alternative', 'filtered']),
  triggers: names,
  /** Each from 0 to 100, before weighting. */
  factors: z.object({ strength: z.number(), clarity: z.number(), overlap: z.number(), fit: z.number() }),
});

const dispatch = z.object({
  complexity: z.enum(['simple', 'medium', 'high', 'complex']),
  /** The agent that runs the turn, or that leads the orchestrator's plan. */
  agent: z.string().nullable(),
  /** Agents to offer as buttons, the best first. */
  suggested: names,
  docs: names,
  orchestrate: z.boolean(),
  domains: names,
  /** The best first. */
  routes: z.array(routeMatch),
  /** Why this agent, or why none. */
  reason: z.string(),
  /** What to say before the answer, where the band or the config calls for it. */
  announcement: z.string().optional(),
  /** The routes' guidance for the model. */
  notes: names,
  /** The tools that the primary route assigns, as patterns. */
  tools: names.optional(),
  /** An installed memory skill or tool to consult. */
  memory: z.string().optional(),
});

export const decisionSchema = z.object({
  /** What was decided for this request. Pins and skills kept from earlier turns load whatever it is. */
  action: z.enum(['load', 'ask', 'none']),
  /** Everything that is loaded for the turn, best first. */
  skills: z.array(loadedSkillSchema),
  candidates: z.array(candidate),
  /** Skills that may fit and did not load, for the model to load if it sees a need. */
  shortlist: names.default([]),
  /** The gated tools that are exposed, by name. */
  tools: names,
  toolCandidates: z.array(z.object({ name: z.string(), score: z.number() })),
  budget: z.object({
    /** After a plan, in the fullest of its sub-agents' windows. */
    used: z.number(),
    available: z.number(),
    window: z.number(),
    reserves: z.object({ output: z.number(), router: z.number(), conversation: z.number() }),
    toolTokens: z.number(),
    /** The agent's instructions and the routes' docs. */
    dispatchTokens: z.number(),
    steps: z.array(
      z.object({ name: z.string(), step: z.enum(['reduced', 'unloaded', 'dropped']), saved: z.number() }),
    ),
    /** How many earlier messages were left out to fit the window. */
    trimmed: z.number().optional(),
  }),
  dispatch,
  signals: z.object({
    intents: names,
    verbs: names,
    technologies: names,
    entities: names,
    negated: names,
    followUp: z.boolean(),
    /** The likeliest, with its chance in percent. */
    activity: z.object({ name: z.string(), confidence: z.number() }).optional(),
    /** The technologies and products that the conversation has named. */
    subject: names.optional(),
    stack: names.optional(),
  }),
  /** Whether the embedding model took part and, if not, why. */
  meaning: z.enum(['used', 'not-installed', 'warming-up', 'failed']),
  /** With `ask`: the skills to choose from, in the order of their letters. */
  options: names,
  /** A plausible skill that was not loaded, to offer as a button. */
  offer: z.string().optional(),
  /** Skills that loaded under the automatic threshold. */
  assumed: names,
  /** `remedy` is given where a better match would not have helped. */
  skipped: z.array(z.object({ name: z.string(), reason: z.string(), remedy: z.string().optional() })),
  conflicts: z.array(conflict),
  gating: z.object({
    mode: z.enum(['strict', 'ranked']),
    /** How many of the host's tools are gated. */
    total: z.number(),
    /** Why each of `tools` is exposed, in the same order. */
    reasons: names,
    /** Relevant tools that strict gating held back. */
    withheld: names,
    /** Servers that a loaded skill needs and that offer no tool yet. */
    stoppedServers: names,
  }),
  /** What the user must be told outright. */
  notices: names,
});

export type Decision = z.infer<typeof decisionSchema>;
export type Evidence = z.infer<typeof evidence>;
export type Candidate = z.infer<typeof candidate>;
export type LoadedSkill = z.infer<typeof loadedSkillSchema>;
export type SettledConflict = z.infer<typeof conflict>;
export type Dispatch = z.infer<typeof dispatch>;
export type RouteMatch = z.infer<typeof routeMatch>;
export type Skip = Decision['skipped'][number];
export type Budget = Decision['budget'];
