import { pairTerm, type Word, wordsOf } from '../../language/words';
import { REQUEST } from '../tuning';

/** The distinct words of a request, and its pairs of adjacent words. The user's own weigh 1. */
export interface SearchTerms {
  words: { word: Word; weight: number }[];
  pairs: { term: number; weight: number }[];
}

/** Takes the weightiest source first: a word counts once, at the weight of the first source that has it. */
export function queryOf(sources: readonly { text: string; weight: number }[]): SearchTerms {
  const words = new Map<number, SearchTerms['words'][number]>();
  const pairs = new Map<number, SearchTerms['pairs'][number]>();
  for (const { text, weight } of sources) {
    const found = wordsOf(text.slice(0, REQUEST.ownCharacters));
    const fresh = new Map(
      found.filter((word) => !words.has(word.stemTerm)).map((word) => [word.stemTerm, word]),
    );
    const taken = [...fresh.values()].slice(0, weight === 1 ? REQUEST.ownWords : REQUEST.backgroundWords);
    // However long a paste is, all of it together weighs no more than a few of the user's words.
    const each = weight === 1 ? 1 : Math.min(weight, REQUEST.backgroundTotal / taken.length);
    for (const word of taken) words.set(word.stemTerm, { word, weight: each });
    if (weight < 1) continue;
    found.slice(1, REQUEST.ownWords).forEach((word, at) => {
      const term = pairTerm(found[at]!, word);
      pairs.set(term, { term, weight: word.everyday && found[at]!.everyday ? 0.5 : 1 });
    });
  }
  return { words: [...words.values()], pairs: [...pairs.values()] };
}

/** The rest of the request counts a little, since a step seldom says again which service it is about. */
export function stepQueryOf(step: string, whole: SearchTerms): SearchTerms {
  const own = queryOf([{ text: step, weight: 1 }]);
  const rest = whole.words
    .filter(({ word }) => !own.words.some((each) => each.word.stem === word.stem))
    .map(({ word, weight }) => ({ word, weight: weight * REQUEST.otherStepWeight }));
  return { ...own, words: [...own.words, ...rest] };
}
