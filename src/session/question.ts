import type { Conversation } from './conversation';

type Question = NonNullable<Conversation['question']>;

/** Only a letter, a mark and a space lead on to more words: "1.5 seconds" and "B-tree" start new requests. */
const LETTER = /^(?:(?:option|optie) ?)?\(?([a-z]|[1-9](?=\W?$))(?:[.):,!]{0,2}$|[.):,]\s(.*))/is;
const COURTESY = /,? (?:please|pls|thanks|thank you|graag|bedankt)\W?$/i;
const NONE = /^(?:none|neither|no|no skill|without a skill|nee|geen)(?: of (?:them|these|those))?\W*$/i;
const ALL = /^(?:both|all|beide|allebei)(?: of them)?\W*$/i;

export function letterOf(position: number): string {
  return String.fromCharCode('A'.charCodeAt(0) + position);
}

/**
 * The skills that a reply picks by letter, number or name. The letter after the last option means none of them.
 * Undefined where the reply is more words.
 */
export function pickedBy(
  reply: string,
  { options }: Question,
): { skills: string[]; rest: string } | undefined {
  const text = reply.trim().replace(COURTESY, '');
  if (NONE.test(text)) return { skills: [], rest: '' };
  if (ALL.test(text)) return { skills: options, rest: '' };
  const named = options.filter((name) => name.toLowerCase() === text.toLowerCase());
  if (named.length > 0) return { skills: named, rest: '' };
  const [, letter = '', rest = ''] = LETTER.exec(text) ?? [];
  const position = [...options, ''].findIndex((_, at) =>
    [letterOf(at), String(at + 1)].includes(letter.toUpperCase()),
  );
  if (position < 0) return undefined;
  const isLabel = NONE.test(rest) || rest === options[position];
  return { skills: options.slice(position, position + 1), rest: isLabel ? '' : rest.trim() };
}
