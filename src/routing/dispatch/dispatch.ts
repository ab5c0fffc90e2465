import type { Catalog } from '../catalog';
import type { Dispatch, RouteMatch } from '../decision';
import type { Reading } from '../request/reading';
import type { Toolbox } from '../toolbox';
import { extentOf } from './complexity';
import { Crew } from './crew';
import { dismissalOf } from './dismissal';
import { byFollowUp, byRoutes, byUser, type Handover, nobody } from './handover';
import { type Match, matchesOf, rankRoutes } from './matches';
import { memoryFor, suggest, type Supplies, suppliesOf } from './supplies';

export interface DispatchContext {
  /** From a button: run this agent, or none, and do not orchestrate. */
  chosenAgent?: string | null;
  /** The agent of the turn that this one follows up. */
  earlierAgent?: string | null;
  toolbox: Toolbox;
  similarities?: Float32Array;
}

export interface Dispatched extends Pick<Supplies, 'skills' | 'plugins' | 'tools'> {
  dispatch: Dispatch;
}

/** Decides who does a request's work, and what the routes that it matched bring along. */
export function dispatchRequest(catalog: Catalog, reading: Reading, context: DispatchContext): Dispatched {
  const { chosenAgent, earlierAgent } = context;
  const isEnabled = catalog.config.dispatch.enabled !== false;
  const dismissal = isEnabled ? dismissalOf(catalog, reading) : 'dispatch is turned off in the config';
  const crew = new Crew(catalog, reading, context.similarities);
  const routes = dismissal ? [] : rankRoutes(catalog, reading);
  const extent = extentOf(catalog.config, reading, routes);
  const matches = dismissal ? [] : matchesOf(catalog, reading, routes, crew, extent);

  const handOver = (): Handover => {
    if (chosenAgent === null) return nobody('you chose no agent');
    if (chosenAgent !== undefined) {
      const chosen = catalog.agent(chosenAgent);
      return chosen ? byUser(chosen, 'your choice', matches) : nobody(`${chosenAgent} is not installed`);
    }
    const addressed = isEnabled && crew.addressed();
    if (addressed) return byUser(addressed, 'the request names it', matches);
    const routed = dismissal ? nobody(dismissal) : byRoutes(catalog, crew, matches, extent);
    const earlier = isEnabled && earlierAgent ? catalog.agent(earlierAgent) : undefined;
    return earlier && routed.agent === null ? byFollowUp(earlier, crew, matches) : routed;
  };
  const handover = handOver();
  const { docs, notes, ...supplies } = suppliesOf(catalog, matches, handover);
  const { agent, orchestrate, reason, announcement } = handover;
  const dispatch: Dispatch = {
    complexity: extent.complexity,
    agent,
    suggested: chosenAgent === null ? [] : suggest(catalog, crew, matches, handover, extent.domains),
    docs,
    orchestrate,
    domains: extent.domains,
    routes: matches.map((match) => toRouteMatch(match, handover)),
    reason,
    announcement,
    notes,
    memory: dismissal ? undefined : memoryFor(catalog, matches, context.toolbox),
  };
  return { dispatch, ...supplies };
}

function toRouteMatch(
  { route, agent, confidence, band, triggers, factors }: Match,
  handover: Handover,
): RouteMatch {
  const isPassedOver = band === 'dispatched' && agent !== undefined && agent.name !== handover.agent;
  return {
    name: route.name,
    agent: agent?.name ?? null,
    confidence,
    band: isPassedOver ? 'offered' : band,
    triggers,
    factors,
  };
}
