import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import { sumBy } from 'es-toolkit';

// secretlint knows vendors' exact formats. People also paste passwords, cut keys and keys of vendors that it does
// not know, so three general signs back it up. Masking a commit hash by mistake costs nothing.

/** It holds no word, so it sways no routing. */
const MASK = '***';

const URL_PASSWORD = /(?<=:\/\/[^\s:/@]{0,100}:)\S{1,200}(?=@[\w[])/g;
const SECRET_NAME = String.raw`(?:pass(?:word|wd|phrase)|pwd|secret|token|credentials?|(?:api|access|private|secret|auth)[ _-]?key|_key|_pass)`;
/** `TOKEN=x`, `"password": "x"` and `--api-key x`. After a colon or "is", a bare word is more likely prose. */
const NAMED_VALUE = new RegExp(
  [
    String.raw`(${SECRET_NAME}["']?[ \t]{0,9}[:=][ \t]{0,9})(?:"[^"\n]+"|'[^'\n]+')`,
    String.raw`(${SECRET_NAME}=|--[\w-]{0,30}${SECRET_NAME} )[^\s&=-][^\s&]*`,
    String.raw`(${SECRET_NAME}(?: ?[:=] ?| is )|\bbearer |authorization: basic )(?=\S{0,40}[\d!@#$%^&*=])\S{6,}`,
  ].join('|'),
  'gi',
);
const LONG_TOKEN = /[A-Za-z\d+/]{40,}=*|[\w+=-]{16,}/g;
/** The words and numbers of an identifier such as `parseHTTP2Headers`. */
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;

export function maskSecrets(text: string): string {
  return maskKnownFormats(text)
    .replace(URL_PASSWORD, MASK)
    .replace(NAMED_VALUE, (_, ...labels: unknown[]) => `${labels.slice(0, 3).join('')}${MASK}`)
    .replace(LONG_TOKEN, (token) => (looksRandom(token) ? MASK : token));
}

function looksRandom(token: string): boolean {
  const pieces = token.match(PIECE) ?? [];
  const numbers = pieces.filter((piece) => /\d/.test(piece)).length;
  const letters = sumBy(pieces, ({ length }) => length);
  const longestPiece = Math.max(...pieces.map(({ length }) => length));
  const longestRun = Math.max(...token.split(/[^A-Za-z\d]/).map(({ length }) => length));
  if (longestRun < 12) return false;
  return (
    numbers > 2 ||
    letters < 3 * pieces.length ||
    longestPiece > 24 ||
    (numbers > 0 && (longestPiece > 15 || (longestRun > 15 && !/[a-z]/.test(token))))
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
  for (const rule of rules) if (rule.meta.type === 'scanner') void rule.create(context, {}).file?.(source);

  let [masked, from] = ['', 0];
  for (const [start, end] of ranges.sort(([a], [b]) => a - b)) {
    if (start >= from) masked += content.slice(from, start) + MASK;
    from = Math.max(from, end);
  }
  return masked + content.slice(from);
}
