import { takeRightWhile } from 'es-toolkit';
import { compareText, groupBy, pairsOf } from '../base/collections';
import type { LoadedSkill } from '../routing/decision';
import type { JournalRecord, TurnRecord, Verdict } from './records';

export interface PastTurn extends TurnRecord {
  /** The user's latest word on it. */
  verdict?: Verdict;
}

export interface Tally {
  names: string[];
  turns: number;
}

/** The oldest first. */
export function turnsIn(records: readonly JournalRecord[]): PastTurn[] {
  const turns = new Map<string, PastTurn>();
  for (const record of records) {
    if (record.type === 'turn') turns.set(record.id, { ...record, verdict: turns.get(record.id)?.verdict });
    const judged = (record.type === 'feedback' || record.type === 'retraction') && turns.get(record.turnId);
    if (judged) judged.verdict = record.type === 'feedback' ? record.verdict : undefined;
  }
  return [...turns.values()];
}

/** A turn and those that led to it, the oldest first. */
export function threadOf<T extends TurnRecord>(turns: readonly T[], last: TurnRecord): T[] {
  const thread: T[] = [];
  let isNext = (turn: T): boolean => turn.id === last.id;
  for (const turn of turns.toReversed()) {
    if (!isNext(turn)) continue;
    thread.push(turn);
    const { after, conversation } = turn;
    isNext = (other) => (after === undefined ? other.conversation === conversation : other.id === after);
  }
  return thread.reverse();
}

/** Whether a person typed the request, rather than a model. */
export function isTyped({ host, delegated }: TurnRecord): boolean {
  return host !== 'tools' && !delegated;
}

/** What was loaded for a request itself, as against pinned, always on or left over. */
export function routedSkillsOf({ decision }: TurnRecord): LoadedSkill[] {
  return decision.skills.filter(({ cause }) => !['pinned', 'always-on', 'kept'].includes(cause));
}

/** The most used first. */
export function hotSkills(turns: readonly TurnRecord[]): Tally[] {
  return tally(turns.flatMap((turn) => routedSkillsOf(turn).map(({ name }) => [name])));
}

/** Skills that loaded together more than once, the most frequent first. */
export function hotPairs(turns: readonly TurnRecord[]): Tally[] {
  const namesIn = (turn: TurnRecord): string[] => routedSkillsOf(turn).map(({ name }) => name);
  const pairs = turns.flatMap((turn) => pairsOf(namesIn(turn).sort()));
  return tally(pairs).filter((pair) => pair.turns > 1);
}

/** For how many turns in a row of its conversation, up to and with `turn`, a skill was loaded. */
export function turnsUsed(turns: readonly TurnRecord[], turn: TurnRecord, name: string): number {
  const hasSkill = ({ decision }: TurnRecord): boolean =>
    decision.skills.some((skill) => skill.name === name);
  return takeRightWhile(threadOf(turns, turn), hasSkill).length;
}

function tally(groups: readonly string[][]): Tally[] {
  return [...groupBy(groups, (names) => names.join('\n'))]
    .sort(([aKey, a], [bKey, b]) => b.length - a.length || compareText(aKey, bKey))
    .map(([key, all]) => ({ names: key.split('\n'), turns: all.length }));
}
