import { relative } from 'node:path';
import { isInside, realPathOf, withForwardSlashes } from '../../base/paths';
import { dotted, section } from '../../base/report';
import { clipped, counted, listed, oneLine } from '../../base/wording';
import { gatingSentence, noToolsSentence, stateOf, toolStatesOf } from '../../features/inspect/inventory';
import { missSentence } from '../../features/inspect/stats';
import { hotReport, metricsReport } from '../../features/inspect/usage';
import type { HookStatus } from '../../features/setup/health';
import { ADAPTERS } from '../../hosts/table';
import { sourceOf } from '../../library/names';
import type { Diagnostic } from '../../library/types';
import type { Catalog } from '../../routing/catalog';
import type { Decision, LoadedSkill } from '../../routing/decision';
import type { Allowance } from '../../routing/loading/budget';
import { weightOf } from '../../routing/loading/claims';
import { conflictMap } from '../../routing/loading/conflicts/map';
import type { Toolbox } from '../../routing/toolbox';
import { type PastTurn, routedSkillsOf } from '../../state/history';
import { missesIn } from '../../state/misses';
import type { Status } from '../../state/status';
import { unmatchedTopics } from '../../state/unmatched';
import { dispatchSections } from '../../workspace/reports/dispatch';
import { loadSummary, shortlisted } from '../../workspace/reports/line';
import {
  activityOf,
  explanation,
  fateOf,
  fullLog,
  MEANING,
  reasonRow,
  toolRows,
} from '../../workspace/reports/log';
import type { BudgetView, Message, TurnView } from './protocol';

const LONGEST_DESCRIPTION = 600;
const MOST_CANDIDATES = 5;
const MOST_MISSES = 3;

export interface Places {
  roots: readonly string[];
  home: string;
}

export function registryMessage(
  catalog: Catalog,
  diagnostics: readonly Diagnostic[],
  places: Places,
): Message<'registry'> {
  const { entries, notices, searched } = catalog.registry;
  return {
    type: 'registry',
    entries: entries.map((entry) => ({
      path: entry.path,
      name: entry.name,
      kind: entry.kind,
      description: clipped(oneLine(entry.description), LONGEST_DESCRIPTION),
      source: sourceOf(entry),
      capability: entry.capability,
      tokens: entry.size.tokens,
      weight: weightOf(entry),
      triggers: entry.triggers,
      negativeTriggers: entry.negativeTriggers,
      manualOnly: entry.manualOnly,
      canLoad: entry.userInvocable && catalog.skill(entry.name) === entry,
    })),
    problems: diagnostics.map((problem) => ({
      ...problem,
      // A problem is shown on its entry, which goes by its real path.
      path: realPathOf(problem.path) ?? problem.path,
      place: shortPath(problem.path, places) + (problem.line ? `:${problem.line}` : ''),
    })),
    conflicts: catalog
      .derive(conflictMap)
      .map(({ kind, ...conflict }) => ({ ...conflict, declared: kind === 'declared' })),
    notices,
    searched: searched.map((path) => shortPath(path, places)),
  };
}

export function activityMessage(status: Status, toolbox: Toolbox, mostTurns: number): Message<'activity'> {
  const { catalog, loaded, loadedTokens, allowance, lastTurn, turns } = status;
  const states = catalog.registry.entries.map((entry) => [entry.path, stateOf(entry, status)] as const);
  const tools = toolStatesOf(status, toolbox);
  const segments = loaded.map((skill) => ({
    ...segmentOf(skill),
    ...(skill.cause === 'kept' && { note: 'in the last chat only' }),
    canUnload: skill.cause !== 'always-on',
  }));
  return {
    type: 'activity',
    pins: status.pins.map(({ name }) => name),
    states: Object.fromEntries(states.filter(([, state]) => state !== 'unloaded')),
    stillLoaded: budgetOf({ ...allowance, used: loadedTokens }, segments),
    lastTurn: lastTurn && turnBudgetOf(lastTurn.decision),
    gating: tools.length > 0 ? gatingSentence(catalog) : noToolsSentence(catalog),
    tools: tools.map((tool) => ({
      ...tool,
      description: clipped(oneLine(tool.description), LONGEST_DESCRIPTION),
    })),
    turns: turns.slice(-mostTurns).reverse().map(turnViewOf),
    turnCount: turns.length,
    topics: unmatchedTopics(catalog, turns),
    misses: missesIn(status, MOST_MISSES).map((miss) => ({
      turnId: miss.turn.id,
      skill: miss.skill,
      text: missSentence(miss),
    })),
    hot: hotReport(status).sections,
    metrics: metricsReport(status).sections,
  };
}

export function previewMessage(request: string, decision: Decision, file?: string): Message<'preview'> {
  const { candidates, dispatch, gating, skipped } = decision;
  const barred = skipped.filter(({ name }) => !candidates.some((candidate) => candidate.name === name));
  const hasDispatch = dispatch.agent !== null || dispatch.routes.length + dispatch.suggested.length > 0;
  return {
    type: 'preview',
    request,
    summary: forecastOf(decision),
    context: [file && `With ${file} open.`, MEANING[decision.meaning]].filter(Boolean).join(' '),
    candidates: candidates
      .filter(({ score, confidence }, at) => confidence > 0 || (at === 0 && score > 0))
      .slice(0, MOST_CANDIDATES)
      .map((candidate) => {
        const { name, confidence } = candidate;
        const why = fateOf(decision, name);
        const isSuggested = why === 'offered' || why === 'shortlisted';
        const fate =
          why === 'loaded' ? '' : isSuggested ? 'Suggested' : ['Would not load', why ?? []].flat().join(': ');
        const evidence = candidate.evidence.map(({ signal }) => signal).join('; ');
        return { name, confidence, loads: why === 'loaded', fate, evidence };
      }),
    sections: [
      ...section('Ruled out', barred.map(reasonRow)),
      ...(hasDispatch ? dispatchSections(dispatch, false) : []),
      ...(gating.total > 0 ? section('Tools', toolRows(decision)) : []),
    ],
  };
}

/** The full log, then what made up each candidate's score. */
export function logMessage(turn: PastTurn): Message<'log'> {
  const scores = explanation(turn).sections.filter(({ heading }) => heading === 'Candidates');
  return { type: 'log', turnId: turn.id, sections: [...fullLog(turn).sections, ...scores] };
}

function forecastOf({ skills, options, offer, shortlist, dispatch, budget }: Decision): string {
  if (options.length > 0) return `Would ask: ${listed(options, 'or')}?`;
  const names = skills.map(({ name, cause }) => (cause === 'matched' ? name : `${name} (${cause})`));
  return dotted(
    `Would load ${listed(names) || 'no skill'}`,
    offer !== undefined ? `offer ${offer}` : shortlist.length > 0 && `shortlist ${shortlist.join(', ')}`,
    dispatch.agent !== null && `agent ${dispatch.agent}`,
    budget.used > 0 && counted(budget.used, 'token'),
  );
}

function turnViewOf(past: PastTurn): TurnView {
  const { id, at, host, turn, request, decision, verdict, outcome, observed, delegated } = past;
  const { dispatch, shortlist, signals } = decision;
  const route = dispatch.routes.find(({ band }) => band === 'dispatched');
  const summary = dotted(
    observed && 'Only observed',
    loadSummary(decision, false),
    shortlisted(shortlist),
    dispatch.agent !== null && `agent ${dispatch.agent}`,
    route && `route ${route.name}`,
    (outcome === 'cancelled' || outcome === 'failed') && outcome,
  );
  const strongest = routedSkillsOf(past)[0]?.reason ?? '';
  const reason = dotted(
    signals.activity && `Activity: ${activityOf(signals)}`,
    !strongest.startsWith('reads like') && strongest,
  );
  const title = ADAPTERS.find(({ name }) => name === host)?.title ?? host;
  return {
    id,
    at,
    host: delegated ? `${title}, a sub-agent` : title,
    title: request || `Turn ${turn}`,
    summary,
    reason,
    verdict,
  };
}

function turnBudgetOf({ budget, skills, tools, dispatch }: Decision): BudgetView {
  const others: BudgetView['segments'] = [
    { kind: 'tools', label: counted(tools.length, 'tool'), tokens: budget.toolTokens },
    {
      kind: 'agent',
      label: listed([dispatch.agent ?? [], dispatch.docs].flat()),
      tokens: budget.dispatchTokens,
    },
  ];
  return budgetOf(budget, [...skills.map(segmentOf), ...others.filter(({ tokens }) => tokens > 0)]);
}

function budgetOf(
  { used, available, window, reserves }: Allowance & { used: number },
  segments: BudgetView['segments'],
): BudgetView {
  const reserved = Object.entries(reserves).map(([label, tokens]) => ({
    kind: 'reserve' as const,
    label,
    tokens,
  }));
  return { used, available, window, segments: [...segments, ...reserved] };
}

function segmentOf({ name, tokens, cause }: LoadedSkill): BudgetView['segments'][number] {
  return { kind: 'skill', label: name, tokens, note: cause === 'matched' ? undefined : cause };
}

function shortPath(path: string, { roots, home }: Places): string {
  const root = roots.find((folder) => isInside(folder, path));
  if (root !== undefined) return withForwardSlashes(relative(root, path)) || '.';
  return isInside(home, path) ? `~/${withForwardSlashes(relative(home, path))}` : path;
}

export function hooksMessage(statuses: readonly HookStatus[]): Message<'hooks'> {
  const hosts = statuses.map(({ adapter, targets, lastHeard }) => ({
    title: adapter.title,
    isInstalled: targets.length > 0,
    lastHeard,
  }));
  return { type: 'hooks', hosts };
}
