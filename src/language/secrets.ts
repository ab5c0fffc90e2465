import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import { sumBy } from 'es-toolkit';
import { secretRules } from './tables';

// secretlint knows vendors' exact formats. People also paste passwords, cut keys and keys of vendors that it does
// not know, so general signs back it up. Masking a commit hash by mistake costs nothing.

/** It holds no word, so it sways no routing. */
const MASK = '***';

const URL_PASSWORD = /(?<=:\/\/[^\s:/@]{0,100}:)\S{1,200}(?=@[\w[])|(?<=\w:)[^\s:@]{1,200}(?=@tcp\()/g;
const SECRET_NAME = String.raw`(?:pass(?:word|wd|phrase)|pwd|secret|token|credentials?|(?:api|access|private|secret|auth)[ _-]?key|_key|_pass|_pw)`;
const ASSIGNMENT = String.raw`\\?["']?[ \t]{0,9}(?:=>|[:=])[ \t]{0,9}`;
const QUOTED = String.raw`\\?"[^"\n]+"|'[^'\n]+'`;
const NO_WORD = String.raw`(?=\S{0,40}[\d!@#$%^&*=])`;
/** Each captures its label, which stays. After a colon or "is", a bare word is more likely prose. */
const LABELLED_VALUES = [
  ...[
    String.raw`(${SECRET_NAME}${ASSIGNMENT})(?:${QUOTED})`,
    String.raw`(${SECRET_NAME}=|--[\w-]{0,30}${SECRET_NAME} )[^\s&=>-][^\s&]*`,
    String.raw`(${SECRET_NAME}(?: ?[:=] ?| is )|pass(?:word|phrase) )${NO_WORD}\S{6,}`,
    String.raw`(\bbearer |authorization: basic )${NO_WORD}\S{8,}`,
    String.raw`(<\w{0,30}${SECRET_NAME}>)[^<\n]{1,200}(?=</)`,
    String.raw`(\bcookie: *)\w{1,60}=[^\n"']+`,
  ].map((pattern) => new RegExp(pattern, 'gi')),
  // A variable's name, such as POSTGRES_PASSWORD, is never prose.
  /((?:[A-Z_](?:PASSWORD|SECRET|TOKEN)|_KEY|_PASS|_PW)(?: ?[:=] ?))[^\s*,]+/g,
  /((?:^|\s)(?:-u|--user)[ =]["']?[a-z][\w.@-]{0,60}:)[^\s"',]+/g,
  new RegExp(String.raw`(\b(?:mysql\w* [^\n]{0,120}?(?<= )-p|sshpass -p ?))(?:${QUOTED}|[^\s,]+)`, 'g'),
  /()\b[prs]k[-_](?:ant|proj|live|test)[-_][\w-]{6,}/g,
];
const LONG_TOKEN = /[A-Za-z\d+/]{40,}=*|[\w+=-]{16,}/g;
/** The words and numbers of an identifier such as `parseHTTP2Headers`. */
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const WORD = /^(?=.*[aeiouy])[A-Za-z][a-z]{2,14}$/i;

export function maskSecrets(text: string): string {
  return LABELLED_VALUES.reduce(
    (masked, pattern) => masked.replace(pattern, `$1${MASK}`),
    maskKnownFormats(text).replace(URL_PASSWORD, MASK),
  ).replace(LONG_TOKEN, (token) => (token.split(/[^A-Za-z\d]/).some(looksRandom) ? MASK : token));
}

/** A run of letters and digits. Identifiers are mostly words, and a number alone is a date or an id. */
function looksRandom(run: string): boolean {
  if (run.length < 12 || /^\d+$/.test(run)) return false;
  const pieces = run.match(PIECE) ?? [];
  const words = pieces.filter((piece) => WORD.test(piece) && /[a-z]/.test(piece));
  if (sumBy(words, ({ length }) => length) >= 0.7 * run.length) return false;
  const numbers = pieces.filter((piece) => /\d/.test(piece)).length;
  const longestPiece = Math.max(...pieces.map(({ length }) => length));
  return (
    numbers > 2 ||
    run.length < 3 * pieces.length ||
    longestPiece > 24 ||
    (numbers > 0 && (longestPiece > 15 || (run.length > 15 && !/[a-z]/.test(run))))
  );
}

/** The rules are called directly: secretlint's own runner is asynchronous, and keeps a timing of every run. */
function maskKnownFormats(content: string): string {
  const ranges: (readonly [number, number])[] = [];
  const context = {
    sharedOptions: {},
    createTranslator: () => () => ({}),
    report: ({ range }: { range: readonly [number, number] }) => ranges.push(range),
  } as unknown as SecretLintRuleContext;
  const source = { content, ext: '' } as SecretLintSourceCode;
  for (const rule of secretRules)
    if (rule.meta.type === 'scanner') void rule.create(context, {}).file?.(source);

  let [masked, from] = ['', 0];
  for (const [start, end] of ranges.sort(([a], [b]) => a - b)) {
    if (start >= from) masked += content.slice(from, start) + MASK;
    from = Math.max(from, end);
  }
  return masked + content.slice(from);
}
