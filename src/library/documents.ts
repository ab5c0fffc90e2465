import { once, uniqBy } from 'es-toolkit';
import { findNodeAtLocation, parse, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { type Document, isMap, isNode, isScalar, Lexer, LineCounter, parseDocument, visit } from 'yaml';
import { isRecord } from '../base/collections';
import { LIMITS } from '../base/limits';
import type { Finding } from './types';

export type KeyPath = readonly PropertyKey[];

/** A YAML or JSON file. With an error, `value` is undefined. No message quotes the file, which may hold secrets. */
export interface DataDocument {
  value: unknown;
  error?: Finding;
  /** The error is a limit's, so a more lenient reading must not be tried. */
  overLimit?: boolean;
  /** The line of a key or, where it is absent, of its nearest parent. */
  lineOf: (keys: KeyPath) => number;
}

interface Problem {
  message: string;
  offset?: number;
  overLimit?: boolean;
}

const YAML_CAUSES: Record<string, string> = {
  BAD_DQ_ESCAPE: 'a backslash inside double quotes is an escape. Write a path with / or in single quotes',
  TAB_AS_INDENT: 'tabs cannot indent. Indent with spaces',
  MULTIPLE_DOCS: 'the file holds several documents. Remove the second “---”',
};
const TOO_MANY_ALIASES: Problem = {
  message: `The file is over the limit of ${LIMITS.yamlAliases} YAML aliases.`,
  overLimit: true,
};
const FENCED: Problem = { message: 'The file is wrapped in a Markdown code fence. Remove the ``` lines.' };
const MOST_UNPAIRED_BRACKETS = 200;
const QUICK_TO_PARSE = 10_000;
const TOO_DEEP: Problem = {
  message: 'The file is nested too deeply, or its brackets do not pair up.',
  overLimit: true,
};

/** Evens out line ends, and the no-break spaces of text that was copied from a web page. */
export function tidied(source: string): string {
  return source.replace(/\r\n?/g, '\n').replaceAll('\u00A0', ' ');
}

/** Every scalar stays the text that was typed. */
export function parseYamlDocument(source: string): Document {
  return parseDocument(source, {
    schema: 'failsafe',
    customTags: ['null'],
    prettyErrors: false,
    logLevel: 'silent',
    // The library's own check is quadratic in the number of keys.
    uniqueKeys: false,
  });
}

export function readYaml(typed: string): DataDocument {
  const source = tidied(typed);
  const runaway = source.length > QUICK_TO_PARSE ? runawayIn(source) : undefined;
  if (runaway) return failed(source, runaway);
  try {
    const document = parseYamlDocument(source);
    const problem = syntaxProblemIn(document) ?? structureProblemIn(document);
    if (problem) return failed(source, problem);
    const value: unknown = document.toJS({ maxAliasCount: LIMITS.yamlAliases + 1 });
    const lineAt = linesOf(source);
    return { value, lineOf: (keys) => lineAt(yamlOffset(document, keys)) };
  } catch (error) {
    // The library throws for aliases that multiply one another, and when it runs out of stack.
    return failed(source, error instanceof ReferenceError ? TOO_MANY_ALIASES : TOO_DEEP);
  }
}

/** Reads JSON as hosts do, with comments and trailing commas. */
export function readJson(typed: string): DataDocument {
  const source = tidied(typed);
  const lineAt = linesOf(source);
  const tree = once(() => parseTree(source));
  const offsetOf = (keys: KeyPath): number => {
    const root = keys.length > 0 ? tree() : undefined;
    if (!root) return 0;
    return findNodeAtLocation(root, [...keys] as (string | number)[])?.offset ?? offsetOf(keys.slice(0, -1));
  };
  try {
    const errors: ParseError[] = [];
    const value: unknown = parse(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [error] = errors;
    if (!error) return { value, lineOf: (keys) => lineAt(offsetOf(keys)) };
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
    return failed(source, { message: `Not valid JSON: ${cause.toLowerCase()}.`, offset: error.offset });
  } catch {
    return failed(source, TOO_DEEP);
  }
}

/** Drops keys and list items that were left empty, bar those for which nothing means something. */
export function withoutEmpties(value: unknown, nullable: readonly string[] = []): unknown {
  const isFilled = (item: unknown): boolean => item !== null && item !== undefined && item !== '';
  if (Array.isArray(value)) return value.filter(isFilled).map((item) => withoutEmpties(item, nullable));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key, item]) => isFilled(item) || (item === null && nullable.includes(key)))
      .map(([key, item]) => [key, withoutEmpties(item, nullable)]),
  );
}

/** The parser would spend seconds and hundreds of megabytes on these before it gave up. */
function runawayIn(source: string): Problem | undefined {
  let [depth, aliases] = [0, 0];
  for (const token of new Lexer().lex(source)) {
    depth += Number(token === '[' || token === '{') - Number(token === ']' || token === '}');
    if (Math.abs(depth) > MOST_UNPAIRED_BRACKETS) return TOO_DEEP;
    if (token.startsWith('*') && ++aliases > LIMITS.yamlAliases) return TOO_MANY_ALIASES;
  }
  return undefined;
}

function syntaxProblemIn({ errors: [error] }: Document): Problem | undefined {
  if (error?.code === 'RESOURCE_EXHAUSTION') return TOO_DEEP;
  return error && notYaml(YAML_CAUSES[error.code] ?? error.message, error.pos[0]);
}

function structureProblemIn(document: Document): Problem | undefined {
  let aliases = 0;
  let problem: Problem | undefined;
  visit(document, {
    Map(_key, { items }) {
      const keys = items.map(({ key }) => key).filter((key) => isScalar(key));
      const firsts = new Set(uniqBy(keys, ({ value }) => value));
      const repeated = keys.find((key) => !firsts.has(key));
      if (repeated) problem = notYaml('this key is given twice', repeated.range?.[0]);
      return problem && visit.BREAK;
    },
    Alias(_key, alias, ancestors) {
      const offset = alias.range?.[0];
      const target = alias.resolve(document);
      if (++aliases > LIMITS.yamlAliases) problem = { ...TOO_MANY_ALIASES, offset };
      else if (!target) problem = notYaml('a value that starts with * needs quotes', offset);
      else if (ancestors.includes(target)) problem = notYaml('an alias contains itself', offset);
      return problem && visit.BREAK;
    },
  });
  return problem;
}

function notYaml(cause: string, offset?: number): Problem {
  return { message: `Not valid YAML: ${cause}.`, offset };
}

function yamlOffset(document: Document, keys: KeyPath): number {
  if (keys.length === 0) return 0;
  const parent = document.getIn(keys.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === keys.at(-1))?.key
    : document.getIn(keys, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? yamlOffset(document, keys.slice(0, -1));
}

function failed(source: string, problem: Problem): DataDocument {
  const fence = /^\s*```/.exec(source);
  const {
    message,
    offset = 0,
    overLimit,
  }: Problem = fence ? { ...FENCED, offset: fence[0].length } : problem;
  const line = linesOf(source)(offset);
  return { value: undefined, error: { severity: 'error', message, line }, overLimit, lineOf: () => line };
}

function linesOf(source: string): (offset: number) => number {
  const lines = once(() => {
    const counter = new LineCounter();
    for (const { index } of source.matchAll(/^|(?<=\n)/g)) counter.addNewLine(index);
    return counter;
  });
  return (offset) => lines().linePos(offset).line;
}
