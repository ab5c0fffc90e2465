import { compareText, uniqueBy } from '../../base/collections';
import type { Entry } from '../../registry/types';
import { wordsOf } from '../../text/words';
import type { Catalog } from '../catalog';
import type { RouteMatch } from '../decision';
import { rankEntries } from '../ranking/entries';
import type { Signals } from '../signals';
import { DISPATCH } from '../tuning';
import { agentFor } from './binding';
import type { Extent } from './complexity';
import { bandOf, confidenceOf, type Factors, factorsOf } from './confidence';
import type { Route, RouteHits } from './routes';
import type { Task } from './task';

/** A route that a request matched, scored and bound. */
export interface Match extends Pick<RouteMatch, 'confidence' | 'band' | 'triggers' | 'factors'> {
  route: Route;
  agent?: Entry;
}

const BANDS = ['dispatched', 'offered', 'alternative', 'filtered'];
const PRIORITIES = ['critical', 'high', 'medium', 'low'];

export function matchRoutes(
  catalog: Catalog,
  task: Task,
  hits: readonly RouteHits[],
  extent: Extent,
): Match[] {
  return hits
    .map((each): Match => {
      const { route, triggers, hints } = each;
      const agent = agentOf(catalog, route, task);
      return {
        route,
        agent,
        triggers: [...triggers, ...hints],
        ...scored(catalog, factorsOf(each, hits, task, extent)),
      };
    })
    .sort(byStanding);
}

/** An agent whose own text matches the request is a route of its own, for work that no route knows. */
export function matchAgent(
  catalog: Catalog,
  signals: Signals,
  task: Task,
  similarities?: Float32Array,
): Match | undefined {
  const claims = catalog.derive(claimsOfAgents);
  const words = uniqueBy(wordsOf(signals.text), ({ stem }) => stem).filter(({ everyday }) => !everyday);
  const sharedWith = (agent: Entry): string[] =>
    words.filter(({ stem }) => claims.get(agent)?.has(stem)).map(({ text }) => text);
  const sharesEnough = (agent: Entry): boolean => sharedWith(agent).length >= DISPATCH.leastIntentWords;
  const among = [...claims.keys()].filter((agent) => !task.ruledOut.includes(agent));
  // Ranking reads the whole index, which most requests can be spared.
  if (!among.some((agent) => agent.triggers.length > 0 || sharesEnough(agent))) return undefined;

  const [best] = rankEntries(catalog, signals, { among, similarities });
  if (!best || best.confidence < DISPATCH.leastDirectMatch) return undefined;
  if (best.triggerStems.length === 0 && !sharesEnough(best.entry)) return undefined;
  const triggers = sharedWith(best.entry);
  const clarity = DISPATCH.clarity[task.action ? 'clear' : 'likely'];
  const factors = { strength: best.confidence, clarity, overlap: best.confidence, fit: 100 };
  return { route: { name: best.name }, agent: best.entry, triggers, ...scored(catalog, factors) };
}

/** The agent that the user's rule names, or else the best fit for a built-in route. */
export function agentOf(catalog: Catalog, { rule, builtIn }: Route, task: Task): Entry | undefined {
  if (rule?.agent === undefined) return agentFor(catalog, builtIn?.roles ?? [], task);
  const named = rule.agent === null ? undefined : catalog.agent(rule.agent);
  return named && task.ruledOut.includes(named) ? undefined : named;
}

/** Priority orders the routes within a band, so it cannot lift a weak match over a sure one. */
export function byStanding(a: Match, b: Match): number {
  const priority = ({ route }: Match): number =>
    PRIORITIES.indexOf(route.rule?.priority ?? route.builtIn?.priority ?? (route.rule ? 'high' : 'low'));
  return (
    BANDS.indexOf(a.band) - BANDS.indexOf(b.band) ||
    Number(!a.route.rule?.triggers) - Number(!b.route.rule?.triggers) ||
    priority(a) - priority(b) ||
    b.confidence - a.confidence ||
    compareText(a.route.name, b.route.name)
  );
}

function scored({ config }: Catalog, factors: Factors): Pick<Match, 'factors' | 'confidence' | 'band'> {
  const confidence = confidenceOf(factors);
  return { factors, confidence, band: bandOf(config, confidence) };
}

/** For each agent that routing may choose, the stems by which it says what it is for. */
function claimsOfAgents({ agents }: Catalog): Map<Entry, Set<string>> {
  const stemsOf = ({ name, description, triggers }: Entry): string[] =>
    wordsOf([name, description, ...triggers].join(' ')).map(({ stem }) => stem);
  return new Map(
    agents.filter(({ manualOnly }) => !manualOnly).map((agent) => [agent, new Set(stemsOf(agent))]),
  );
}
