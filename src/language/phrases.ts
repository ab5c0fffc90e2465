import { once } from 'es-toolkit';
import { getOrCreate } from '../base/collections';
import { phraseList } from './wordLists';
import { phraseOf } from './words';

export interface PhraseHit<T> {
  value: T;
  /** The phrase as its author wrote it. */
  phrase: string;
  length: number;
  stems: readonly string[];
}

/** Finds whole words and phrases in a text, in any letter case and common inflection. */
export class PhraseSet<T> {
  private readonly byFirstStem = new Map<string, PhraseHit<T>[]>();

  constructor(phrases: Iterable<readonly [value: T, phrases: readonly string[]]>) {
    for (const [value, list] of phrases) {
      for (const phrase of list) {
        const stems = phraseOf(phrase);
        if (stems[0] === undefined) continue;
        getOrCreate(this.byFirstStem, stems[0], () => []).push({
          value,
          phrase,
          length: stems.length,
          stems,
        });
      }
    }
  }

  /** Takes the result of `phraseOf`. Each phrase is reported once, in order of first appearance. */
  find(stems: readonly string[]): PhraseHit<T>[] {
    const hits = new Set<PhraseHit<T>>();
    stems.forEach((stem, start) => {
      for (const candidate of this.byFirstStem.get(stem) ?? this.byFirstStem.get(singular(stem)) ?? []) {
        if (candidate.stems.every((part, at) => isSameWord(part, stems[start + at]))) hits.add(candidate);
      }
    });
    return [...hits];
  }

  /** The values found, the most often hit first. */
  valuesIn(stems: readonly string[]): T[] {
    const counts = new Map<T, number>();
    for (const { value } of this.find(stems)) counts.set(value, (counts.get(value) ?? 0) + 1);
    return [...counts].sort((a, b) => b[1] - a[1]).map(([value]) => value);
  }
}

/** For a table of comma-separated phrases. It is stemmed on first use, which many commands never make. */
export function lazyPhraseSet<K extends string>(table: Readonly<Record<K, string>>): () => PhraseSet<K> {
  return once(() => new PhraseSet((Object.keys(table) as K[]).map((key) => [key, phraseList(table[key])])));
}

function isSameWord(wanted: string, found: string | undefined): boolean {
  return found !== undefined && (found === wanted || singular(found) === wanted);
}

/** The stemmer leaves the plural of an abbreviation with no vowel, such as "prs", alone. */
function singular(stem: string): string {
  return /^[^aeiou]{2,3}[^aeious]?s$/.test(stem) && !stem.endsWith('ss') ? stem.slice(0, -1) : stem;
}
