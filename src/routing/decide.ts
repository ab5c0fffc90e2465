import { sumOf, unique } from '../base/collections';
import { allowanceOf } from './budget';
import type { Catalog } from './catalog';
import { choose, type Chosen } from './choose';
import {
  type Claim,
  claimsByName,
  fixedClaims,
  matchedClaims,
  mergeClaims,
  renewedClaims,
  toLoaded,
} from './claims';
import { settleConflicts } from './conflicts/settle';
import type { Decision, Skip } from './decision';
import { fitLoad } from './fit';
import { Gate } from './gating/gate';
import type { RouteInput } from './input';
import { rankTools } from './ranking/tools';
import type { Selection } from './selection';
import { readSignals } from './signals';

const MOST_TOOL_CANDIDATES = 10;

/** The whole of routing. The same catalog and input always give the same Decision. */
export function decide(catalog: Catalog, input: RouteInput): Decision {
  const { standing, toolbox, similarities } = input;
  const signals = readSignals(input.request);
  const allowance = allowanceOf(catalog.config, input.window);
  const fixed = fixedClaims(catalog, standing);
  const { dispatched, selection, previous } = choose(catalog, input, signals);

  const roomForAgent = allowance.available - sumOf(fixed, ({ entry }) => entry.coreTokens);
  const { dispatch, agent } = affordable(catalog, dispatched.dispatch, roomForAgent);
  const own = requestClaims(catalog, input, selection, previous);
  const preloads = claimsByName(catalog, agent?.preloads ?? [], 'agent', `preloaded by ${agent?.name}`, 2);
  const supporting = claimsByName(catalog, dispatched.skills, 'route', 'supports the route', 1)
    .filter(({ entry }) => !entry.manualOnly && !own.some((claim) => claim.entry === entry))
    .filter(({ entry }) => !selection.vetoed.includes(entry))
    .slice(0, Math.max(0, catalog.config.routing.max_skills - own.length));
  const kept = renewedClaims(catalog, standing.kept, 'kept');
  const claims = mergeClaims([...fixed, ...own, ...preloads, ...supporting, ...kept], selection.candidates);
  const named = [...selection.named, ...(input.choice.skills ?? [])];
  const needs = { stems: signals.stems, named: [...named, ...(previous?.beside ?? [])] };
  const { winners, conflicts } = settleConflicts(catalog, claims, needs);

  const ranked = rankTools(toolbox, signals, similarities?.tools);
  const openers = {
    attached: input.attachedTools,
    carried: previous,
    agent,
    routeTools: dispatched.tools,
    ranked,
  };
  const docs = catalog.registry.docs.filter(({ name }) => dispatch.docs.includes(name));
  const fitted = fitLoad({ claims: winners, agent, docs }, new Gate(catalog, toolbox, openers), allowance);

  const isLoaded = (name: string): boolean => fitted.claims.some(({ entry }) => entry.name === name);
  const forRequest = [...own, ...supporting].flatMap(({ entry }) =>
    fitted.claims.filter((claim) => claim.entry === entry),
  );
  const asks = selection.options.length > 0;
  const skipped: Skip[] = [
    ...conflicts.map(({ loser, winner }) => ({ name: loser, reason: `conflicts with ${winner}` })),
    ...winners.map(({ entry }) => ({ name: entry.name, reason: 'does not fit the budget' })),
    ...selection.skipped,
  ];
  const overruled = conflicts.filter(({ loser }) => named.includes(loser));
  return {
    action: asks ? 'ask' : forRequest.length > 0 ? 'load' : 'none',
    skills: unique([...forRequest, ...fitted.claims]).map(toLoaded),
    candidates: selection.candidates,
    tools: fitted.tools,
    toolCandidates: ranked.slice(0, MOST_TOOL_CANDIDATES).map(({ name, score }) => ({ name, score })),
    budget: fitted.budget,
    dispatch: { ...dispatch, docs: fitted.docs.map(({ name }) => name), tools: [...dispatched.tools] },
    signals: { ...signals.summary, followUp: previous !== undefined },
    meaning: input.meaning,
    options: selection.options,
    offer: selection.offer !== undefined && !isLoaded(selection.offer) ? selection.offer : undefined,
    assumed: selection.assumed.filter(
      (name) => isLoaded(name) && !fixed.some(({ entry }) => entry.name === name),
    ),
    skipped: skipped.filter(({ name }) => !isLoaded(name)),
    conflicts,
    gating: fitted.gating,
    notices: [
      ...catalog.registry.notices,
      ...overruled.map(
        ({ loser, winner, reason }) => `${loser} was not loaded: it conflicts with ${winner} (${reason}).`,
      ),
      ...fitted.notices,
    ],
  };
}

function requestClaims(
  catalog: Catalog,
  { choice }: RouteInput,
  { picks, vetoed }: Selection,
  previous: Chosen['previous'],
): Claim[] {
  if (previous)
    return renewedClaims(catalog, previous.skills, 'follow-up').filter(
      ({ entry }) => !vetoed.includes(entry),
    );
  if (!choice.skills) return matchedClaims(catalog, picks);
  return claimsByName(catalog, choice.skills, 'chosen', 'your choice', catalog.config.routing.default_level);
}

function affordable(
  catalog: Catalog,
  dispatch: Decision['dispatch'],
  room: number,
): { dispatch: Decision['dispatch']; agent?: ReturnType<Catalog['agent']> } {
  const agent = dispatch.agent === null ? undefined : catalog.agent(dispatch.agent);
  if (!agent || agent.tokens <= room) return { dispatch, agent };
  const reason = `${agent.name} does not fit the budget`;
  return { dispatch: { ...dispatch, agent: null, orchestrate: false, reason, announcement: undefined } };
}
