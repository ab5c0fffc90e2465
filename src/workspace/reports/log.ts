import { dotted, type Report, type Row, section } from '../../base/report';
import { clipped, counted, figure, listed, quoted } from '../../base/wording';
import type { Budget, Decision, LoadedSkill } from '../../routing/decision';
import { letterOf } from '../../state/question';
import type { TurnRecord } from '../../state/records';
import { dispatchSections } from './dispatch';
import { logLine } from './line';

const SHORT_TITLE = 60;
const BUDGET_STEPS: Record<Budget['steps'][number]['step'], string> = {
  reduced: 'cut down',
  unloaded: 'unloaded',
  dropped: 'dropped',
};

export const MEANING: Record<Decision['meaning'], string> = {
  used: 'Matched by words and by meaning.',
  'not-installed': 'Matched by words alone: the embedding model is not installed.',
  'warming-up': 'Matched by words alone: the embedding model is still warming up.',
  failed: 'Matched by words alone: the embedding model could not be loaded. Install it again.',
};

export function fullLog(turn: TurnRecord): Report {
  const { decision, events, unloaded, outcome } = turn;
  const { signals, skills, options, skipped, conflicts, notices, dispatch } = decision;
  const confidence =
    skills.find(({ cause }) => cause === 'matched')?.confidence ?? decision.candidates[0]?.confidence;
  const reading = dotted(
    `Intent: ${signals.intents.join(', ') || 'none found'}`,
    signals.activity !== undefined && `activity: ${activityOf(signals)}`,
    dispatch.domains.length > 0 && `domains: ${dispatch.domains.join(', ')}`,
    signals.followUp ? 'a follow-up' : `confidence ${confidence ?? 0}%`,
    turn.observed && 'the model got none of this',
    (outcome === 'cancelled' || outcome === 'failed') && outcome,
  );
  const conflictRows = conflicts.map(({ winner, loser, winnerScore, loserScore, reason }) => ({
    text: `${winner} (${winnerScore}) over ${loser} (${loserScore})`,
    detail: reason,
  }));
  const lettered = options.map((text, at) => ({ label: letterOf(at), text }));
  return {
    title: titleOf(turn),
    sections: [
      { rows: [{ text: reading }] },
      ...section('Notices', notices),
      ...section('Asked which', lettered),
      ...section('Loaded', skills.map(skillRow), 'No skill'),
      ...section('Shortlisted', decision.shortlist),
      ...section('Tools', toolRows(decision)),
      ...section('Skipped', skipped.map(reasonRow)),
      ...section('Conflicts', conflictRows),
      ...section('Budget', budgetRows(decision.budget)),
      ...dispatchSections(dispatch, false),
      ...section('Mid-task', events),
      ...section(
        'Unloaded',
        unloaded.map(({ name, tokens }) => ({ label: name, text: `${counted(tokens, 'token')} freed` })),
      ),
    ],
  };
}

/** The signals, and what made up each candidate's score. */
export function explanation(turn: TurnRecord): Report {
  const { decision } = turn;
  const read = decision.signals;
  const signals = Object.entries({
    Activity: read.activity ? [activityOf(read)] : [],
    Stack: read.stack ?? [],
    Subject: read.subject ?? [],
    Intent: read.intents,
    Verbs: read.verbs,
    Technologies: read.technologies,
    Entities: read.entities,
    Negated: read.negated,
  })
    .filter(([, found]) => found.length > 0)
    .map(([label, found]) => ({ label, text: found.join(', ') }));
  const candidates = decision.candidates.map((candidate) => ({
    label: candidate.name,
    text: dotted(
      `score ${candidate.score}`,
      `confidence ${candidate.confidence}%`,
      fateOf(decision, candidate.name),
    ),
    detail: evidenceOf(candidate),
  }));
  const tools = decision.toolCandidates.map(({ name, score }) => ({
    label: name,
    text: dotted(`score ${score}`, decision.tools.includes(name) ? 'exposed' : 'hidden'),
  }));
  return {
    title: titleOf(turn),
    sections: [
      { rows: [{ text: logLine(decision, true), detail: MEANING[decision.meaning] }] },
      ...section('Signals', signals, 'None found'),
      ...section('Candidates', candidates, 'No skill shares anything with the request'),
      ...section('Matching tools', tools),
      ...dispatchSections(decision.dispatch, true),
    ],
  };
}

export function activityOf({ activity }: Decision['signals']): string {
  return activity ? `${activity.name} (${activity.confidence}%)` : '';
}

export function evidenceOf({ evidence }: Decision['candidates'][number]): string {
  return evidence
    .map(({ signal, points }) => `${signal} ${points < 0 ? '−' : '+'}${Math.abs(points)}`)
    .join('; ');
}

export function reasonRow({ name, reason }: { name: string; reason: string }): Row {
  return { label: name, text: reason };
}

export function skillRow({ name, weight, tokens, level, cause, confidence, reason }: LoadedSkill): Row {
  return {
    label: name,
    text: dotted(weight, counted(tokens, 'token'), `level ${level}`),
    detail: cause === 'matched' ? `${confidence}%, ${reason}` : reason,
  };
}

export function budgetRows({ used, available, toolTokens, dispatchTokens, steps, trimmed }: Budget): Row[] {
  const shares = dotted(
    toolTokens > 0 && `${figure(toolTokens)} for tools`,
    dispatchTokens > 0 && `${figure(dispatchTokens)} for the agent and docs`,
  );
  return [
    { text: `${figure(used)} of ${counted(available, 'token')} used`, detail: shares },
    ...steps.map(({ name, step, saved }) => ({
      label: name,
      text: `${BUDGET_STEPS[step]}, ${figure(saved)} saved`,
    })),
    ...(trimmed ? [{ text: `${counted(trimmed, 'earlier message')} left out to fit the window` }] : []),
  ];
}

export function toolRows({ tools, gating }: Decision): Row[] {
  const { mode, total, reasons, withheld, stoppedServers } = gating;
  return [
    { text: `${figure(tools.length)} of ${figure(total)} exposed, ${mode} gating` },
    ...tools.map((name, at) => ({ label: name, text: reasons[at] ?? '' })),
    ...withheld.map((name) => ({ label: name, text: 'withheld: assigned to no loaded skill' })),
    ...(stoppedServers.length > 0
      ? [{ text: `Needed, but offering no tool: ${listed(stoppedServers)}` }]
      : []),
  ];
}

export function fateOf(
  { skills, options, skipped, offer, shortlist }: Decision,
  name: string,
): string | undefined {
  if (skills.some((skill) => skill.name === name)) return 'loaded';
  if (options.includes(name) || offer === name) return 'offered';
  if (shortlist.includes(name)) return 'shortlisted';
  return skipped.find((skip) => skip.name === name)?.reason;
}

export function titleOf({ turn, request, observed }: TurnRecord): string {
  const title = observed ? `Turn ${turn}, only observed` : `Turn ${turn}`;
  return request === '' ? title : `${title}: ${quoted(request)}`;
}

/** For the middle of a sentence. */
export function shortTitleOf({ turn, request }: TurnRecord): string {
  return request === '' ? `turn ${turn}` : quoted(clipped(request, SHORT_TITLE));
}
