import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { isRecord } from '../../base/collections';
import { quietly, Refusal } from '../../base/errors';
import { quoted } from '../../base/wording';
import type { Insertion, Merged, Patch } from './jsonEdits';

// As for JSON, an edit only inserts lines and `withdraw` takes those lines out again. No TOML library for Node keeps
// a file's comments, so the lines are found by their text, and the parser checks what comes of it.

/** A table this deep, such as one MCP server's, is a single value. */
const MERGED_LEVELS = 2;

type Members = Insertion['members'];

export function valueOf(text: string): Patch {
  try {
    return parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    // The parser's own message would quote the file.
    throw new Refusal(`Line ${error instanceof TomlError ? error.line : 1} is not valid TOML.`);
  }
}

export function merge(text: string, patch: Patch): Merged {
  const merged: Merged = { text, insertions: [], kept: [] };
  for (const [keys, table] of tablesIn(patch, [])) {
    const present = tableAt(merged.text, keys);
    const wanted = Object.entries(table).map(([key, value]) => ({ key, value }));
    const differing = wanted.filter(({ key, value }) => !isDeepStrictEqual(present?.[key], value));
    if (present && keys.length === MERGED_LEVELS) {
      if (differing.length > 0) merged.kept.push(keys.join('.'));
      continue;
    }
    const members = differing.filter(({ key }) => present?.[key] === undefined);
    merged.kept.push(
      ...differing.filter((each) => !members.includes(each)).map(({ key }) => [...keys, key].join('.')),
    );
    if (members.length > 0) insert(merged, keys, members);
  }
  return merged;
}

export function withdraw(text: string, insertions: readonly Insertion[]): string {
  return insertions.reduceRight(withdrawOne, text);
}

function tablesIn(table: Patch, keys: string[]): [string[], Patch][] {
  const values = Object.values(table);
  if (!values.every(isRecord)) return [[keys, table]];
  return Object.keys(table).flatMap((key, at) => tablesIn(values[at]!, [...keys, key]));
}

/** Under the table's header, or else in a new table at the end. `blank` is what went before such a new header. */
function insert(merged: Merged, keys: string[], members: Members): void {
  const { text } = merged;
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const lines = members.map((member) => eol + lineOf(member)).join('');
  const header = headerOf(text, keys);
  const blank = header ? undefined : text === '' ? '' : text.endsWith('\n') ? eol : eol + eol;
  merged.text = header
    ? text.slice(0, header.end) + lines + text.slice(header.end)
    : `${text}${blank}[${keys.join('.')}]${lines}${eol}`;
  merged.insertions.push({ keys, members, blank });
  const table = quietly(() => tableAt(merged.text, keys));
  if (!members.every(({ key = '', value }) => isDeepStrictEqual(table?.[key], value)))
    throw new Refusal(`Write ${quoted(keys[0]!)} as a table with a header of its own first.`);
}

function withdrawOne(text: string, { keys, members, blank }: Insertion): string {
  const [header, table] = [headerOf(text, keys), tableAt(text, keys)];
  if (!header || !table) return text;
  const ours = members.filter(({ key = '', value }) => isDeepStrictEqual(table[key], value));
  // Half a server would keep the host from starting, so one that the user has changed stays whole.
  if (keys.length === MERGED_LEVELS && ours.length < Object.keys(table).length) return text;
  const cut = (rest: string, { key }: Members[number]): string =>
    rest.replace(new RegExp(`\\r?\\n[ \\t]*${key}[ \\t]*=[^\\r\\n]*`), '');
  const rest = ours.reduce(cut, text.slice(header.end));
  const isEmptied = blank !== undefined && /^\s*(\[|$)/.test(rest.replace(/#.*/g, ''));
  const left = isEmptied
    ? joined(text.slice(0, header.start), blank, rest.replace(/^\r?\n/, ''))
    : text.slice(0, header.end) + rest;
  return quietly(() => valueOf(left)) ? left : text;
}

/** What was around a table, less the `blank` before it. What the host has added since still starts a line. */
function joined(before: string, blank: string, after: string): string {
  const original = before.endsWith(blank) ? before.slice(0, before.length - blank.length) : before;
  return (after === '' || /(^|\n)$/.test(original) ? original : before) + after;
}

function headerOf(text: string, keys: readonly string[]): { start: number; end: number } | undefined {
  const name = keys.map((key) => `[ \\t]*["']?${key}["']?[ \\t]*`).join('\\.');
  const match = new RegExp(`(?<=^\\uFEFF?)[ \\t]*\\[${name}\\][^\\r\\n]*`, 'm').exec(text);
  return match ? { start: match.index, end: match.index + match[0].length } : undefined;
}

function tableAt(text: string, keys: readonly string[]): Patch | undefined {
  const table = keys.reduce<unknown>(
    (parent, key) => (isRecord(parent) ? parent[key] : undefined),
    valueOf(text),
  );
  return isRecord(table) ? table : undefined;
}

function lineOf({ key = '', value }: Members[number]): string {
  return stringify({ [key]: value }).trimEnd();
}
