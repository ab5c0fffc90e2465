import * as z from 'zod';

// The messages between the extension and the sidebar's page. Each side checks what it receives.

const texts = z.array(z.string());

const row = z.object({ label: z.string().optional(), text: z.string(), detail: z.string().optional() });
const sections = z.array(z.object({ heading: z.string().optional(), rows: z.array(row) }));

const problem = z.object({
  severity: z.enum(['error', 'warning', 'info']),
  message: z.string(),
  path: z.string(),
  line: z.number().optional(),
  /** The path and line as people read them. */
  place: z.string(),
});

const entry = z.object({
  /** The one thing that no two entries share. */
  path: z.string(),
  name: z.string(),
  kind: z.enum(['skill', 'agent', 'command']),
  description: z.string(),
  source: z.string(),
  capability: z.string(),
  tokens: z.number(),
  weight: z.string(),
  triggers: texts,
  negativeTriggers: texts,
  manualOnly: z.boolean(),
  canLoad: z.boolean(),
});

const conflict = z.object({
  first: z.string(),
  second: z.string(),
  declared: z.boolean(),
  reason: z.string(),
});

const registry = z.object({
  type: z.literal('registry'),
  entries: z.array(entry),
  problems: z.array(problem),
  conflicts: z.array(conflict),
  notices: texts,
  searched: texts,
});

const budget = z.object({
  used: z.number(),
  available: z.number(),
  window: z.number(),
  segments: z.array(
    z.object({
      kind: z.enum(['reserve', 'skill', 'tools', 'agent']),
      label: z.string(),
      tokens: z.number(),
      note: z.string().optional(),
      canUnload: z.boolean().optional(),
    }),
  ),
});

const turn = z.object({
  id: z.string(),
  at: z.number(),
  host: z.string(),
  title: z.string(),
  summary: z.string(),
  /** The activity and the strongest signal. */
  reason: z.string(),
  verdict: z.enum(['right', 'wrong']).optional(),
});

const tool = z.object({
  name: z.string(),
  description: z.string(),
  state: z.enum(['exposed', 'last turn', 'hidden']),
  reason: z.string(),
  owners: z.array(z.object({ name: z.string(), pattern: z.string() })),
});

const activity = z.object({
  type: z.literal('activity'),
  /** By path. An entry that is missing here is unloaded. */
  states: z.record(z.string(), z.string()),
  /** Also those that lost a conflict. */
  pins: texts,
  stillLoaded: budget,
  lastTurn: budget.optional(),
  /** The gating in force or, with no tool, how to get one. */
  gating: z.string(),
  tools: z.array(tool),
  /** The latest first, as many as the page has asked for. */
  turns: z.array(turn),
  turnCount: z.number(),
  topics: z.array(z.object({ word: z.string(), requests: texts })),
  misses: z.array(z.object({ turnId: z.string(), skill: z.string(), text: z.string() })),
  hot: sections,
  metrics: sections,
});

const preview = z.object({
  type: z.literal('preview'),
  request: z.string(),
  summary: z.string(),
  /** What else took part, such as the active file. */
  context: z.string(),
  candidates: z.array(
    z.object({
      name: z.string(),
      confidence: z.number(),
      loads: z.boolean(),
      fate: z.string(),
      evidence: z.string(),
    }),
  ),
  sections,
});

const hooks = z.object({
  type: z.literal('hooks'),
  hosts: z.array(z.object({ title: z.string(), isInstalled: z.boolean(), lastHeard: z.number().optional() })),
});

export const toPageSchema = z.discriminatedUnion('type', [
  registry,
  activity,
  preview,
  hooks,
  /** Opens a turn. */
  z.object({ type: z.literal('log'), turnId: z.string(), sections }),
  z.object({ type: z.literal('focusRequest') }),
  /** Puts the focus back where it last was. */
  z.object({ type: z.literal('refocus') }),
  z.object({ type: z.literal('failure'), message: z.string() }),
]);

export const fromPageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('try'), request: z.string() }),
  z.object({ type: z.literal('showTurn'), turnId: z.string() }),
  z.object({ type: z.literal('moreTurns') }),
  z.object({ type: z.literal('open'), path: z.string(), line: z.number().optional() }),
  z.object({
    type: z.literal('run'),
    command: z.enum([
      'load',
      'unload',
      'toggleManualOnly',
      'assignTool',
      'unassignTool',
      'listServers',
      'feedback',
      'undoFeedback',
      'teachMiss',
      'routeTopic',
      'newSkill',
      'addStarterSkills',
      'openConfig',
      'exportMetrics',
      'setup',
    ]),
    args: texts,
  }),
]);

export type ToPage = z.infer<typeof toPageSchema>;
export type FromPage = z.infer<typeof fromPageSchema>;
export type Message<Type extends ToPage['type']> = Extract<ToPage, { type: Type }>;
export type PageCommand = Extract<FromPage, { type: 'run' }>['command'];
export type EntryView = z.infer<typeof entry>;
export type ProblemView = z.infer<typeof problem>;
export type ConflictView = z.infer<typeof conflict>;
export type BudgetView = z.infer<typeof budget>;
export type TurnView = z.infer<typeof turn>;
