import { combinations, isPlainObject } from 'es-toolkit';

// What es-toolkit lacks. The first two stand in for `Map.groupBy` and `getOrInsertComputed`, which Node 20 does not have.

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) getOrCreate(groups, keyOf(item), () => []).push(item);
  return groups;
}

export function getOrCreate<K, V>(
  map: { has(key: K): boolean; get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  create: () => NoInfer<V>,
): V {
  if (!map.has(key)) map.set(key, create());
  return map.get(key) as V;
}

export function pairsOf<T>(items: readonly T[]): [T, T][] {
  return combinations(items, 2) as [T, T][];
}

/** Orders by code unit, so that no result depends on the machine's locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Unlike `isPlainObject`, it leaves the values `unknown`. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return isPlainObject(value);
}
