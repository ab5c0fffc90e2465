import * as z from 'zod';
import { LIMITS } from '../../base/limits';
import { didYouMean, oneLine, quoted } from '../../base/wording';
import { INTENTS } from '../../language/lexicon/intents';
import { LIFETIMES, WEIGHTS } from '../entries/facts';
import { choice, flag, list, number, path, sentences, text, texts, wholeNumber } from '../lenient';

export const MODES = ['auto', 'ask', 'context'] as const;
/** Both with the loosest first. */
export const HOOK_MODES = ['load', 'suggest', 'observe'] as const;
export const GATING_MODES = ['ranked', 'strict'] as const;
const COMPLEXITIES = ['simple', 'medium', 'high', 'complex'] as const;
export const PRIORITIES = ['critical', 'high', 'medium', 'low'] as const;

/** The message for unknown keys has one line for each. */
function keys<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const hintFor = (key: string): string => {
    const [section] =
      Object.entries(shape).find(
        ([, inner]) => inner instanceof z.ZodObject && Object.hasOwn(inner.shape, key),
      ) ?? [];
    return section ? ` It belongs under ${quoted(section)}.` : didYouMean(key, Object.keys(shape), 1);
  };
  const describe = (key: string): string => `Unknown key ${quoted(oneLine(key))}.${hintFor(key)}`;
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.slice(0, LIMITS.findings).map(describe).join('\n')
        : 'expected keys with values',
  });
}

const percent = number(0, 100);
const tokens = wholeNumber(0);

const skillRule = keys({
  name: text.describe(
    'The name of a discovered entry, a glob of skills, or the name of the skill that skill_file adds.',
  ),
  skill_file: path.describe('A Markdown file to add as a skill.').optional(),
  triggers: texts.describe('Words and phrases that are strong evidence for this skill.').optional(),
  negative_triggers: texts.describe('Words and phrases that rule this skill out.').optional(),
  examples: sentences.describe('Requests that it is for. Similar ones match too.').optional(),
  counter_examples: sentences.describe('Requests that it is not for.').optional(),
  intent_categories: list(choice(INTENTS)).describe('A request of this kind adds 20 points.').optional(),
  context_weight: choice(WEIGHTS)
    .describe('A label and tie-break. The budget uses measured tokens.')
    .optional(),
  unload_after: choice(LIFETIMES).describe('How long the skill stays loaded.').optional(),
  conflicts: texts.describe('Skills that never load beside this one.').optional(),
  mcp_tools: texts.describe('Tools that this skill exposes. Globs are allowed.').optional(),
});

const route = keys({
  intent: text.describe('The kind of work, in a few words.'),
  triggers: texts,
  complexity: choice(COMPLEXITIES),
  priority: choice(PRIORITIES).describe('Orders the routes that matched. It never makes a match.'),
  agent: text.nullable().describe('The agent to dispatch, or null for none.'),
  optional_agents: texts.describe('Agents to offer as buttons.'),
  skills: texts.describe('Supporting skills, loaded at level 1.'),
  plugins: texts.describe('Favours their entries and assigns their MCP tools.'),
  tools: texts,
  docs: list(path).describe('Markdown files to add to the prompt.'),
  notes: text.describe('Guidance for the model.'),
  weight_multiplier: number(0).describe('Scales the strength of a match.'),
  strict_mode: flag.describe(
    'Match on triggers alone, and on two of them unless min_keywords says otherwise.',
  ),
  min_keywords: wholeNumber(0).describe('How many different triggers must match.'),
}).partial();

const threshold = keys({
  max_words: wholeNumber(0),
  max_domains: wholeNumber(0),
  min_domains: wholeNumber(0),
  auto_dispatch: flag,
  requires_confirmation: flag,
}).partial();

export const dispatchSchema = keys({
  enabled: flag,
  routes: z.record(z.string(), route, 'expected routes by name'),
  auto_detect_config: keys({
    min_word_count: wholeNumber(0),
    action_verbs: texts,
    skip_keywords: texts,
    always_check_memory: flag,
  }).partial(),
  complexity_thresholds: keys({
    simple: threshold,
    medium: threshold,
    high: threshold,
    complex: threshold,
  }).partial(),
  confidence_config: keys({
    auto_dispatch_threshold: percent,
    suggest_threshold: percent,
    show_threshold: percent,
    filter_threshold: percent,
    show_reasoning: flag,
    show_score: flag,
  }).partial(),
}).partial();

/** `[a, b]` at the top is one group that was typed without its outer list. */
const conflictGroups = z.preprocess(
  (value) =>
    Array.isArray(value) && value.every((item) => typeof item === 'string' && !item.includes(','))
      ? [value]
      : value,
  z.array(texts, 'expected a list of groups, such as - [a, b]'),
);

export const configFileSchema = keys({
  version: wholeNumber(1, 1).describe('The version of this format.'),
  skills: list(skillRule).describe('Add a skill, or adjust a discovered one by name.'),
  mcp_tools: z
    .record(z.string(), texts, 'expected tools by skill name')
    .describe('More tool assignments, by skill name or glob.'),
  conflicts: conflictGroups.describe(
    'Groups of which only one loads. A skill named here has no other conflicts.',
  ),
  always_on: texts.describe('Skills that load on every turn.'),
  manual_only: texts.describe('Entries that load only by hand.'),
  exclude: texts.describe('Entries or plugins to leave out, by name or glob.'),
  skill_folders: list(path).describe('More folders to search for skills.'),
  budget: keys({
    total: wholeNumber(1).describe('The window in tokens, where the host does not report it.'),
    reserved_for_output: tokens,
    reserved_for_router: tokens,
    reserved_for_conversation: tokens,
  }).partial(),
  routing: keys({
    auto_load_threshold: percent.describe('From this confidence a skill loads without comment.'),
    disambiguation_threshold: percent.describe('Under this confidence the router asks or offers.'),
    max_skills: wholeNumber(1).describe('The most skills that routing loads for one request.'),
    default_level: wholeNumber(1, 3).describe('1: the core. 2: the whole file. 3: also its bundled files.'),
    mode: choice(MODES).describe('auto never asks. ask offers a menu whenever several skills fit.'),
    show_reasoning: flag.describe('Say what was assumed, and name the strongest signal.'),
    priority_order: texts.describe('Preferred plugins or entries, best first.'),
    context_rules: list(keys({ file_pattern: text, prefer: texts })).describe(
      'Preferences by the file in play.',
    ),
    hooks: choice(HOOK_MODES).describe(
      'What hooks do in other hosts. suggest only shortlists. observe adds and refuses nothing.',
    ),
  }).partial(),
  tools: keys({
    gating: choice(GATING_MODES).describe('The default is strict once the config assigns a tool.'),
    always: texts.describe('MCP tools to offer on every turn.'),
    granted: z
      .record(z.string(), texts, 'expected tools by skill name')
      .describe(
        'Assignments by skill that leave the default gating as it is. One-click assignments go here.',
      ),
  }).partial(),
  dispatch: dispatchSchema.describe('Which agent does the work.'),
}).partial();

/** The front matter of `.claude/smart-router.local.md`. */
export const smartRouterSchema = keys({
  routingMode: choice(MODES),
  showReasoning: flag,
  excludePlugins: texts,
  priorityOrder: texts,
  contextRules: list(keys({ filePattern: text, preferPlugins: texts })),
}).partial();

export type ConfigFile = z.infer<typeof configFileSchema>;
export type SkillRule = z.infer<typeof skillRule>;
export type RouteRule = z.infer<typeof route>;
export type Complexity = (typeof COMPLEXITIES)[number];

type Section<Name extends keyof ConfigFile> = NonNullable<ConfigFile[Name]>;

/** All config files merged, over the defaults. */
export interface Config extends Required<Omit<ConfigFile, 'version' | 'routing' | 'tools'>> {
  routing: Required<Section<'routing'>>;
  tools: Section<'tools'> & Required<Omit<Section<'tools'>, 'gating'>>;
}

export const DEFAULT_CONFIG: Config = {
  skills: [],
  mcp_tools: {},
  conflicts: [],
  always_on: [],
  manual_only: [],
  exclude: [],
  skill_folders: [],
  budget: {},
  routing: {
    auto_load_threshold: 80,
    disambiguation_threshold: 50,
    max_skills: 3,
    default_level: 2,
    mode: 'context',
    show_reasoning: true,
    priority_order: [],
    context_rules: [],
    hooks: 'load',
  },
  tools: { always: [], granted: {} },
  dispatch: {},
};
