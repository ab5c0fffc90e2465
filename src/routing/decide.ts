import { sumBy, uniq, uniqBy } from 'es-toolkit';
import type { Catalog } from './catalog';
import type { Decision, Skip } from './decision';
import type { RouteInput } from './input';
import { allowanceOf } from './loading/budget';
import {
  CERTAIN,
  type Claim,
  claimsByName,
  fixedClaims,
  matchedClaims,
  mergeClaims,
  renewedClaims,
  toLoaded,
} from './loading/claims';
import { conflictBetween } from './loading/conflicts/between';
import { settleConflicts } from './loading/conflicts/settle';
import { fitLoad } from './loading/fit';
import { Gate } from './loading/gating/gate';
import { intentsOf } from './ranking/declared';
import { percent } from './ranking/odds';
import { rankTools } from './ranking/tools';
import type { Reading } from './request/reading';
import { choose, type Chosen } from './selection/choose';
import type { Selection } from './selection/skills';
import { SELECTION } from './tuning';

const MOST_TOOL_CANDIDATES = 10;

/** The whole of routing. The same catalog and input always give the same Decision. */
export function decide(catalog: Catalog, input: RouteInput): Decision {
  const { reading, memory, toolbox, similarities, limits } = input;
  const { loadsFrom = 0, isAdvisedOnly = false } = limits;
  const allowance = allowanceOf(catalog.config, limits.window);
  const fixed = fixedClaims(catalog, memory);
  const { dispatched, selection, previous } = choose(catalog, input);

  const roomForAgent = allowance.available - sumBy(fixed, ({ entry }) => entry.size.coreTokens);
  const agentRoom = isAdvisedOnly ? Infinity : roomForAgent;
  const { dispatch, agent } = affordable(catalog, dispatched.dispatch, agentRoom);
  const running = isAdvisedOnly ? undefined : agent;
  const own = requestClaims(catalog, input, selection, previous);
  const preloads = claimsByName(catalog, running?.preloads ?? [], 'agent', `preloaded by ${agent?.name}`, 2);
  const fromRoutes = dispatched.skills.flatMap(({ name, confidence }) =>
    claimsByName(catalog, [name], 'route', 'supports the route', 1).map((claim) => ({
      ...claim,
      confidence,
    })),
  );
  const supporting = uniqBy(fromRoutes, ({ entry }) => entry)
    .filter(({ entry }) => !entry.manualOnly && !own.some((claim) => claim.entry === entry))
    .filter(({ entry, confidence }) => !selection.vetoes.has(entry) && confidence >= loadsFrom)
    .slice(0, Math.max(0, catalog.config.routing.max_skills - own.length));
  const kept = renewedClaims(catalog, memory.kept, 'kept').filter(
    ({ entry }) => selection.vetoes.get(entry)?.by !== 'counter-example',
  );
  const claims = mergeClaims([...fixed, ...own, ...preloads, ...supporting, ...kept], selection.candidates);
  const named = [...selection.named.map(({ name }) => name), ...(input.choice.skills ?? [])];
  const needs = { products: reading.names, named: [...named, ...(previous?.beside ?? [])] };
  const { winners, conflicts } = settleConflicts(catalog, claims, needs);

  const ranked = rankTools(catalog, toolbox, reading, similarities);
  const openers = {
    attached: input.attachedTools,
    carried: previous,
    agent,
    routeTools: dispatched.tools,
    ranked,
  };
  const docs = catalog.registry.docs.filter(
    ({ name }) => dispatch.docs.includes(name) && loadsFrom <= CERTAIN,
  );
  const load = { claims: winners, agent: running, docs };
  const fitted = fitLoad(load, new Gate(catalog, toolbox, openers), allowance);

  const isLoaded = (name: string): boolean => fitted.claims.some(({ entry }) => entry.name === name);
  const conflictsWithLoaded = (name: string): boolean =>
    fitted.claims.some(({ entry }) => conflictBetween(catalog, entry, catalog.requireSkill(name)));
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
    skills: uniq([...forRequest, ...fitted.claims]).map(toLoaded),
    candidates: selection.candidates,
    shortlist: selection.shortlist
      .filter((name) => !isLoaded(name) && !conflictsWithLoaded(name))
      .slice(0, SELECTION.shortlist),
    tools: fitted.tools,
    toolCandidates: ranked.slice(0, MOST_TOOL_CANDIDATES).map(({ name, score }) => ({ name, score })),
    budget: fitted.budget,
    dispatch: { ...dispatch, docs: fitted.docs.map(({ name }) => name), tools: [...dispatched.tools] },
    signals: signalsOf(catalog, reading, previous !== undefined),
    meaning: input.meaning,
    options: selection.options,
    offer: selection.offer !== undefined && !isLoaded(selection.offer) ? selection.offer : undefined,
    assumed: selection.assumed.filter(
      (name) => isLoaded(name) && !fixed.some(({ entry }) => entry.name === name),
    ),
    skipped: skipped.filter(({ name }) => !isLoaded(name)),
    conflicts,
    gating: isAdvisedOnly ? { ...fitted.gating, stoppedServers: [] } : fitted.gating,
    notices: [
      ...catalog.registry.notices,
      ...overruled.map(
        ({ loser, winner, reason }) => `${loser} was not loaded: it conflicts with ${winner} (${reason}).`,
      ),
      ...selection.named
        .filter(({ name, manualOnly }) => manualOnly && !isLoaded(name))
        .map(({ name }) => `${name} loads only by hand: type ${limits.loadCommand ?? '/load '}${name}`),
      ...fitted.notices,
    ],
  };
}

function signalsOf({ registry }: Catalog, reading: Reading, followUp: boolean): Decision['signals'] {
  const [[name, chance] = ['other', 0]] = Object.entries(reading.activities);
  return {
    intents: intentsOf(reading),
    ...reading.found,
    followUp,
    activity: { name, confidence: percent(chance) },
    subject: reading.subject.names.map(([each]) => each),
    stack: registry.stack.technologies,
  };
}

function requestClaims(
  catalog: Catalog,
  { choice }: RouteInput,
  { picks, vetoes }: Selection,
  previous: Chosen['previous'],
): Claim[] {
  if (previous)
    return renewedClaims(catalog, previous.skills, 'follow-up').filter(({ entry }) => !vetoes.has(entry));
  if (!choice.skills) return matchedClaims(catalog, picks);
  return claimsByName(catalog, choice.skills, 'chosen', 'your choice', catalog.config.routing.default_level);
}

function affordable(
  catalog: Catalog,
  dispatch: Decision['dispatch'],
  room: number,
): { dispatch: Decision['dispatch']; agent?: ReturnType<Catalog['agent']> } {
  const agent = dispatch.agent === null ? undefined : catalog.agent(dispatch.agent);
  if (!agent || agent.size.tokens <= room) return { dispatch, agent };
  const reason = `${agent.name} does not fit the budget`;
  return { dispatch: { ...dispatch, agent: null, orchestrate: false, reason, announcement: undefined } };
}
