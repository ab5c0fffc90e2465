import { counted, listed, quoted } from '../../base/wording';
import type { Entry } from '../../library/types';
import type { Catalog } from '../catalog';
import type { Dispatch } from '../decision';
import { DISPATCH } from '../tuning';
import { type Extent, needsConfirmation } from './complexity';
import type { Crew } from './crew';
import type { Match } from './matches';
import { COMPLEX_FEATURE, routeTable } from './routes';

/** Who does the work, and why. */
export interface Handover extends Pick<Dispatch, 'agent' | 'orchestrate' | 'reason' | 'announcement'> {
  primary?: Match;
  /** An agent that waits for the user's word. */
  offered?: Entry;
}

/** Stands for the router's own orchestrator, where no installed agent coordinates. */
export const ORCHESTRATOR = 'orchestrator';

export function nobody(reason: string): Handover {
  return { agent: null, orchestrate: false, reason };
}

export function byUser(agent: Entry, reason: string, matches: readonly Match[]): Handover {
  const primary = matches.find((match) => match.agent === agent);
  return { agent: agent.name, orchestrate: false, reason, primary };
}

/** The last turn's agent goes on, unless this request rules it out or needs what it cannot do. */
export function byFollowUp(agent: Entry, crew: Crew, matches: readonly Match[]): Handover {
  if (!crew.isAvailable(agent)) return nobody(`the request rules ${agent.name} out`);
  if (!crew.isAble(agent)) return nobody(`${agent.name} cannot edit files`);
  return byUser(agent, 'follow-up to the last turn', matches);
}

export function byRoutes(catalog: Catalog, crew: Crew, matches: readonly Match[], extent: Extent): Handover {
  // A built-in route that nothing installed fits must not stand in another's way.
  const primary = matches.find(({ agent, route, band }) => band !== 'filtered' && (agent ?? route.rule));
  return { ...(toOrchestrator(catalog, crew, extent) ?? toRoute(catalog, crew, primary, extent)), primary };
}

function toOrchestrator(catalog: Catalog, crew: Crew, { complexity, domains }: Extent): Handover | undefined {
  if (complexity !== 'complex' || catalog.agents.every((agent) => !crew.isAvailable(agent))) return undefined;
  const named = catalog.derive(routeTable).find(({ name }) => name === COMPLEX_FEATURE)?.rule?.agent;
  if (named === null) return undefined;
  const coordinator = (named ? catalog.agent(named) : undefined) ?? crew.agentFor(['coordination']);
  const reason = `the request spans ${counted(domains.length, 'domain')}: ${listed(domains)}`;
  return { agent: coordinator?.name ?? ORCHESTRATOR, orchestrate: true, reason };
}

function toRoute(catalog: Catalog, crew: Crew, match: Match | undefined, { complexity }: Extent): Handover {
  if (!match) return nobody(catalog.agents.length > 0 ? 'no installed agent fits' : 'no agent is installed');
  const { agent, route, band, confidence } = match;
  if (!agent) return nobody(`the route ${route.name} has no agent`);
  if (band === 'alternative') return nobody(`the best route, ${route.name}, reached only ${confidence}%`);

  const offer = (reason: string): Handover => ({ ...nobody(reason), offered: agent });
  if (band === 'offered')
    return offer(`${agent.name} fits at ${confidence}%, too little to go ahead unasked`);
  if (match.triggers.length === 0) return offer(`${agent.name} fits, but the request does not name its work`);
  if (agent.manualOnly) return offer(`${agent.name} runs only on your word`);
  if (!crew.isAble(agent)) return offer(`${agent.name} cannot edit files`);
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
