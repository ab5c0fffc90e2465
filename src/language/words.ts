import { stem } from 'porter2';
import { getOrCreate } from '../base/collections';
import { ABBREVIATIONS, EVERYDAY_WORDS, STOP_WORDS } from './wordLists';

/** A word that carries meaning, with the numbers under which the index files it. */
export interface Word {
  text: string;
  stem: string;
  stemTerm: number;
  exactTerm: number;
  everyday: boolean;
}

const UNSPACED_SCRIPTS = String.raw`\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const UNSPACED_RUN = new RegExp(`[${UNSPACED_SCRIPTS}]+|\\p{sc=Hiragana}+`, 'gu');
const HIRAGANA = /^\p{sc=Hiragana}/u;
const BEYOND_LATIN = /[\u0E00-\u1FFF\u3000-\uD7FF]/;
const TOKEN = /[\p{L}\p{M}\p{N}]+(?:\+\+|#(?!\w))?/gu;
const TOKEN_OR_DOT = new RegExp(`${TOKEN.source}|\\.(?=\\p{L})`, 'gu');
const CASE_CHANGE = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const PLURAL_ACRONYM = /^(\p{Lu}{2,})s$/u;
const BRITISH_ENDING = /(?<=\w{2}(?:[lmnrt]i|ly))s(?=(?:e[drs]?|ing|ations?)$)/;
/** The stemmer parts "simplify" from "simplification". */
const SPLIT_FAMILY = /(?<=\w{3}if)i$/;
/** The stemmer takes these for "product", "experience" and "organize". */
const OWN_FAMILY = /^(?:production|experiment|organization)/;
const LONGEST_WORD = 40;
/** Requests bring new words without end, so few of theirs are remembered. */
const MOST_RECENT_WORDS = 2_000;

const stems = new Map<string, string>();
const everydayStems = new Set(EVERYDAY_WORDS.map(stemOf));

/** The meaningful words of a text, in order. An identifier counts whole and in its parts. */
export const wordsOf = wordReader(MOST_RECENT_WORDS);

/** A `wordsOf` that remembers this many tokens, since stemming is slow and texts repeat their words. */
export function wordReader(mostRemembered: number): (text: string) => Word[] {
  const remembered = new Map<string, readonly Word[]>();
  return (text) => {
    const words: Word[] = [];
    for (const token of fold(text).match(TOKEN) ?? []) {
      let known = remembered.get(token);
      if (!known) {
        if (remembered.size >= mostRemembered) remembered.clear();
        remembered.set(token, (known = wordsOfToken(token)));
      }
      for (const word of known) words.push(word);
    }
    return words;
  };
}

/** Every word of a text as a stem, stop words too, for matching whole phrases such as `c++` and `.net`. */
export function phraseOf(text: string): string[] {
  return (fold(text, true).match(TOKEN_OR_DOT) ?? []).map((token) =>
    stemOf(token.replace(PLURAL_ACRONYM, '$1')),
  );
}

/** The term under which two adjacent words are filed, in either order. */
export function pairTerm(first: Word, second: Word): number {
  return Math.imul(first.stemTerm + second.stemTerm, 0x9e3779b1) >>> 0;
}

function wordsOfToken(token: string): Word[] {
  return token.length > LONGEST_WORD ? [] : splitIdentifier(token).filter(isMeaningful).flatMap(toWords);
}

function splitIdentifier(token: string): string[] {
  const whole = token.replace(PLURAL_ACRONYM, '$1');
  const parts = whole.split(CASE_CHANGE);
  return (parts.length > 1 ? [whole, ...parts] : parts).map((part) => part.toLowerCase());
}

function isMeaningful(word: string): boolean {
  return !STOP_WORDS.has(word) && !/^\d+$/.test(word);
}

/** An abbreviation is filed under the words that it stands for. */
function toWords(text: string): Word[] {
  return (ABBREVIATIONS.get(text) ?? [text]).map((word) => {
    const root = stemOf(word);
    return {
      text,
      stem: root,
      stemTerm: hash(root),
      exactTerm: hash(`=${word}`),
      everyday: everydayStems.has(root),
    };
  });
}

function stemOf(word: string): string {
  if (word.length > LONGEST_WORD) return word.toLowerCase();
  if (stems.size >= MOST_RECENT_WORDS) stems.clear();
  return getOrCreate(stems, word, () => {
    const spelling = word.toLowerCase().replace(BRITISH_ENDING, 'z');
    return OWN_FAMILY.exec(spelling)?.[0] ?? stem(spelling).replace(SPLIT_FAMILY, '');
  });
}

/**
 * Drops accents and spaces out scripts that are written without spaces: as overlapping pairs of characters,
 * which need no dictionary, or one by one where a phrase is to be matched.
 */
function fold(text: string, oneByOne = false): string {
  const plain = text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  if (!BEYOND_LATIN.test(plain)) return plain;
  return plain.normalize('NFC').replace(UNSPACED_RUN, (run) => {
    const characters = Array.from(run);
    if (oneByOne) return ` ${characters.join(' ')} `;
    // Hiragana mostly spells grammar.
    if (HIRAGANA.test(run)) return ' ';
    const pairs = characters.slice(1).map((character, at) => `${characters[at]}${character}`);
    return ` ${pairs.join(' ') || run} `;
  });
}

/** FNV-1a. Terms are stored as hashes, so that the cache needs no vocabulary and loads as one block. */
export function hash(text: string, seed = 0x811c9dc5): number {
  let value = seed;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  return value >>> 0;
}
