import { groupBy } from '../../src/base/collections';
import { withFoundations } from '../../src/language/lexicon/technologies';
import type { Stack } from '../../src/library/types';
import { poolsOf, shuffled } from './pools';
import type { Prompt, Suite } from './suites';

/** A suite in one form, and how much each of its prompts counts in a fit. */
export type Variant = [suite: Suite, weight: number];

const POOL_SIZES = [5, 12, 40];
/** Of each of the two kinds of prompt that nothing in a small library fits. */
const MISFITS_PER_POOL = 8;
/** A prompt whose skill is left out may still fit a sibling, so its label counts for less. */
const ABSENT_WEIGHT = 0.25;
/** Confidence is to hold on real traffic, of which there is far less than of authored prompts. */
const REAL_WEIGHT = 3;

/** The forms in which a suite is fitted on, so that the weights hold in libraries and projects of any kind. */
export function variantsOf(suite: Suite, stacks: readonly Stack[]): Variant[] {
  if (suite.projects)
    return [[suite, REAL_WEIGHT / 2], ...halvesOf(suite).map((half): Variant => [half, REAL_WEIGHT / 2])];
  if (suite.kind === 'agents') return [[suite, 1]];
  const pools = POOL_SIZES.flatMap((size) => poolsOf(suite, size, `fit ${size}`));
  const small = pools.flatMap((plain, at): Variant[] => {
    const some = (prompts: readonly Prompt[]): Prompt[] =>
      shuffled(prompts, String(at), ({ query }) => query).slice(0, MISFITS_PER_POOL);
    const pool =
      suite.kind === 'tools'
        ? plain
        : [plain, inProject(plain, stacks[at % stacks.length]), withExamples(plain)][at % 3]!;
    const answered = pool.prompts.filter(({ expect }) => expect.length > 0);
    const outOfScope = some(pool.prompts.filter(({ expect }) => expect.length === 0));
    const absent = some(suite.prompts.filter((prompt) => !plain.prompts.includes(prompt)));
    const share = 1 / POOL_SIZES.length;
    return [
      [{ ...pool, prompts: [...answered, ...outOfScope] }, share],
      [{ ...pool, prompts: absent.map((prompt) => ({ ...prompt, expect: [] })) }, share * ABSENT_WEIGHT],
    ];
  });
  return [[suite, 1], ...small];
}

/** Most people have one skill for a job, where the whole library has three. */
function halvesOf(suite: Suite): Suite[] {
  return poolsOf(suite, Math.floor(suite.registry.entries.length / 2), 'halves').map((half) => {
    const isKept = (name: string): boolean => half.registry.entries.some((entry) => entry.name === name);
    return {
      ...half,
      prompts: suite.prompts.map((prompt) => ({ ...prompt, expect: prompt.expect.filter(isKept) })),
    };
  });
}

/** Otherwise only real turns would have a project, and the fit would learn that having one means "load nothing". */
function inProject(pool: Suite, stack?: Stack): Suite {
  if (!stack) return pool;
  const needed = pool.registry.entries.flatMap(({ name, purpose }) =>
    pool.prompts.some(({ expect }) => expect.includes(name)) ? purpose.technologies : [],
  );
  const technologies = withFoundations([...stack.technologies, ...needed]);
  return { ...pool, registry: { ...pool.registry, stack: { ...stack, technologies } } };
}

/** Every other prompt of a skill becomes an example of it. */
function withExamples(pool: Suite): Suite {
  const bySkill = groupBy(pool.prompts, ({ expect }) => expect[0]);
  const taken = (name: string): Prompt[] => bySkill.get(name)?.filter((_, at) => at % 2 === 1) ?? [];
  const entries = pool.registry.entries.map((entry) => ({
    ...entry,
    examples: taken(entry.name).map(({ query }) => query),
  }));
  const prompts = pool.prompts.filter((prompt) => !taken(prompt.expect[0] ?? '').includes(prompt));
  return { ...pool, registry: { ...pool.registry, entries }, prompts };
}
