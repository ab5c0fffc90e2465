import { createScanner, getNodeValue, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { Refusal } from '../../../base/errors';
import { quoted } from '../../../base/wording';
import type { Settings } from '../../../library/hostRules/setupRecord';
import { type Keys, lineEndOf, nested, type SettingsText, type Splice, spliced } from './settingsText';

/** JSON with comments. The library's own edits would lay out the neighbouring lines anew. */
export class JsonText implements SettingsText {
  /** Undefined for a file that is empty or holds only comments. */
  private root: Node | undefined;

  constructor(public text: string) {
    this.root = parsed(text);
  }

  at(keys: Keys): unknown {
    const node = this.nodeAt(keys);
    return node && (getNodeValue(node) as unknown);
  }

  add(keys: Keys, members: Settings | unknown[]): void {
    if (!this.root) this.splice([[this.text.length, this.text.length, `${lineBreakAfter(this.text)}{}\n`]]);
    const container = this.nodeAt(keys);
    if (!container) return this.add(keys.slice(0, -1), nested(keys.slice(-1), members) as Settings);
    const isList = Array.isArray(members);
    if (container.type !== (isList ? 'array' : 'object'))
      throw new Refusal(
        `${keys.length > 0 ? quoted(keys.join('.')) : 'The file'} is not ${isList ? 'a list' : 'an object'}.`,
      );

    const { text } = this;
    const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const margin =
      lineEndOf(text) + /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', container.offset) + 1))![0];
    const lines = Object.entries(members)
      .map(([key, value]) => (isList ? '' : `${JSON.stringify(key)}: `) + JSON.stringify(value, null, step))
      .map((member) => `\n${member}`.replaceAll('\n', margin + step))
      .join(',');
    const close = endOf(container) - 1;
    // After any comment too, so that none is parted from its member.
    const end = text.slice(0, close).trimEnd().length;
    const last = container.children?.at(-1);
    if (!last)
      return this.splice([this.isBlank(container) ? [end, close, lines + margin] : [end, end, lines]]);
    if (this.commaAfter(last) !== undefined) return this.splice([[end, end, `${lines},`]]);
    this.splice([
      [endOf(last), endOf(last), ','],
      [end, end, lines],
    ]);
  }

  replace(keys: Keys, value: unknown): void {
    const node = this.nodeAt(keys)!;
    this.splice([[node.offset, endOf(node), JSON.stringify(value)]]);
  }

  remove(keys: Keys, members: Keys, original?: SettingsText): void {
    const children = this.nodeAt(keys)?.children ?? [];
    const leaving = new Set(members);
    const isLeaving = children.map((child, at) => leaving.has(keyOf(child) ?? at));
    const splices = children.flatMap((child, at): Splice[] => {
      if (!isLeaving[at]) return [];
      const comma = this.commaAfter(child);
      const end = comma ?? endOf(child);
      const before = this.text.slice(0, child.offset).trimEnd().length;
      const lead = this.text.slice(at > 0 ? endOf(children[at - 1]!) : child.parent!.offset, child.offset);
      // A line comment before the member still needs a line break after it.
      const keepsBreak = /\/\/.*$/.test(lead.trimEnd()) && !/^,?\r?\n/.test(this.text.slice(end, end + 3));
      const own: Splice = [keepsBreak ? child.offset : before, endOf(child)];
      return comma === undefined ? [own] : [own, [comma, comma + 1]];
    });
    const lastStaying = children[isLeaving.lastIndexOf(false)];
    const hadNoTrailingComma = isLeaving.at(-1) && this.commaAfter(children.at(-1)!) === undefined;
    const spare = lastStaying && hadNoTrailingComma ? this.commaAfter(lastStaying) : undefined;
    this.splice(spare === undefined ? splices : [...splices, [spare, spare + 1]]);

    const left = this.nodeAt(keys);
    if (!left || !this.isBlank(left)) return;
    const earlier = original instanceof JsonText ? original.blankAt(keys) : undefined;
    this.splice([[left.offset + 1, endOf(left) - 1, earlier]]);
  }

  vacated(original?: SettingsText): string {
    if (original?.at([]) !== undefined) return this.text;
    const left = this.text.replace(/\{\}\s*$/, '');
    return original && left.trimEnd() === original.text.trimEnd() ? original.text : left;
  }

  private nodeAt(keys: Keys): Node | undefined {
    let node = this.root;
    for (const key of keys) {
      const [first, second] = node?.children?.filter((child, at) => (keyOf(child) ?? at) === key) ?? [];
      // Hosts read the last one, and the user may have meant either.
      if (second) throw new Refusal(`It has the key ${quoted(String(key))} twice. Merge the two first.`);
      node = first?.type === 'property' ? first.children![1] : first;
    }
    return node;
  }

  private blankAt(keys: Keys): string | undefined {
    const node = this.nodeAt(keys);
    return node && this.isBlank(node) ? this.text.slice(node.offset + 1, endOf(node) - 1) : undefined;
  }

  private isBlank(container: Node): boolean {
    return (
      container.children?.length === 0 &&
      this.text.slice(container.offset + 1, endOf(container) - 1).trim() === ''
    );
  }

  private commaAfter(node: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  }

  private splice(splices: readonly Splice[]): void {
    this.text = spliced(this.text, splices);
    this.root = parsed(this.text);
  }
}

function parsed(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, options);
  if (errors[0])
    throw new Refusal(`Line ${text.slice(0, errors[0].offset).split('\n').length} is not valid JSON.`);
  return root;
}

function lineBreakAfter(text: string): string {
  return /(^\uFEFF?|\n)$/.test(text) ? '' : '\n';
}

function keyOf(child: Node): string | undefined {
  return child.type === 'property' ? String(child.children![0]!.value) : undefined;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
