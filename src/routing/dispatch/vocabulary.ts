import { lazy } from '../../base/collections';
import { type PhraseHit, PhraseSet } from '../../text/phrases';
import { phraseList } from '../../text/wordLists';
import { phraseOf } from '../../text/words';
import { UNSTEMMED } from './data/language';

/** A text in the two forms that matching needs. */
export interface Wording {
  stems: readonly string[];
  lowerCase: string;
}

export function wordingOf(text: string): Wording {
  return { stems: phraseOf(text), lowerCase: text.toLowerCase() };
}

/** For rows of a value and its comma-separated phrases. They are stemmed on first use. */
export function vocabularyOf<T>(
  rows: readonly (readonly [T, string])[],
): (wording: Wording) => PhraseHit<T>[] {
  const phrases = lazy(() => new PhraseSet(rows.map(([value, list]) => [value, phraseList(list)])));
  return (wording) => hitsIn(phrases(), wording);
}

export function hitsIn<T>(phrases: PhraseSet<T>, { stems, lowerCase }: Wording): PhraseHit<T>[] {
  return phrases.find(stems).filter(({ phrase }) => !UNSTEMMED.has(phrase) || lowerCase.includes(phrase));
}

export function rowsOf<K extends string>(table: Readonly<Record<K, string>>): [K, string][] {
  return Object.entries(table) as [K, string][];
}
