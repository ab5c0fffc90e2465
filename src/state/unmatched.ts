import { uniqBy } from 'es-toolkit';
import { compareText, groupBy } from '../base/collections';
import { PhraseSet } from '../language/phrases';
import { phraseOf, wordsOf } from '../language/words';
import type { Catalog } from '../routing/catalog';
import { declarationsIn } from '../routing/ranking/declared';
import { skillCorpus } from '../routing/ranking/entries';
import { readRequest } from '../routing/request/reading';
import { wordingOf } from '../routing/request/wording';
import { routedSkillsOf } from './history';
import type { TurnRecord } from './records';

/** Twice may be a retry. */
const LEAST_REQUESTS = 3;
const RECENT_TURNS = 200;
const MOST_TOPICS = 3;

export interface Topic {
  /** The word that the requests share. */
  word: string;
  requests: string[];
}

/** What people keep asking for that nothing answers to, the most frequent first. */
export function unmatchedTopics(catalog: Catalog, turns: readonly TurnRecord[]): Topic[] {
  const routes = Object.entries(catalog.config.dispatch.routes ?? {});
  const routeTriggers = new PhraseSet(routes.map(([name, { triggers = [] }]) => [name, triggers] as const));
  const isStillUnmatched = ({ request }: TurnRecord): boolean => {
    const reading = readRequest(wordingOf({ text: request, files: [] }));
    const { triggers, taught, vetoes } = declarationsIn(catalog.derive(skillCorpus), reading);
    return (
      reading.stance === 'task' &&
      triggers.size + taught.size + vetoes.size === 0 &&
      routeTriggers.find(phraseOf(request)).length === 0
    );
  };
  const unmatched = turns.slice(-RECENT_TURNS).filter(wentUnmatched).filter(isStillUnmatched);
  const uses = unmatched.flatMap((turn) =>
    uniqBy(wordsOf(turn.request), ({ stem }) => stem)
      .filter(({ everyday }) => !everyday)
      .map((word) => ({ word, turn })),
  );
  const byWord = [...groupBy(uses, ({ word }) => word.stem)].sort(
    ([a, ours], [b, theirs]) => theirs.length - ours.length || b.length - a.length || compareText(a, b),
  );
  const topics: Topic[] = [];
  const taken = new Set<TurnRecord>();
  for (const [, all] of byWord) {
    const free = all.filter(({ turn }) => !taken.has(turn));
    if (free.length < LEAST_REQUESTS) continue;
    for (const { turn } of free) taken.add(turn);
    topics.push({ word: free[0]!.word.text, requests: free.map(({ turn }) => turn.request) });
  }
  return topics.slice(0, MOST_TOPICS);
}

function wentUnmatched(turn: TurnRecord): boolean {
  const { action, dispatch } = turn.decision;
  return action === 'none' && dispatch.agent === null && routedSkillsOf(turn).length === 0;
}
