import { isEqual, partition } from 'es-toolkit';
import { stringify } from 'smol-toml';
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { isRecord } from '../../../base/collections';
import { Refusal } from '../../../base/errors';
import { quoted } from '../../../base/wording';
import type { Settings } from '../../../library/hostRules/setupRecord';
import {
  type Keys,
  lineEndOf,
  nested,
  type SettingsText,
  type Splice,
  spliced,
  valueAt,
} from './settingsText';

/** A table with a header, a `key = value` or an item of a list, with the keys that lead to it. */
interface Piece {
  keys: Keys;
  node: AST.TOMLTable | AST.TOMLKeyValue | AST.TOMLContentNode;
}

/** No TOML library for Node writes a file back with its comments, so this edits by the parser's positions. */
export class TomlText implements SettingsText {
  text = '';
  private value: unknown;
  private pieces: Piece[] = [];

  constructor(text: string) {
    this.take(text);
  }

  at(keys: Keys): unknown {
    return valueAt(this.value, keys);
  }

  add(keys: Keys, members: Settings | unknown[]): void {
    try {
      if (Array.isArray(members)) this.addItems(keys, members);
      else this.addKeys(keys, members);
    } catch {
      throw new Refusal(`Write ${quoted(String(keys[0]))} as a table with a header of its own first.`);
    }
  }

  replace(keys: Keys, value: unknown): void {
    this.splice([[...this.valueNodeAt(keys)!.range, inline(value)]]);
  }

  remove(keys: Keys, members: Keys, original?: SettingsText): void {
    const isLeaving = (own: Keys): boolean =>
      members.some((member) => isEqual(own.slice(0, keys.length + 1), [...keys, member]));
    this.splice(this.pieces.filter((piece) => isLeaving(piece.keys)).map(({ node }) => this.extentOf(node)));
    // A header may be left over although its table is not empty, as `[skills]` after `[[skills.config]]`.
    const header = this.tableAt(keys);
    if (
      header?.kind === 'standard' &&
      header.body.length === 0 &&
      !(original instanceof TomlText && original.tableAt(keys))
    )
      this.splice([this.extentOf(header)]);
  }

  vacated(): string {
    return this.text;
  }

  private addItems(keys: Keys, items: unknown[]): void {
    const list = this.valueNodeAt(keys);
    if (list?.type !== 'TOMLArray') return this.append(nested(keys, items));
    const end = list.elements.at(-1)?.range[1];
    const at = end ?? list.range[0] + 1;
    this.splice([[at, at, (end === undefined ? '' : ', ') + items.map(inline).join(', ')]]);
  }

  private addKeys(keys: Keys, members: Settings): void {
    const table = this.tableAt(keys);
    const [plain, tables] = partition(
      Object.entries(members),
      ([, value]) => table !== undefined && ![value].flat().some(isRecord),
    );
    if (table) {
      const end = this.endOfLine(table.range[1]);
      const lines = plain.map(([key, value]) => lineEndOf(this.text) + stringify({ [key]: value }).trimEnd());
      this.splice([[end, end, lines.join('')]]);
    }
    if (tables.length > 0) this.append(nested(keys, Object.fromEntries(tables)));
  }

  /** The file goes on ending as it did, with or without a line break. */
  private append(tables: unknown): void {
    const eol = lineEndOf(this.text);
    const block = stringify(tables).trimEnd().replaceAll('\n', eol);
    if (/^\uFEFF?$/.test(this.text)) return this.take(this.text + block + eol);
    this.take(this.text + (this.text.endsWith('\n') ? eol + block + eol : eol + eol + block));
  }

  /** With its comma or, where it has lines of its own, with those and the blank line before a table. */
  private extentOf(node: Piece['node']): Splice {
    const [start, end] = node.range;
    const [before, after] = [this.text.slice(0, start), this.text.slice(end)];
    if (node.parent.type === 'TOMLArray' || node.parent.type === 'TOMLInlineTable') {
      const comma = /^\s*,[ \t]*/.exec(after)?.[0];
      return comma ? [start, end + comma.length] : [start - (/,\s*$/.exec(before)?.[0].length ?? 0), end];
    }
    const breaks = (node.type === 'TOMLTable' ? /(\r?\n){1,2}[ \t]*$/ : /\r?\n[ \t]*$/).exec(before)?.[0];
    const lineEnd = this.endOfLine(end);
    if (breaks !== undefined) return [start - breaks.length, lineEnd];
    return [start, lineEnd + /^(\r?\n){0,2}/.exec(this.text.slice(lineEnd))![0].length];
  }

  private tableAt(keys: Keys): AST.TOMLTable | undefined {
    const node = this.valueNodeAt(keys);
    return node?.type === 'TOMLTable' ? node : undefined;
  }

  private valueNodeAt(keys: Keys): Piece['node'] | undefined {
    const node = this.pieces.find((piece) => isEqual(piece.keys, keys))?.node;
    return node?.type === 'TOMLKeyValue' ? node.value : node;
  }

  private endOfLine(from: number): number {
    return from + this.text.slice(from).search(/\r?\n|$/);
  }

  private splice(splices: readonly Splice[]): void {
    this.take(spliced(this.text, splices));
  }

  private take(text: string): void {
    try {
      const program = parseTOML(text.replace(/^\uFEFF/, ' '));
      this.value = getStaticTOMLValue(program);
      this.pieces = program.body[0].body.flatMap((node) => piecesOf(node, []));
      this.text = text;
    } catch (error) {
      // The parser's own message may quote the file.
      throw new Refusal(`Line ${error instanceof ParseError ? error.lineNumber : 1} is not valid TOML.`);
    }
  }
}

function piecesOf(node: AST.TOMLTable | AST.TOMLKeyValue, parent: Keys): Piece[] {
  if (node.type === 'TOMLTable')
    return [
      { keys: node.resolvedKey, node },
      ...node.body.flatMap((pair) => piecesOf(pair, node.resolvedKey)),
    ];
  const keys = [...parent, ...getStaticTOMLValue(node.key)];
  return [{ keys, node }, ...piecesInside(node.value, keys)];
}

function piecesInside(value: AST.TOMLContentNode, keys: Keys): Piece[] {
  if (value.type === 'TOMLInlineTable') return value.body.flatMap((pair) => piecesOf(pair, keys));
  if (value.type !== 'TOMLArray') return [];
  return value.elements.flatMap((node, at) => [
    { keys: [...keys, at], node },
    ...piecesInside(node, [...keys, at]),
  ]);
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[ ${value.map(inline).join(', ')} ]`;
  if (!isRecord(value)) return stringify({ value }).trimEnd().slice('value = '.length);
  return `{ ${Object.entries(value)
    .map(([key, inner]) => `${key} = ${inline(inner)}`)
    .join(', ')} }`;
}
