import type { Activity } from '../../language/lexicon/activities';
import { type Topic, TOPICS } from '../../language/lexicon/topics';
import { buildIndex, termsOf } from '../../language/termIndex';
import type { Complexity, RouteRule } from '../../library/config/schema';
import type { Catalog } from '../catalog';
import { Corpus, type Rankable } from '../ranking/corpus';

interface BuiltInRoute {
  priority: NonNullable<RouteRule['priority']>;
  complexity: Complexity;
  /** Its own topic, then those whose agents stand in where none is installed for that. */
  topics: readonly [Topic, ...Topic[]];
  /** An activity that is in part its work, where its topic is none. */
  shares?: Activity;
}

/** A built-in route, a user's route, or the one laid over the other. */
export interface Route extends Rankable {
  builtIn?: BuiltInRoute;
  rule?: RouteRule;
}

export const COMPLEX_FEATURE = 'complex-feature';
export const MEMORY_RECALL = 'memory-recall';

// prettier-ignore
const BUILT_IN_ROUTES: Readonly<Record<string, BuiltInRoute>> = {
  [MEMORY_RECALL]:      { priority: 'critical', complexity: 'simple',  topics: ['memory'] },
  'security-review':    { priority: 'critical', complexity: 'medium',  topics: ['security'] },
  authentication:       { priority: 'critical', complexity: 'high',    topics: ['authentication', 'backend'] },
  [COMPLEX_FEATURE]:    { priority: 'critical', complexity: 'complex', topics: ['fullStack'] },
  'backend-api':        { priority: 'high',     complexity: 'medium',  topics: ['backend'] },
  'backend-database':   { priority: 'high',     complexity: 'medium',  topics: ['database', 'data', 'backend'], shares: 'performance' },
  'frontend-ui':        { priority: 'high',     complexity: 'medium',  topics: ['frontend'] },
  'unit-testing':       { priority: 'high',     complexity: 'medium',  topics: ['testing'] },
  architecture:         { priority: 'high',     complexity: 'high',    topics: ['architecture'], shares: 'brainstorm' },
  debugging:            { priority: 'high',     complexity: 'simple',  topics: ['debugging'] },
  'ux-design':          { priority: 'medium',   complexity: 'medium',  topics: ['design', 'frontend'], shares: 'design' },
  'e2e-testing':        { priority: 'medium',   complexity: 'medium',  topics: ['endToEnd', 'testing'], shares: 'test' },
  'data-engineering':   { priority: 'medium',   complexity: 'medium',  topics: ['data', 'database'] },
  deployment:           { priority: 'medium',   complexity: 'medium',  topics: ['infrastructure'] },
  'ai-ml-integration':  { priority: 'medium',   complexity: 'medium',  topics: ['ai'] },
  accessibility:        { priority: 'medium',   complexity: 'medium',  topics: ['accessibility', 'frontend'] },
  'code-search':        { priority: 'low',      complexity: 'simple',  topics: ['search'] },
  'browser-automation': { priority: 'low',      complexity: 'simple',  topics: ['browser', 'endToEnd'] },
  'git-operations':     { priority: 'low',      complexity: 'simple',  topics: ['git'] },
  documentation:        { priority: 'low',      complexity: 'simple',  topics: ['documentation'] },
};

export function routeTable({ config }: Catalog): Route[] {
  const rules = Object.entries(config.dispatch.routes ?? {});
  // Matrix files spell names with underscores.
  const builtInName = (name: string): string => name.toLowerCase().replace(/[\s_]+/g, '-');
  return [
    ...rules
      .filter(([name]) => !Object.hasOwn(BUILT_IN_ROUTES, builtInName(name)))
      .map(([name, rule]) => routeOf(name, rule)),
    ...Object.entries(BUILT_IN_ROUTES).map(([name, builtIn]) =>
      routeOf(name, rules.find(([other]) => builtInName(other) === name)?.[1], builtIn),
    ),
  ];
}

/** With no agent installed, a route that the user has not touched has nothing to offer. */
export function routeCorpus(catalog: Catalog): Corpus<Route> {
  const routes = catalog
    .derive(routeTable)
    .filter(({ rule }) => (rule ? rule.weight_multiplier !== 0 : catalog.agents.length > 0));
  const index = buildIndex(routes.map(({ rule }) => termsOf({ description: rule?.intent ?? '' })));
  return new Corpus(routes, index);
}

/** A user's triggers replace a built-in route's topic. */
export function topicOf({ rule, builtIn }: Pick<Route, 'rule' | 'builtIn'>): Topic | undefined {
  return rule?.triggers ? undefined : builtIn?.topics[0];
}

function routeOf(name: string, rule?: RouteRule, builtIn?: BuiltInRoute): Route {
  const topic = topicOf({ rule, builtIn });
  const route = { name, rule, builtIn, triggers: rule?.triggers };
  if (!topic) return route;
  const { activity } = TOPICS[topic];
  const activities = activity ? { [activity]: 1 } : builtIn?.shares ? { [builtIn.shares]: 0.5 } : {};
  const forAnyProject = { general: 1, stack: 0, technologies: [], needsAll: false, productNameStems: [] };
  return { ...route, purpose: { ...forAnyProject, isBranded: false, activities, topics: { [topic]: 1 } } };
}
