import { QUESTION } from '../../language/lexicon/phrases';
import { wordList } from '../../language/wordLists';

const ASSENT = wordList(
  'yes yeah yep yup y sure ok okay k fine good great perfect lgtm approve approved agreed confirm confirmed ja prima akkoord',
);
const ORDERS = wordList(
  'go do run execute start begin proceed continue resume carry keep retry try rerun redo finish ga doe',
);
const FILLERS = wordList(`
  it that this them the a all on ahead for going with as planned plan step steps one ones failed skipped remaining rest
  again now then and just please pls thanks thank you let lets s looks sounds to me i door maar graag`);
const AMENDS =
  /^\W*(?:but|except|skip|leave out|without|only)\b|\b(?:the|this|that|your) (?:plan|(?:\w+ ){0,2}steps?)\b|\bsteps? \d/i;
const RESERVATION = /\b(?:but|except|though|without|only|just|and|skip|maar)\b/i;
const REFUSES =
  /^\W*(?:no|nope|cancel|stop|forget|never ?mind|don['’]?t|nee)\b(?![^]*\b(?:step|instead|skip)\b)/i;

/** What a message says to a plan that waits. Undefined where it is about something else. */
export function replyToPlan(text: string): 'run' | 'revise' | undefined {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const agrees = (word: string): boolean => ASSENT.includes(word) || ORDERS.includes(word);
  const isPlain = words.every((word) => agrees(word) || FILLERS.includes(word));
  // "Run step 2" picks from the plan, where "retry step 2" only names what is left.
  const picks = /\d/.test(text) && !/\b(?:re-?(?:try|run|do)|again)\b/i.test(text);
  if (isPlain && words.some(agrees) && !picks) return 'run';
  if (REFUSES.test(text) || QUESTION.test(text)) return undefined;
  return AMENDS.test(text) || (ASSENT.includes(words[0] ?? '') && RESERVATION.test(text))
    ? 'revise'
    : undefined;
}
