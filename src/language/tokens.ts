import { sumBy } from 'es-toolkit';
import { countTokens as count } from 'gpt-tokenizer/encoding/cl100k_base';

// Byte-pair encoding is quadratic in the length of an unbroken run, so text is counted in short stretches. Where
// it can, a stretch ends with a word, which also ends a token.
const STRETCH = /.{1,500}(?:$|(?<=\S)(?= ))|.{1,500}/gs;

const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

/** The tokenizer is large, and the build loads it on first use. */
export function countTokens(text: string): number {
  return sumBy(text.match(STRETCH) ?? [], (stretch) => count(stretch, AS_PLAIN_TEXT));
}

export function countAllTokens(texts: readonly string[]): Promise<number[]> {
  return Promise.resolve(texts.map(countTokens));
}
