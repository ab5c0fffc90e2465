import { sumBy, uniq } from 'es-toolkit';
import MiniSearch from 'minisearch';
import { getOrCreate } from '../../src/base/collections';
import type { Outcome } from '../../src/features/eval/evaluation';
import { wordsOf } from '../../src/language/words';
import type { Suite } from './suites';

type Search = (query: string) => string[];
type Library = { documents: readonly { name: string; description: string }[] };

const FIELDS = [
  { key: 'name', weight: 2, lengthEffect: 0.5 },
  { key: 'description', weight: 1, lengthEffect: 0.9 },
] as const;
const SATURATION = 2;

/** They rank by name and description, and decide nothing. */
export const BASELINES: Record<string, (library: Library) => Search> = {
  'word overlap': ({ documents }) => {
    const wordsIn = (text: string): Set<string> => new Set(text.toLowerCase().match(/[a-z0-9]+/g));
    const indexed = documents.map(({ name, description }) => ({
      name,
      words: wordsIn(`${name} ${description}`),
    }));
    return (query) => {
      const asked = [...wordsIn(query)];
      return indexed
        .map(({ name, words }) => ({ name, shared: asked.filter((word) => words.has(word)).length }))
        .filter(({ shared }) => shared > 0)
        .sort((a, b) => b.shared - a.shared)
        .map(({ name }) => name);
    };
  },
  BM25F: bm25f,
  MiniSearch: ({ documents }) => {
    const index = new MiniSearch({ idField: 'name', fields: ['name', 'description'] });
    index.addAll(documents);
    return (query) => index.search(query).map(({ id }) => String(id));
  },
};

/** The textbook form, on stems. */
function bm25f({ documents }: Library): Search {
  const stemsIn = (text: string): string[] => wordsOf(text).map(({ stem }) => stem);
  const fields = FIELDS.map((field) => {
    const texts = documents.map((document) => stemsIn(document[field.key]));
    return { ...field, texts, average: sumBy(texts, ({ length }) => length) / texts.length };
  });
  const frequencies = new Map<string, Map<string, number>>();
  for (const { texts, weight, lengthEffect, average } of fields)
    texts.forEach((stems, at) => {
      const worth = weight / (1 - lengthEffect + (lengthEffect * stems.length) / average);
      for (const stem of stems)
        add(
          getOrCreate(frequencies, stem, () => new Map<string, number>()),
          documents[at]!.name,
          worth,
        );
    });
  return (query) => {
    const scores = new Map<string, number>();
    for (const found of uniq(stemsIn(query)).flatMap((stem) => frequencies.get(stem) ?? [])) {
      const rarity = Math.log(1 + (documents.length - found.size + 0.5) / (found.size + 0.5));
      for (const [name, frequency] of found)
        add(scores, name, (rarity * frequency) / (frequency + SATURATION));
    }
    return [...scores].sort((a, b) => b[1] - a[1]).map(([name]) => name);
  };
}

function add(sums: Map<string, number>, key: string, value: number): void {
  sums.set(key, (sums.get(key) ?? 0) + value);
}

export function searchAll({ prompts }: Suite, search: Search): Outcome[] {
  return prompts.map((prompt) => ({ prompt, ranked: search(prompt.query), loaded: [], asked: false }));
}
