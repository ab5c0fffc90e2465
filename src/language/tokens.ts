import { sumBy } from 'es-toolkit';

export type TokenCounter = (text: string) => number;

// Byte-pair encoding is quadratic in the length of an unbroken run, so text is counted in short stretches. Where
// it can, a stretch ends with a word, which also ends a token.
const STRETCH = /.{1,500}(?:$|(?<=\S)(?= ))|.{1,500}/gs;

/** Loads the tokenizer, which is large, so callers wait until they have something to count. */
export async function loadTokenCounter(): Promise<TokenCounter> {
  const { countTokens } = await import('gpt-tokenizer/encoding/cl100k_base');
  const asPlainText = { disallowedSpecial: new Set<string>() };
  return (text) => sumBy(text.match(STRETCH) ?? [], (stretch) => countTokens(stretch, asPlainText));
}

export async function countAllTokens(texts: readonly string[]): Promise<number[]> {
  return texts.length === 0 ? [] : texts.map(await loadTokenCounter());
}
