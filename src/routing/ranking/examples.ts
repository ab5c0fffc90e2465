import { sumBy, uniqBy } from 'es-toolkit';
import { getOrCreate } from '../../base/collections';
import { phraseOf, type Word, wordsOf } from '../../language/words';
import type { Reading, Task } from '../request/reading';
import { EXAMPLES } from '../tuning';
import type { Corpus } from './corpus';

/** A request that some candidates are said to be for, and others not. */
export interface Example {
  text: string;
  weight: number;
  /** The places of those candidates. */
  for: number[];
  against: number[];
}

interface ExampleIndex {
  byStem: Map<string, Example[]>;
  /** By `startOf` their text. */
  byStart: Map<string, Example[]>;
}

function indexExamples({ items, places }: Corpus): ExampleIndex {
  const index: ExampleIndex = { byStem: new Map(), byStart: new Map() };
  const known = new Map<string, Example>();
  const exampleOf = (text: string): Example =>
    getOrCreate(known, text, () => {
      const words = uniqBy(wordsOf(text), ({ stem }) => stem);
      const example = { text, weight: sumBy(words, weightOf), for: [], against: [] };
      for (const { stem } of words) getOrCreate(index.byStem, stem, () => []).push(example);
      getOrCreate(index.byStart, startOf(phraseOf(text)), () => []).push(example);
      return example;
    });
  for (const at of places) {
    for (const text of items[at]!.examples ?? []) exampleOf(text).for.push(at);
    for (const text of items[at]!.counterExamples ?? []) exampleOf(text).against.push(at);
  }
  return index;
}

/** Fills in how like each candidate's nearest example the task is, less how like its nearest counter-example. */
export function measureExamples(corpus: Corpus, { query }: Task, column: Float32Array): void {
  const { byStem } = corpus.derive(indexExamples);
  if (byStem.size === 0) return;
  const shared = new Map<Example, number>();
  for (const { word, weight } of query.words)
    for (const example of byStem.get(word.stem) ?? [])
      shared.set(example, (shared.get(example) ?? 0) + weight * weightOf(word));
  const total = sumBy(query.words, ({ word, weight }) => weight * weightOf(word));
  const against = new Float32Array(column.length);
  for (const [example, weight] of shared) {
    const likeness = weight ** 2 / (total * example.weight);
    for (const at of example.for) column[at] = Math.max(column[at]!, likeness);
    for (const at of example.against) against[at] = Math.max(against[at]!, likeness);
  }
  against.forEach((likeness, at) => (column[at]! -= likeness));
}

/** The examples that are this very request. */
export function examplesOf(corpus: Corpus, { typed }: Reading): Example[] {
  return corpus.derive(indexExamples).byStart.get(startOf(typed.opening)) ?? [];
}

export function isSameRequest(a: string, b: string): boolean {
  return startOf(phraseOf(a)) === startOf(phraseOf(b));
}

/** A lesson stores only the start of a long request, so compare only the starts. */
function startOf(stems: readonly string[]): string {
  return stems.slice(0, EXAMPLES.tellingWords).join(' ');
}

function weightOf({ everyday }: Word): number {
  return everyday ? EXAMPLES.everydayWeight : 1;
}
