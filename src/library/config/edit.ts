import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { type Document, isCollection, isMap, isNode, isScalar, isSeq, visit, type YAMLSeq } from 'yaml';
import * as z from 'zod';
import { Refusal } from '../../base/errors';
import { isLinked, readTextIfPresent, withLock, writeAtomically } from '../../base/files';
import { LIMITS } from '../../base/limits';
import { realPathOf } from '../../base/paths';
import { parseYamlDocument, tidied } from '../documents';
import { splitAtCommas } from '../lenient';
import { misencodingIn, parseConfig } from './parse';

const BOM_BYTES = 3;

/** With `skill`, the keys start from that skill's rule. */
export const listEditSchema = z.object({
  kind: z.enum(['add', 'remove']),
  skill: z.string().optional(),
  keys: z.array(z.string()),
  item: z.string(),
});

export type ListEdit = z.infer<typeof listEditSchema>;
export type ConfigEdit = ListEdit | { kind: 'set'; keys: string[]; value: string | boolean | string[] };

/**
 * Applies edits and keeps the file's comments and layout. Returns those that changed it. A file that does not parse
 * is left alone.
 */
export function editConfigFile<Edit extends ConfigEdit>(
  path: string,
  edits: readonly Edit[],
): Promise<Edit[]> {
  const target = realPathOf(path) ?? path;
  return withLock(target, () => {
    const source = readTextIfPresent(target) ?? '';
    const error =
      parseConfig(source).findings.find(({ severity }) => severity === 'error') ?? misencodingIn(source);
    if (error) {
      throw new Refusal(`${basename(path)} was not changed. Mend line ${error.line} first: ${error.message}`);
    }
    let edited = source;
    const made = edits.filter((edit) => edited !== (edited = editConfigText(edited, [edit])));
    if (edited === source) return [];
    if (Buffer.byteLength(edited) > LIMITS.fileBytes - BOM_BYTES)
      throw new Refusal(
        `${basename(path)} was not changed, since that would take it past the limit of ${LIMITS.fileBytes / 2 ** 20} MiB.`,
      );
    if (edited.trim() === '' && !isLinked(path)) {
      rmSync(path);
      return made;
    }
    const hasMark = existsSync(target) && getBOMEncoding(readFileSync(target)) !== null;
    writeAtomically(target, hasMark ? `\uFEFF${edited}` : edited || '\n');
    return made;
  });
}

export function editConfigText(typed: string, edits: readonly ConfigEdit[]): string {
  const source = tidied(typed);
  const text = edits.reduce(withEdit, source);
  if (text === source) return typed;
  return typed.includes('\r\n') ? text.replace(/\n/g, '\r\n') : text;
}

function withEdit(source: string, edit: ConfigEdit): string {
  const document = parseYamlDocument(source);
  reattachComments(document, source);
  const style = styleOf(source);
  const before = document.toString(style);
  apply(document, edit);
  const after = document.toString(style).replace(/^\n?\{\}\n/m, '');
  const meaning = (text: string): string => JSON.stringify(parseConfig(text).settings);
  if (meaning(after) === meaning(source)) return source;
  const spliced = spliceChange(source, before, after);
  return spliced !== undefined && meaning(spliced) === meaning(after) ? spliced : after;
}

function apply(document: Document, edit: ConfigEdit): void {
  if (edit.kind === 'set') {
    const isCleared = Array.isArray(edit.value) && edit.value.length === 0;
    if (isCleared && !document.hasIn(edit.keys)) return;
    makeParents(document, edit.keys);
    document.setIn(
      edit.keys,
      Array.isArray(edit.value) ? document.createNode(edit.value, { flow: true }) : String(edit.value),
    );
    if (isCleared) prune(document, edit.keys);
    return;
  }
  const isItem = (node: unknown): boolean =>
    isScalar(node) && String(node.value).toLowerCase() === edit.item.toLowerCase();
  const keys =
    edit.skill === undefined
      ? edit.keys
      : [...ruleKeys(document, edit.skill, edit.kind === 'add'), ...edit.keys];
  if (edit.kind === 'remove' && !document.hasIn(keys)) return;
  const list = listAt(document, keys);
  const isThere = list.items.some(isItem);
  if (edit.kind === 'add' && !isThere) list.add(document.createNode(edit.item));
  if (edit.kind === 'remove' && isThere) {
    list.items = list.items.filter((node) => !isItem(node));
    prune(document, keys);
  }
}

/** Takes out what has become empty, and a rule with only its name, so that an undone change leaves no trace. */
function prune(document: Document, keys: readonly unknown[]): void {
  const node: unknown = document.getIn(keys, true);
  const isBare = isCollection(node) && node.items.length <= Number(keys[0] === 'skills' && keys.length === 2);
  if (keys.length === 0 || !isBare || holdsComment(document, keys)) return;
  document.deleteIn(keys);
  prune(document, keys.slice(0, -1));
}

function holdsComment(document: Document, keys: readonly unknown[]): boolean {
  const without = document.clone();
  without.deleteIn(keys);
  const hashSignsIn = (each: Document): number => each.toString().split('#').length;
  return hashSignsIn(without) < hashSignsIn(document);
}

function ruleKeys(document: Document, skill: string, create: boolean): unknown[] {
  if (!create && !document.has('skills')) return ['skills', 0];
  const rules = listAt(document, ['skills']);
  const at = rules.items.findIndex(
    (rule) => isMap(rule) && String(rule.get('name')).toLowerCase() === skill.toLowerCase(),
  );
  if (at >= 0 || !create) return ['skills', at >= 0 ? at : rules.items.length];
  if (rules.items.length === 0) rules.flow = false;
  rules.add(document.createNode({ name: skill }));
  return ['skills', rules.items.length - 1];
}

/** The list at `keys`. An empty key or a lone value becomes one. */
function listAt(document: Document, keys: readonly unknown[]): YAMLSeq {
  makeParents(document, keys);
  const node: unknown = document.getIn(keys, true);
  if (isSeq(node)) return node;
  const typed = isScalar(node) && node.value !== null ? (node.source ?? '') : '';
  const items = isMap(node) ? [node] : splitAtCommas(typed).map((item) => item.trim());
  const list = document.createNode(items, { flow: !isMap(node) }) as YAMLSeq;
  if (isScalar(node)) list.comment = node.comment;
  document.setIn(keys, list);
  return list;
}

function makeParents(document: Document, keys: readonly unknown[]): void {
  if (!isCollection(document.contents)) {
    document.commentBefore ??= document.contents?.commentBefore ?? document.contents?.comment ?? null;
    document.contents = document.createNode({});
  }
  unshare(document, keys);
  for (let depth = 1; depth < keys.length; depth++) {
    const parent = keys.slice(0, depth);
    const node: unknown = document.getIn(parent, true);
    if (isCollection(node)) continue;
    const map = document.createNode({});
    if (isScalar(node)) map.commentBefore = node.comment;
    document.setIn(parent, map);
  }
}

/** Writes out each alias through which a change at `keys` would reach another place. */
function unshare(document: Document, keys: readonly unknown[]): void {
  const onTheWay = keys.map((_, at): unknown => document.getIn(keys.slice(0, at + 1), true));
  const touched = new Set(
    onTheWay.flatMap((node) => (isSeq(node) && node === onTheWay.at(-1) ? [node, ...node.items] : node)),
  );
  visit(document, {
    Alias(_key, alias) {
      const target = alias.resolve(document);
      if (!touched.has(alias) && !touched.has(target)) return undefined;
      const copy = document.createNode(target?.toJS(document), { flow: true, aliasDuplicateObjects: false });
      return Object.assign(copy, { comment: alias.comment, commentBefore: alias.commentBefore });
    },
  });
}

/** The library gives a comment after a list's trailing comma to the list, so it would follow any new last item. */
function reattachComments(document: Document, source: string): void {
  visit(document, {
    Seq(_key, list) {
      const last = list.items.at(-1);
      if (!list.comment || !isNode(last) || !/^ *, *#/.test(source.slice(last.range?.[1]))) return;
      const [own, ...others] = list.comment.split('\n');
      [last.comment, list.comment] = [own, others.join('\n')];
    },
  });
}

function styleOf(source: string): Parameters<Document['toString']>[0] {
  return {
    lineWidth: 0,
    flowCollectionPadding: false,
    indent: /^[\w-]+:.*\r?\n( +)\S/m.exec(source)?.[1]?.length ?? 2,
    indentSeq: !/^- /m.test(source),
  };
}

/**
 * The YAML library keeps comments but respaces everything, so only the stretch that the edit changed is taken
 * from its text. Undefined where the library changed more than spacing, and the stretch cannot be placed.
 */
function spliceChange(original: string, before: string, after: string): string | undefined {
  // Each piece is one character with the spacing before it.
  const piecesOf = (text: string): string[] => text.split(/(?<=[^\s,])/);
  const [own, old, edited] = [piecesOf(`${original.trimEnd()}\n`), piecesOf(before), piecesOf(after)];
  if (own.length !== old.length) return undefined;
  const shortest = Math.min(old.length, edited.length);
  let head = 0;
  while (head < shortest && old[head] === edited[head]) head++;
  let tail = 0;
  while (head + tail < shortest && old.at(-1 - tail) === edited.at(-1 - tail)) tail++;
  const change = edited.slice(head, edited.length - tail);
  return [own.slice(0, head), change, own.slice(own.length - tail)].flat().join('');
}
