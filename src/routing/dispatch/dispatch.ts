import type { Catalog } from '../catalog';
import type { Dispatch, RouteMatch } from '../decision';
import type { Signals } from '../signals';
import type { Toolbox } from '../toolbox';
import { addressedAgent } from './addressed';
import { type Extent, extentOf } from './complexity';
import { gather, type Gathered, memoryFor, suggest } from './gather';
import { byStanding, type Match, matchAgent, matchRoutes } from './matches';
import { findRoutes } from './routes';
import { readTask, type Task } from './task';
import { byFollowUp, byRoutes, byUser, nobody, type Verdict } from './verdict';

export interface DispatchContext {
  /** From a button: run this agent, or none, and do not orchestrate. */
  chosenAgent?: string | null;
  /** The agent of the turn that this one follows up. */
  earlierAgent?: string | null;
  toolbox: Toolbox;
  similarities?: Float32Array;
}

export interface Dispatched extends Pick<Gathered, 'skills' | 'plugins' | 'tools'> {
  dispatch: Dispatch;
}

/** Decides who does a request's work, and what the routes that it matched bring along. */
export function dispatchRequest(catalog: Catalog, signals: Signals, context: DispatchContext): Dispatched {
  const task = readTask(catalog, signals);
  const isAwake = catalog.config.dispatch.enabled !== false && task.dismissal === undefined;
  const hits = isAwake ? findRoutes(catalog, task) : [];
  const extent = extentOf(catalog.config, task, hits);
  const routed = matchRoutes(catalog, task, hits, extent);
  const isSettled = routed.some(({ band, agent, route }) => band === 'dispatched' && (agent ?? route.rule));
  const direct = isAwake && !isSettled ? matchAgent(catalog, signals, task, context.similarities) : undefined;
  const matches = direct ? [...routed, direct].sort(byStanding) : routed;

  const verdict = judge(catalog, task, matches, extent, context);
  const { docs, notes, ...gathered } = gather(catalog, task, matches, verdict);
  const { agent, orchestrate, reason, announcement } = verdict;
  const dispatch: Dispatch = {
    complexity: extent.complexity,
    agent,
    suggested: context.chosenAgent === null ? [] : suggest(catalog, task, matches, verdict, extent.domains),
    docs,
    orchestrate,
    domains: extent.domains,
    routes: matches.map((match) => toRouteMatch(match, verdict)),
    reason,
    announcement,
    notes,
    memory: isAwake ? memoryFor(catalog, matches, context.toolbox) : undefined,
  };
  return { dispatch, ...gathered };
}

function judge(
  catalog: Catalog,
  task: Task,
  matches: readonly Match[],
  extent: Extent,
  { chosenAgent: chosen, earlierAgent }: DispatchContext,
): Verdict {
  if (chosen === null) return nobody('you chose no agent');
  if (chosen !== undefined) {
    const agent = catalog.agent(chosen);
    return agent ? byUser(agent, 'your choice', matches) : nobody(`${chosen} is not installed`);
  }
  if (catalog.config.dispatch.enabled === false) return nobody('dispatch is turned off in the config');
  const addressed = addressedAgent(catalog, task);
  if (addressed) return byUser(addressed, 'the request names it', matches);
  const routed =
    task.dismissal === undefined ? byRoutes(catalog, task, matches, extent) : nobody(task.dismissal);
  const earlier = earlierAgent ? catalog.agent(earlierAgent) : undefined;
  return earlier && routed.agent === null ? byFollowUp(earlier, task, matches) : routed;
}

function toRouteMatch(
  { route, agent, confidence, band, triggers, factors }: Match,
  verdict: Verdict,
): RouteMatch {
  const isPassedOver = band === 'dispatched' && agent !== undefined && agent.name !== verdict.agent;
  return {
    name: route.name,
    agent: agent?.name ?? null,
    confidence,
    band: isPassedOver ? 'offered' : band,
    triggers,
    factors,
  };
}
