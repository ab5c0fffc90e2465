import { compareText } from '../../base/collections';
import { type Topic, TOPICS } from '../../language/lexicon/topics';
import type { Config } from '../../library/config/schema';
import type { Entry } from '../../library/types';
import type { Catalog } from '../catalog';
import type { RouteMatch } from '../decision';
import { chanceAlone, percent } from '../ranking/odds';
import { rank, type Ranked } from '../ranking/rank';
import type { Reading } from '../request/reading';
import { DISPATCH } from '../tuning';
import { type Extent, LEVELS } from './complexity';
import type { Crew } from './crew';
import { type Route, routeCorpus, topicOf } from './routes';

/** A route that a request matched, scored and bound to an agent. */
export interface Match extends Pick<RouteMatch, 'confidence' | 'band' | 'triggers' | 'factors'> {
  route: Route;
  agent?: Entry;
}

const BANDS: readonly RouteMatch['band'][] = ['dispatched', 'offered', 'alternative', 'filtered'];
const PRIORITIES = ['critical', 'high', 'medium', 'low'];

/** The routes that a request brings into play, the likeliest first. */
export function rankRoutes(catalog: Catalog, reading: Reading): Ranked<Route>[] {
  // No labelled request covers a user's route, so its `intent` is weighed as an agent's description is.
  const weights = { ...catalog.models.routes.words, words: catalog.models.agents.words.words };
  const options = { model: { words: weights }, stack: catalog.registry.stack, most: Infinity };
  return rank(catalog.derive(routeCorpus), reading, options).filter((ranked) => {
    const { rule, builtIn } = ranked.item;
    const { length: triggers } = triggersOf(ranked, reading);
    const least = rule?.min_keywords ?? (rule?.strict_mode ? DISPATCH.strictKeywords : 0);
    if (least > 0 || triggers > 0) return triggers >= least;
    if (rule?.strict_mode) return false;
    return builtIn && !rule?.triggers
      ? chanceAlone(ranked.points) >= DISPATCH.leastChance
      : ranked.covers.size >= DISPATCH.leastIntentWords;
  });
}

/** The routes, and the agent that fits best by its own text, for work that no route knows. The best first. */
export function matchesOf(
  catalog: Catalog,
  reading: Reading,
  routes: readonly Ranked<Route>[],
  crew: Crew,
  extent: Extent,
): Match[] {
  const matches = routes.map((ranked): Match => {
    const { item: route } = ranked;
    const named = route.rule?.agent ? catalog.agent(route.rule.agent) : undefined;
    const agent = route.rule?.agent === undefined ? crew.agentFor(route.builtIn?.topics ?? []) : named;
    return {
      route,
      agent: agent && crew.isAvailable(agent) ? agent : undefined,
      triggers: triggersOf(ranked, reading),
      ...scored(catalog.config, factorsOf(ranked, extent)),
    };
  });
  const [best] = crew.ranked;
  const isSettled = matches.some(({ band, agent, route }) => band === 'dispatched' && (agent ?? route.rule));
  if (best && !isSettled && chanceAlone(best.points) >= DISPATCH.leastChance) {
    const { item: agent, confidence, points, covers } = best;
    const triggers = reading.query.words
      .filter(({ word }) => covers.has(word.stem))
      .map(({ word }) => word.text);
    const strength = Math.max(confidence, percent(chanceAlone(points)));
    const factors = { strength, clarity: confidence, overlap: DISPATCH.leastOverlap, fit: 100 };
    matches.push({ route: { name: agent.name }, agent, triggers, ...scored(catalog.config, factors) });
  }
  return matches.sort(byStanding);
}

/** The words that name a route's work outright. "Review it for bugs" names debugging, but asks for other work. */
function triggersOf({ item, triggers }: Ranked<Route>, { topics, activities }: Reading): string[] {
  const isAskedFor = ({ activity, domain }: (typeof TOPICS)[Topic]): boolean =>
    !activity || domain !== undefined || (activities[activity] ?? 0) >= DISPATCH.leastActivity;
  const own = topics.filter(
    ({ topic, isHint }) => !isHint && topic === topicOf(item) && isAskedFor(TOPICS[topic]),
  );
  return [...triggers, ...own].map(({ phrase }) => phrase);
}

/** Strength is the ranker's chance for the route alone, and clarity its chance beside the other routes. */
function factorsOf({ item, points, chance, triggers }: Ranked<Route>, extent: Extent): Match['factors'] {
  const { rule, builtIn, name } = item;
  const expected = rule?.complexity ?? builtIn?.complexity ?? extent.complexity;
  const own = builtIn ? builtIn.topics.flatMap((topic) => TOPICS[topic].domain ?? []) : [name];
  const shared = extent.domains.filter((domain) => own.includes(domain)).length;
  const share = own.length === 0 || extent.domains.length === 0 ? 1 : shared / extent.domains.length;
  return {
    strength: Math.min(100, percent(chanceAlone(points) * (rule?.weight_multiplier ?? 1))),
    clarity: triggers.length > 0 ? 100 : percent(chance),
    overlap: Math.round(DISPATCH.leastOverlap + (100 - DISPATCH.leastOverlap) * share),
    fit:
      100 - DISPATCH.misfitPerLevel * Math.abs(LEVELS.indexOf(expected) - LEVELS.indexOf(extent.complexity)),
  };
}

function scored(
  { dispatch }: Config,
  factors: Match['factors'],
): Pick<Match, 'factors' | 'confidence' | 'band'> {
  const { strength, clarity, overlap, fit } = DISPATCH.weights;
  const confidence = Math.round(
    strength * factors.strength + clarity * factors.clarity + overlap * factors.overlap + fit * factors.fit,
  );
  const from = { ...DISPATCH.thresholds, ...dispatch.confidence_config };
  const floors = [from.auto_dispatch_threshold, from.suggest_threshold, from.show_threshold];
  const band = BANDS[floors.findIndex((floor) => confidence >= Math.max(floor, from.filter_threshold))];
  return { factors, confidence, band: band ?? 'filtered' };
}

/** Priority orders the routes within a band, so it cannot lift a weak match over a sure one. */
function byStanding(a: Match, b: Match): number {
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
