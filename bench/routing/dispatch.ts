import { percentOf } from '../../src/features/eval/evaluation';
import type { Gatherer } from '../../src/workspace/gather';
import type { Dispatch } from '../../src/routing/decision';
import { routersOver } from './play';
import type { Figures } from './quality';
import type { Prompt, Suite } from './suites';

export async function dispatchAll(suite: Suite, gatherer: Gatherer): Promise<(Prompt & Dispatch)[]> {
  const routerFor = routersOver(suite, gatherer);
  const outcomes = [];
  for (const prompt of suite.prompts) {
    const { dispatch } = await routerFor(prompt).preview({ request: { text: prompt.query, files: [] } });
    outcomes.push({ ...prompt, ...dispatch });
  }
  return outcomes;
}

export async function scoreDispatch(suite: Suite, gatherer: Gatherer): Promise<Figures> {
  const outcomes = await dispatchAll(suite, gatherer);
  const needy = outcomes.filter(({ expect }) => expect.length > 0);
  const runs = outcomes.filter(({ agent, orchestrate }) => agent !== null && !orchestrate);
  const offers = outcomes.filter(({ agent, suggested }) => agent === null && suggested.length > 0);
  const isWelcome = ({ expect, allow = [] }: Prompt, name: string): boolean =>
    [...expect, ...allow].includes(name);
  return {
    precision: percentOf(runs, ({ agent, expect }) => expect.includes(agent!)),
    unwelcome: percentOf(runs, (each) => !isWelcome(each, each.agent!)),
    recall: percentOf(needy, ({ agent, expect }) => expect.includes(agent!)),
    offerPrecision: percentOf(offers, (each) => isWelcome(each, each.suggested[0]!)),
    recallWithOffers: percentOf(needy, ({ agent, suggested, expect }) =>
      [agent!, ...suggested].some((name) => expect.includes(name)),
    ),
    planPrecision: percentOf(
      outcomes.filter(({ orchestrate }) => orchestrate),
      ({ plan }) => plan === true,
    ),
    planRecall: percentOf(
      outcomes.filter(({ plan }) => plan),
      ({ orchestrate }) => orchestrate,
    ),
  };
}
