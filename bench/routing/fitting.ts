import type { Gatherer } from '../../src/workspace/gather';
import type { Weights } from '../../src/routing/ranking/odds';
import { casesOf, COLUMNS, type Kind, type LabelledCase } from './cases';
import { fitLogit } from './logit';
import type { Suite } from './suites';
import { variantsOf } from './variants';

type Column = (typeof COLUMNS)[number];

/** The columns that each kind of candidate is ranked on. Any other made no difference, or does not apply. */
// prettier-ignore
export const USED: Record<Kind, readonly Column[]> = {
  skills: [
    'base', 'crowd', 'words', 'claims', 'body', 'rarest', 'exact', 'pairs', 'name', 'anywhere', 'against', 'lone',
    'meaning', 'example', 'activity', 'anyActivity', 'debugging', 'earlierActivity', 'named', 'subject', 'stackActivity',
    'building', 'foreign', 'vague', 'routine', 'project', 'wordsIfGeneral', 'wordsInProject', 'meaningIfGeneral', 'meaningInProject',
  ],
  agents: ['base', 'words', 'meaning', 'anyActivity', 'topic', 'named', 'foreign', 'routine', 'talk'],
  routes: ['base', 'anyActivity', 'topic', 'routine', 'talk'],
  tools: ['base', 'crowd', 'words', 'exact', 'pairs', 'name', 'lone', 'meaning', 'routine', 'talk'],
};

/** From every suite of that kind that is not held out. */
export async function casesToFit(
  suites: readonly Suite[],
  kind: Kind,
  gatherer: Gatherer,
): Promise<LabelledCase[]> {
  const stacks = suites.flatMap(({ projects }) => [...(projects?.values() ?? [])]);
  const own = suites.filter(
    (suite) => !suite.isHeldOut && suite.kind === (kind === 'routes' ? 'agents' : kind),
  );
  const cases: LabelledCase[] = [];
  for (const [variant, weight] of own.flatMap((suite) => variantsOf(suite, stacks)))
    cases.push(...(await casesOf(variant, kind, gatherer, weight)));
  return cases;
}

export function fitWeights(
  cases: readonly LabelledCase[],
  used: readonly Column[],
  start: Weights = {},
): Weights {
  const free = used.map((column) => COLUMNS.indexOf(column));
  const fitted = fitLogit(
    cases,
    COLUMNS.map((column) => start[column] ?? 0),
    free,
  );
  const weights = COLUMNS.map((column, at) => [column, Number(fitted[at]!.toFixed(2))] as const);
  return Object.fromEntries(weights.filter(([, weight]) => weight !== 0));
}
