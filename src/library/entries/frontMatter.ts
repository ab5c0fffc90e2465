import { isRecord } from '../../base/collections';
import { type KeyPath, readYaml, tidied } from '../documents';
import { splitAtCommas } from '../lenient';
import type { Finding } from '../types';

export interface FrontMatter {
  /** Undefined when the file has none, or it cannot be read. */
  fields?: Record<string, unknown>;
  body: string;
  findings: Finding[];
  lineOf: (keys: KeyPath) => number;
}

/** Under a comment, such as a licence, dashes open front matter only if a field follows. */
const OPENING = /^\s*---[^\S\n]*\n|^\s*(?:<!--(?:(?!-->)[^])*-->\s*)+---[^\S\n]*\n(?=[\w-]+:)/;
const CLOSING = /^(?:---|\.\.\.)[^\S\n]*$/m;
const FIELD_START = /^([\w-]+)[ \t]*:/;
/** A common key with no colon after it. YAML would blame the line before, or join the two. */
const COLONLESS = /^(name|description|when_to_use|triggers)(?=[ \t]+[^\s:]|[ \t]*$)/gm;
/** Each is parsed on its own. A file with more is no front matter that a person wrote. */
const MOST_MENDED_FIELDS = 200;
const PROSE_FIELDS = ['name', 'description', 'when_to_use'];

function splitFrontMatter(source: string): { yaml?: string; closed: boolean; body: string } {
  const text = source.replace(/\r\n?/g, '\n');
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return { closed: true, body: text.trim() };
  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  // Blank lines stand in for the opening, so that a line of the YAML has its number in the file.
  const yaml = opening.replace(/[^\n]/g, '') + rest.slice(0, closing?.index);
  return {
    yaml,
    closed: closing !== null,
    body: closing ? rest.slice(closing.index + closing[0].length).trim() : '',
  };
}

/** Reads front matter as other hosts do: a field that is not valid YAML is taken as plain text. */
export function readFrontMatter(source: string): FrontMatter {
  const { yaml: typedYaml, closed, body } = splitFrontMatter(source);
  if (typedYaml === undefined) return { body, findings: [], lineOf: () => 1 };
  const { yaml, findings } = withColons(typedYaml);
  const { value, error, overLimit, lineOf } = readYaml(yaml);
  if (!closed) {
    return {
      body,
      lineOf,
      findings: [{ severity: 'error', message: 'The front matter has no closing “---”.', line: 1 }],
    };
  }
  if (error && overLimit) return { body, lineOf, findings: [error] };

  const blocks = fieldBlocks(tidied(yaml));
  const lineOfField = ([key]: KeyPath): number => blocks.find((block) => block.key === key)?.line ?? 1;
  if (error && (blocks.length === 0 || blocks.length > MOST_MENDED_FIELDS))
    return { body, lineOf, findings: [error] };

  const fields = isRecord(value) ? value : {};
  for (const { key, text, line } of blocks) {
    const alone = isRecord(value) ? value : readYaml(text).value;
    const typed = typedValue(text);
    if (isRecord(alone) && !(PROSE_FIELDS.includes(key) && isMisread(key, alone[key], typed))) {
      fields[key] = alone[key];
    } else {
      fields[key] = PROSE_FIELDS.includes(key) ? typed : (typedItems(text) ?? typed);
      const message = `YAML cannot read ${key} as it is written, so it was taken as plain text. Put it in quotes.`;
      findings.push({ severity: 'warning', message, line });
    }
  }
  if (error && findings.length === 0) findings.push({ ...error, severity: 'warning' });
  if (source.trimStart().startsWith('<!--')) {
    const message = 'Move this comment below the front matter, which other hosts look for on the first line.';
    findings.push({ severity: 'warning', message, line: 1 });
  }
  return { fields, body, findings, lineOf: error ? lineOfField : lineOf };
}

function withColons(typed: string): { yaml: string; findings: Finding[] } {
  const findings: Finding[] = [];
  const yaml = typed.replace(COLONLESS, (key: string, _key, offset: number) => {
    if (findings.length === MOST_MENDED_FIELDS || typed.includes(`\n${key}:`)) return key;
    const line = typed.slice(0, offset).split('\n').length;
    findings.push({
      severity: 'warning',
      message: `${key} has no colon after it, so other hosts cannot read this file. Write “${key}:”.`,
      line,
    });
    return `${key}:`;
  });
  return { yaml, findings };
}

function fieldBlocks(yaml: string): { key: string; text: string; line: number }[] {
  const blocks: ReturnType<typeof fieldBlocks> = [];
  yaml.split('\n').forEach((text, at) => {
    const key = FIELD_START.exec(text)?.[1];
    const open = blocks.at(-1);
    if (key) blocks.push({ key, text, line: at + 1 });
    else if (open && !text.startsWith('#')) open.text += `\n${text}`;
  });
  return blocks;
}

function typedValue(block: string): string {
  return unquoted(block.replace(FIELD_START, '').replace(/^[ \t]*[>|][+-]?[ \t]*\n/, ''));
}

/** A list that YAML refuses, for a glob that starts with `*` or a tab before the dash. */
function typedItems(block: string): string[] | undefined {
  const value = block.replace(FIELD_START, '');
  const inBrackets = /^\s*\[([^[\]]*)\]\s*$/.exec(value)?.[1];
  if (inBrackets !== undefined) return splitAtCommas(inBrackets).map(unquoted);
  return /^[ \t]*\n\s*- /.test(value)
    ? value
        .split(/^[ \t]*- /m)
        .slice(1)
        .map(unquoted)
    : undefined;
}

function unquoted(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2');
}

/** Valid YAML that is not what its author meant: prose read as a collection, a tag, an anchor or a comment. */
function isMisread(key: string, value: unknown, typed: string): boolean {
  if (value === null) return /^#\S/.test(typed);
  if (typeof value !== 'string') return true;
  if (key !== 'name' && /^(&|!(?!!))\S*\s+[^\s"'|>]/.test(typed) && value[0] !== typed[0]) return true;
  // No name holds "the # of rows", so there a spaced # does start a comment.
  const cut = key === 'name' ? /^ #\S/ : /^ #/;
  return value !== '' && typed.startsWith(value) && cut.test(typed.slice(value.length));
}
