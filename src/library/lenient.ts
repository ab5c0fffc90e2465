import * as z from 'zod';

// Schemas that take a value as people type it. YAML is read with every scalar as text, so that the trigger
// `1.10` keeps its zero, and gets its type here.

const FLAG_WORDS = { true: ['true', 'yes', 'on', '1'], false: ['false', 'no', 'off', '0'] };

function fromText<T extends z.ZodType>(
  convert: (typed: string) => unknown,
  schema: T,
): z.ZodType<z.output<T>> {
  const isScalar = (value: unknown): value is string | number => ['string', 'number'].includes(typeof value);
  return z.preprocess(
    (value) => (isScalar(value) ? convert(withoutCurlyQuotes(String(value))) : value),
    schema,
  );
}

/** A word processor's quotes mean nothing to YAML, so they come off here. */
function withoutCurlyQuotes(typed: string): string {
  return typed.trim().replace(/^“([^“”]*)”$|^‘([^‘’]*)’$/, '$1$2');
}

export const text = fromText(
  (typed) => typed,
  z.string({ error: ({ input }) => (input === undefined ? 'this key is required' : 'expected text') }),
);

export const flag = fromText(
  (typed) => [true, false].find((value) => FLAG_WORDS[`${value}`].includes(typed.toLowerCase())),
  z.boolean('expected true or false'),
);

const ESCAPE = 'a backslash inside double quotes is an escape; write the path with / or in single quotes';
export const path = fromText((typed) => typed, z.string('expected a path').regex(/^\P{Cc}*$/u, ESCAPE));

export function number(least: number, most = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  const message = rangeMessage('a number', least, most);
  return fromText(toNumber, z.number(message).min(least).max(most));
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  // "200.000" is two hundred to some and two hundred thousand to others, so it is refused.
  const convert = (typed: string): number => (/\.\d{3}$/.test(typed) ? NaN : toNumber(typed));
  const message = rangeMessage('a whole number', least, most);
  return fromText(convert, z.int(message).min(least).max(most));
}

export function choice<const T extends readonly [string, ...string[]]>(options: T): z.ZodType<T[number]> {
  const convert = (typed: string): string =>
    typed
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s_]+/g, '-');
  return fromText(convert, z.enum(options, `expected one of ${options.join(', ')}`));
}

/** A lone value counts as a list of one, and lone text is split at its commas. */
export function list<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess((value: unknown): unknown => {
    if (typeof value === 'string') return splitAtCommas(withoutCurlyQuotes(value));
    return Array.isArray(value) ? value : [value];
  }, z.array(item));
}

export const texts = list(text);

/** Lone text is one item, commas and all. */
export const sentences = z.preprocess((value: unknown): unknown => [value].flat(), z.array(text));

/** A comma inside brackets belongs to its item, as in `*.{ts,tsx}`. */
export function splitAtCommas(typed: string): string[] {
  return (typed.match(/(?:\([^()]*\)|\{[^{}]*\}|[^,])+/g) ?? []).filter((part) => part.trim());
}

function toNumber(typed: string): number {
  return Number(typed.replace(/(?<=\d)[,_\s'](?=\d{3}\b|\d{3}_)|\s*%$/g, ''));
}

function rangeMessage(what: string, least: number, most: number): string {
  if (least === most) return `only ${least} is supported`;
  return `expected ${what} ${most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`}`;
}
