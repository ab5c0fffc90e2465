import type { Settings } from '../../../library/hostRules/setupRecord';

export type Keys = readonly (string | number)[];

/** A file of settings that is edited in place. Every byte that an edit is not about stays as it is. */
export interface SettingsText {
  readonly text: string;
  /** Undefined where there is no such value. */
  at(keys: Keys): unknown;
  /** Adds items to a list, or keys to a table, after those that it has. What is missing on the way is made. */
  add(keys: Keys, members: Settings | unknown[]): void;
  replace(keys: Keys, value: unknown): void;
  /** Takes members out of a list or table. `original` is the file before set-up, whose layout an emptied one gets back. */
  remove(keys: Keys, members: Keys, original?: SettingsText): void;
  /** For a file that holds no setting any more: its text without what only held set-up's entries. */
  vacated(original?: SettingsText): string;
}

export function valueAt(value: unknown, keys: Keys): unknown {
  return keys.reduce<unknown>(
    (parent, key) =>
      typeof parent === 'object' && parent !== null && Object.hasOwn(parent, key)
        ? Reflect.get(parent, key)
        : undefined,
    value,
  );
}

export function nested(keys: Keys, value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}

/** Start, end, and what goes between. */
export type Splice = readonly [number, number, string?];

/** The splices must not overlap. */
export function spliced(text: string, splices: readonly Splice[]): string {
  let [result, from] = ['', 0];
  for (const [start, end, replacement = ''] of splices.toSorted(([a], [b]) => a - b)) {
    result += text.slice(from, Math.max(from, start)) + replacement;
    from = Math.max(from, end);
  }
  return result + text.slice(from);
}

export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}
