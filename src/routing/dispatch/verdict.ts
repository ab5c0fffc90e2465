import { counted, listed, quoted } from '../../base/wording';
import type { Entry } from '../../registry/types';
import type { Catalog } from '../catalog';
import type { Dispatch } from '../decision';
import { DISPATCH } from '../tuning';
import { agentFor, isAbleTo } from './binding';
import { type Extent, needsConfirmation } from './complexity';
import { COMPLEX_FEATURE } from './data/routes';
import type { Match } from './matches';
import { routeTable } from './routes';
import type { Task } from './task';

/** Who does the work, and why. */
export interface Verdict extends Pick<Dispatch, 'agent' | 'orchestrate' | 'reason' | 'announcement'> {
  primary?: Match;
  /** An agent that waits for the user's word. */
  offered?: Entry;
}

/** Stands for the router's own orchestrator, where no installed agent coordinates. */
export const ORCHESTRATOR = 'orchestrator';

export function nobody(reason: string): Verdict {
  return { agent: null, orchestrate: false, reason };
}

export function byUser(agent: Entry, reason: string, matches: readonly Match[]): Verdict {
  const primary = matches.find((match) => match.agent === agent);
  return { agent: agent.name, orchestrate: false, reason, primary };
}

/** The last turn's agent goes on, unless this request rules it out or needs what it cannot do. */
export function byFollowUp(agent: Entry, task: Task, matches: readonly Match[]): Verdict {
  if (task.ruledOut.includes(agent)) return nobody(`the request rules ${agent.name} out`);
  if (!isAbleTo(agent, task)) return nobody(`${agent.name} cannot edit files`);
  return byUser(agent, 'follow-up to the last turn', matches);
}

export function byRoutes(catalog: Catalog, task: Task, matches: readonly Match[], extent: Extent): Verdict {
  // A built-in route that nothing installed fits must not stand in another's way.
  const primary = matches.find(({ agent, route, band }) => band !== 'filtered' && (agent ?? route.rule));
  return { ...(toOrchestrator(catalog, task, extent) ?? toRoute(catalog, task, primary, extent)), primary };
}

function toOrchestrator(catalog: Catalog, task: Task, { complexity, domains }: Extent): Verdict | undefined {
  if (complexity !== 'complex' || catalog.agents.every((agent) => task.ruledOut.includes(agent)))
    return undefined;
  const named = catalog.derive(routeTable).find(({ name }) => name === COMPLEX_FEATURE)?.rule?.agent;
  if (named === null) return undefined;
  const coordinator = (named ? catalog.agent(named) : undefined) ?? agentFor(catalog, ['coordinator'], task);
  const reason = `the request spans ${counted(domains.length, 'domain')}: ${listed(domains)}`;
  return { agent: coordinator?.name ?? ORCHESTRATOR, orchestrate: true, reason };
}

function toRoute(catalog: Catalog, task: Task, match: Match | undefined, { complexity }: Extent): Verdict {
  if (!match) return nobody(catalog.agents.length > 0 ? 'no installed agent fits' : 'no agent is installed');
  const { agent, route, band, confidence } = match;
  if (!agent) return nobody(`the route ${route.name} has no agent`);
  if (band === 'alternative') return nobody(`the best route, ${route.name}, reached only ${confidence}%`);

  const offer = (reason: string): Verdict => ({ ...nobody(reason), offered: agent });
  if (band === 'offered')
    return offer(`${agent.name} fits at ${confidence}%, too little to go ahead unasked`);
  if (agent.manualOnly) return offer(`${agent.name} runs only on your word`);
  if (!isAbleTo(agent, task)) return offer(`${agent.name} cannot edit files`);
  if (needsConfirmation(catalog.config, complexity))
    return offer(`the config asks before a ${complexity} request is handed over`);

  const subject = (route.builtIn ?? route.rule) ? `the route ${route.name}` : 'its description';
  const reason = `${subject} matches ${listed(match.triggers.slice(0, DISPATCH.mostSuggested).map(quoted))}`;
  const { show_reasoning: explains = catalog.config.routing.show_reasoning, show_score: scores = true } =
    catalog.config.dispatch.confidence_config ?? {};
  const why = explains && confidence < DISPATCH.selfEvident ? `: ${reason}` : '';
  const announcement = `Handing this to ${agent.name}${scores ? ` (${confidence}%)` : ''}${why}.`;
  return { agent: agent.name, orchestrate: false, reason, announcement };
}
