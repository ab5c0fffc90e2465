import { conversationScoresOf, type Outcome, percentOf, scoresOf } from '../../src/features/eval/evaluation';
import type { Gatherer } from '../../src/workspace/gather';
import { rehearse } from '../../src/features/eval/rehearsal';
import { BASELINES, searchAll } from './baselines';
import { scoreDispatch } from './dispatch';
import { routersOver } from './play';
import { poolsOf } from './pools';
import { documentsOf, type Suite } from './suites';

export type Figures = Record<string, number | undefined>;
/** By suite, then by method. */
export type Results = Record<string, Record<string, Figures>>;

const SMALL_LIBRARY = 12;

/** `gatherers` has one for each method. */
export async function scoreSuite(suite: Suite, gatherers: Record<string, Gatherer>): Promise<Results> {
  const byMethod = async (score: (gatherer: Gatherer) => Promise<Figures>): Promise<Results[string]> => {
    const figures: Results[string] = {};
    for (const [method, gatherer] of Object.entries(gatherers)) figures[method] = await score(gatherer);
    return figures;
  };
  const routed = (pools: readonly Suite[]): Promise<Results[string]> =>
    byMethod(async (gatherer) => {
      const outcomes: Outcome[] = [];
      for (const pool of pools) outcomes.push(...(await routeAll(pool, gatherer)));
      return figuresOf(suite, outcomes);
    });
  if (suite.kind === 'agents')
    return { [suite.name]: await byMethod((gatherer) => scoreDispatch(suite, gatherer)) };
  const baselines = Object.entries(BASELINES).map(([name, prepare]) => {
    const outcomes = searchAll(suite, prepare({ documents: documentsOf(suite) }));
    const { hitAt1, recallAt5 } = scoresOf(outcomes);
    return [name, { hitAt1, recallAt5 }] as const;
  });
  const results = { [suite.name]: { ...Object.fromEntries(baselines), ...(await routed([suite])) } };
  if (suite.kind === 'tools' || suite.projects || suite.prompts.every(({ expect }) => expect.length > 0))
    return results;
  return {
    ...results,
    [`${suite.name}, small libraries`]: await routed(poolsOf(suite, SMALL_LIBRARY, 'bench')),
  };
}

export function routeAll(suite: Suite, gatherer: Gatherer): Promise<Outcome[]> {
  const kind = suite.kind === 'tools' ? 'tools' : 'skills';
  return rehearse(suite.prompts, routersOver(suite, gatherer), { kind, tools: suite.tools });
}

function figuresOf({ projects, kind }: Suite, outcomes: readonly Outcome[]): Figures {
  const scores = scoresOf(outcomes);
  if (projects) return { hitAt1: scores.hitAt1, ...conversationScoresOf(outcomes), asks: scores.asks };
  if (kind === 'skills') return scores;
  const needs = outcomes.flatMap(({ prompt, loaded }) => prompt.expect!.map((name) => loaded.includes(name)));
  return { ...scores, neededExposed: percentOf(needs, Boolean) };
}
