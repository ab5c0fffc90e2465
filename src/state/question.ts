import { wordList } from '../language/wordLists';
import { phraseOf } from '../language/words';
import type { Conversation } from './conversation';

type Question = NonNullable<Conversation['question']>;

/** Only a letter, a mark and a space lead on to more words: "1.5 seconds" and "B-tree" start new requests. */
const LETTER_AND_MORE = /^(?:(?:option|optie) ?)?\(?([a-z])[.):,]\s(.+)/is;
const NONE =
  /^(?:none|neither|no|no skill|without a skill|nee|geen)(?: (?:one|of (?:them|these|those)))?(?:,? (?:please|thanks))?\W*$/i;
const ALL = wordList('both all beide allebei');
const NEGATIONS = wordList('not except but anything other than niet');
const FILLERS = wordList(`
  the one ones of them option choice number letter skill go with use pick take choose try do want prefer mean meant i d ll
  let lets s it is that please pls thanks thank you yes yeah ok okay just think guess maybe and or no
  de het optie doe maar graag bedankt`);
const ORDINALS = [
  'first 1st former top eerste',
  'second 2nd two tweede',
  'third 3rd three derde',
  'fourth 4th four',
].map(wordList);
const LAST = wordList('last latter laatste');

export function letterOf(position: number): string {
  return String.fromCharCode('A'.charCodeAt(0) + position);
}

/**
 * The skills that a reply picks or rules out, by letter, place or a word of their names. The letter after the last
 * option means none of them. Undefined where the reply says anything else.
 */
export function pickedBy(
  reply: string,
  { options }: Question,
): { skills: string[]; rest: string } | undefined {
  const text = reply.trim();
  if (NONE.test(text)) return { skills: [], rest: '' };
  const skills = pickedByAllOf(text, options);
  if (skills) return { skills, rest: '' };
  const [, letter = '', rest = ''] = LETTER_AND_MORE.exec(text) ?? [];
  const lettered = pickedByAllOf(letter, options);
  return lettered && { skills: lettered, rest: NONE.test(rest) ? '' : rest.trim() };
}

function pickedByAllOf(text: string, options: readonly string[]): string[] | undefined {
  const whole = options.filter((name) => name.toLowerCase() === text.toLowerCase());
  if (whole.length > 0) return whole;
  const words = (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => ({
    word,
    places: placesOf(word, options),
  }));
  const isKnown = ({ word, places }: (typeof words)[number]): boolean =>
    places.length > 0 || FILLERS.includes(word) || NEGATIONS.includes(word);
  if (!words.every(isKnown)) return undefined;

  const negation = words.findIndex(({ word }) => NEGATIONS.includes(word));
  const wanted = placesIn(negation < 0 ? words : words.slice(0, negation));
  const refused = negation < 0 ? [] : placesIn(words.slice(negation));
  if (wanted.length > 0) return options.filter((_, at) => wanted.includes(at));
  // The options stand best first.
  return refused.length > 0 ? options.filter((_, at) => !refused.includes(at)).slice(0, 1) : undefined;
}

/** A word that several names share says nothing, unless it is "both". */
function placesIn(words: readonly { word: string; places: number[] }[]): number[] {
  const telling = words.filter(
    ({ word, places }) => !FILLERS.includes(word) && (places.length === 1 || ALL.includes(word)),
  );
  // Before another word of the answer, "a" is an article.
  const isArticle = (at: number): boolean =>
    telling[at]!.word === 'a' && (telling[at + 1]?.word.length ?? 0) > 1;
  return telling.filter((_, at) => !isArticle(at)).flatMap(({ places }) => places);
}

function placesOf(word: string, options: readonly string[]): number[] {
  const [stem = word] = phraseOf(word);
  const isMeant = (name: string, at: number): boolean =>
    [letterOf(at).toLowerCase(), String(at + 1)].includes(word) ||
    (name !== '' &&
      (ALL.includes(word) ||
        Boolean(ORDINALS[at]?.includes(word)) ||
        (LAST.includes(word) && at === options.length - 1) ||
        name
          .toLowerCase()
          .split(/[^\p{L}\p{N}]+/u)
          .includes(word) ||
        phraseOf(name).includes(stem)));
  return [...options, ''].flatMap((name, at) => (isMeant(name, at) ? at : []));
}
