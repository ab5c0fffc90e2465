import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
} from 'jsonc-parser';
import * as z from 'zod';
import { compareText, isRecord } from '../../base/collections';
import { Refusal } from '../../base/errors';
import { quoted } from '../../base/wording';

// Hosts and users go on editing their settings, so a backup cannot undo set-up. Each edit only inserts text, and
// `withdraw` takes exactly that text out again. The library's own edits lay out the neighbouring lines anew.

/** Settings to add. Lists gain the items that they lack. A value that is there already is never changed. */
export type Patch = Record<string, unknown>;

export const insertionSchema = z.object({
  /** The path of a list or an object. */
  keys: z.array(z.string()),
  members: z.array(z.object({ key: z.string().optional(), value: z.unknown() })),
  /** What stood between the brackets, if that was only white space. */
  blank: z.string().optional(),
});

export type Insertion = z.infer<typeof insertionSchema>;
type Member = Insertion['members'][number];

export interface Merged {
  text: string;
  insertions: Insertion[];
  /** The settings that keep a value other than the patch's. */
  kept: string[];
}

/** An object this deep, such as one MCP server's, is a single value. */
const MERGED_LEVELS = 2;

export function merge(text: string, patch: Patch): Merged {
  const merged: Merged = { text, insertions: [], kept: [] };
  mergeAt(merged, [], patch);
  return merged;
}

/** What the user has changed or added since then stays. */
export function withdraw(text: string, insertions: readonly Insertion[]): string {
  return insertions.reduceRight(withdrawOne, text);
}

/** Undefined for a file that is empty or holds only comments. */
export function rootOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, options);
  if (errors[0])
    throw new Refusal(`Line ${text.slice(0, errors[0].offset).split('\n').length} is not valid JSON.`);
  return root;
}

function mergeAt(merged: Merged, keys: string[], wanted: Patch | unknown[]): void {
  const node = nodeAt(merged.text, keys);
  if (node?.type !== (Array.isArray(wanted) ? 'array' : 'object')) {
    const place = keys.length > 0 ? quoted(keys.join('.')) : 'The file';
    throw new Refusal(`${place} is not ${Array.isArray(wanted) ? 'a list' : 'an object'}.`);
  }
  const add = (members: Member[]): void => {
    if (members.length === 0) return;
    merged.insertions.push({ keys, members, blank: blankOf(merged.text, node) });
    merged.text = insert(merged.text, node, members);
  };
  const present = membersOf(node);
  if (Array.isArray(wanted)) {
    const known = new Set(present.map(identityOf));
    return add(wanted.map((value) => ({ value })).filter((item) => !known.has(identityOf(item))));
  }
  const isNested = (value: unknown): value is Patch | unknown[] =>
    Array.isArray(value) || (isRecord(value) && keys.length + 1 < MERGED_LEVELS);
  const known = new Map(present.map((member) => [member.key, identityOf(member)]));
  const members = Object.entries(wanted).map(([key, value]) => ({ key, value }));
  // Containers go in empty, so that they come out again only once they are empty.
  add(
    members
      .filter(({ key }) => !known.has(key))
      .map(({ key, value }) => ({ key, value: !isNested(value) ? value : Array.isArray(value) ? [] : {} })),
  );
  for (const { key, value } of members) {
    if (isNested(value)) mergeAt(merged, [...keys, key], value);
    else if (known.has(key) && known.get(key) !== identityOf({ key, value }))
      merged.kept.push([...keys, key].join('.'));
  }
}

/** At the front, where it parts no member from its comment. */
function insert(text: string, container: Node, members: readonly Member[]): string {
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = eol + /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', container.offset) + 1))![0];
  const lines = members
    .map(
      ({ key, value }) =>
        (key === undefined ? '' : `${JSON.stringify(key)}: `) + JSON.stringify(value, null, step),
    )
    .map((member) => `\n${member}`.replaceAll('\n', outer + step))
    .join(',');
  const start = container.offset + 1;
  const blank = blankOf(text, container);
  if (blank !== undefined) return spliced(text, start, start + blank.length, lines + outer);
  return spliced(text, start, start, container.children?.length ? `${lines},` : lines);
}

function withdrawOne(before: string, { keys, members, blank }: Insertion): string {
  const container = nodeAt(before, keys);
  if (!container?.children) return before;
  const ours = new Set(members.map(identityOf));
  let text = before;
  // From the back, so that the offsets of what is still to go stay true.
  for (const [at, member] of [...membersOf(container).entries()].reverse()) {
    if (ours.has(identityOf(member))) text = cut(text, container.children[at]!, container.children[at - 1]);
  }
  const left = nodeAt(text, keys)!;
  const isEmptied = blank !== undefined && blankOf(text, left) !== undefined;
  return isEmptied ? spliced(text, left.offset + 1, endOf(left) - 1, blank) : text;
}

/** Takes out a member, the white space before it and one comma. */
function cut(text: string, member: Node, previous?: Node): string {
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const lead = text.slice(previous ? endOf(previous) : member.parent!.offset, member.offset);
  // A line comment before the member still needs its line break.
  const start = member.offset - (lead.includes('//') ? 0 : lead.length - lead.trimEnd().length);
  const spans: [number, number][] = [[start, endOf(member)]];
  if (comma !== undefined) spans.push([comma, comma + 1]);
  return spans.sort((a, b) => b[0] - a[0]).reduce((rest, [from, to]) => spliced(rest, from, to, ''), text);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function nodeAt(text: string, keys: string[]): Node | undefined {
  const root = rootOf(text);
  return root && findNodeAtLocation(root, keys);
}

function membersOf({ children = [] }: Node): Member[] {
  return children.map((child) => {
    const [key, value = child] = child.type === 'property' ? child.children! : [];
    return { key: key && String(key.value), value: getNodeValue(value) as unknown };
  });
}

/** The same whatever the order of keys, since hosts write their settings anew. */
function identityOf({ key, value }: Member): string {
  const sorted = (_key: string, item: unknown): unknown =>
    isRecord(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => compareText(a, b))) : item;
  return JSON.stringify([key, value], sorted);
}

function blankOf(text: string, container: Node): string | undefined {
  return /^\s*$/.exec(text.slice(container.offset + 1, endOf(container) - 1))?.[0];
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function spliced(text: string, from: number, to: number, replacement: string): string {
  return text.slice(0, from) + replacement + text.slice(to);
}
