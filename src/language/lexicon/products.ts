import { uniq } from 'es-toolkit';
import { groupBy } from '../../base/collections';
import { phraseOf, type Word, wordsOf } from '../words';
import { technologiesIn } from './technologies';

/** Whether general skills use a word, which is then no product's name. */
export type IsPlain = (stem: string) => boolean;

const PROPER_NOUN = /(?<=[a-z,] )[A-Z][A-Za-z\d]{2,}|\b[A-Z][a-z]*[A-Z][A-Za-z\d]+/g;
const CAMEL_CASE = /\b[A-Z][a-z]+[A-Z][a-z]+\b/g;
/** A text that repeats a name this often, and this densely, is about what bears it. */
const REFRAIN = { mentions: 8, charactersApart: 500 };

/** The stems of a name that no general skill would use. */
export function productNameStemsOf(name: string, isPlain: IsPlain): string[] {
  return uniq(
    wordsOf(name)
      .filter((word) => isUnusual(word, isPlain) && technologiesIn(phraseOf(word.text)).length === 0)
      .map(({ stem }) => stem),
  );
}

/** The proper nouns of a text that no general skill would use. */
export function properNounsIn(text: string, isPlain: IsPlain): Word[] {
  return (text.match(PROPER_NOUN) ?? [])
    .flatMap((noun) => wordsOf(noun).slice(0, 1))
    .filter((word) => isUnusual(word, isPlain));
}

/** The products that an entry is bound to: a proper noun that it is named after, or that its body keeps repeating. */
export function productsOf(
  productNameStems: readonly string[],
  nouns: readonly Word[],
  body: string,
  isPlain: IsPlain,
): string[] {
  const named = productNameStems.filter((own) => nouns.some(({ stem }) => stem === own));
  if (named.length > 0) return named;
  const lowerCase = body.toLowerCase();
  const coined = [...groupBy(body.match(CAMEL_CASE) ?? [], String)].filter(([, uses]) => uses.length > 2);
  const least = Math.max(REFRAIN.mentions, body.length / REFRAIN.charactersApart);
  return [...nouns, ...properNounsIn(coined.map(([word]) => word).join(' '), isPlain)]
    .filter(({ text }) => lowerCase.split(text).length > least)
    .slice(0, 1)
    .map(({ stem }) => stem);
}

function isUnusual({ stem, everyday }: Word, isPlain: IsPlain): boolean {
  return !everyday && !isPlain(stem);
}
