import { getNodeValue } from 'jsonc-parser';
import { extname } from 'node:path';
import { stringify } from 'smol-toml';
import * as json from './jsonEdits';
import type { Insertion, Merged, Patch } from './jsonEdits';
import * as toml from './tomlEdits';

/** How set-up puts its entries into one kind of file, and takes them out again. */
export interface Format {
  /** What must go after a file before anything can be merged into it. */
  rootFor: (text: string) => string;
  merge: (text: string, patch: Patch) => Merged;
  withdraw: (text: string, insertions: readonly Insertion[]) => string;
  /** What a file says, whatever its layout. */
  valueOf: (text: string) => unknown;
  /** A patch as a file of its own. */
  print: (patch: Patch) => string;
}

const JSON_FORMAT: Format = {
  rootFor: (text) => (json.rootOf(text) ? '' : `${/(^\uFEFF?|\n)$/.test(text) ? '' : '\n'}{}\n`),
  merge: json.merge,
  withdraw: json.withdraw,
  valueOf(text) {
    const root = json.rootOf(text);
    return root && (getNodeValue(root) as unknown);
  },
  print: (patch) => JSON.stringify(patch, null, 2),
};

const TOML_FORMAT: Format = {
  rootFor: () => '',
  merge: toml.merge,
  withdraw: toml.withdraw,
  valueOf: toml.valueOf,
  print: (patch) => stringify(patch).trimEnd(),
};

/** A file that is the router's alone. Its patch is `{ source }`, and once edited it is the user's. */
const MODULE_FORMAT: Format = {
  rootFor: () => '',
  merge: (text, { source }) =>
    text === ''
      ? { text: String(source), insertions: [{ keys: [], members: [{ value: source }] }], kept: [] }
      : { text, insertions: [], kept: isSameSource(text, source) ? [] : ['its code'] },
  withdraw: (text, insertions) =>
    insertions.some(({ members }) => isSameSource(text, members[0]?.value)) ? '' : text,
  valueOf: (text) => text,
  print: ({ source }) => String(source).trimEnd(),
};

export function formatOf(path: string): Format {
  return { '.toml': TOML_FORMAT, '.js': MODULE_FORMAT }[extname(path)] ?? JSON_FORMAT;
}

/** Whether a file has all of a patch. In a file of settings, the user's own value may stand in for one. */
export function holdsPatch(path: string, text: string, patch: Patch): boolean {
  const format = formatOf(path);
  const { insertions, kept } = format.merge(text + format.rootFor(text), patch);
  return insertions.length === 0 && (format !== MODULE_FORMAT || kept.length === 0);
}

/** Git may check a committed file out with other line endings. */
function isSameSource(text: string, source: unknown): boolean {
  return text.replaceAll('\r\n', '\n') === source;
}
