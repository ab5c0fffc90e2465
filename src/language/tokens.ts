import { once, sumBy } from 'es-toolkit';
import onDemand from './onDemand.cts';

// Byte-pair encoding is quadratic in the length of an unbroken run, so text is counted in short stretches. Where
// it can, a stretch ends with a word, which also ends a token.
const STRETCH = /.{1,500}(?:$|(?<=\S)(?= ))|.{1,500}/gs;

const tokenizer = once(onDemand.tokenizer);
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

export function countTokens(text: string): number {
  const { countTokens: count } = tokenizer();
  return sumBy(text.match(STRETCH) ?? [], (stretch) => count(stretch, AS_PLAIN_TEXT));
}

export function countAllTokens(texts: readonly string[]): Promise<number[]> {
  return Promise.resolve(texts.map(countTokens));
}
