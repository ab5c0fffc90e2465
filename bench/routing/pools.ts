import { compareText } from '../../src/base/collections';
import { digestOf } from '../../src/base/paths';
import { documentsOf, narrowed, type Suite } from './suites';

/** The same order on every run, and another for each seed. */
export function shuffled<T>(items: readonly T[], seed: string, keyOf: (item: T) => string): T[] {
  return items
    .map((item) => ({ item, key: digestOf(`${seed} ${keyOf(item)}`) }))
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ item }) => item);
}

/** Deals a suite's documents into small libraries. Each gets its own prompts, and the out-of-scope ones. */
export function poolsOf(suite: Suite, size: number, seed: string): Suite[] {
  const names = shuffled(documentsOf(suite), seed, ({ name }) => name).map(({ name }) => name);
  return Array.from({ length: Math.floor(names.length / size) }, (_, at) => {
    const pool = new Set(names.slice(at * size, (at + 1) * size));
    const prompts = suite.prompts.filter(
      ({ expect }) => expect.length === 0 || expect.some((name) => pool.has(name)),
    );
    return { ...narrowed(suite, pool), prompts };
  });
}
