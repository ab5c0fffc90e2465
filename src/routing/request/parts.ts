import { actionVerbs } from '../../language/lexicon/phrases';
import type { PhraseHit } from '../../language/phrases';
import { sentencesOf } from '../../language/sentences';
import { phraseOf } from '../../language/words';
import { REQUEST } from '../tuning';

const JOINT =
  /((?:[,;]|(?<!\b(?:I|we))\s(?:and|then|also|plus|en|&)\b)(?:\s+(?:and|then|also|please)\b)*\s+)/i;
const LEAD_IN =
  /^\W*(?:\d\W+)?(?:(?:also|and|then|first|next|now|just|finally|please|(?:can|could) you|help me(?: to)?|let['’]s|I(?: also)?(?: need| want|(?: would|['’]d) like)(?: you)? to)\b\W*)*/i;
const STEP_JOINT = /[,;:]\s|\s(?:and|then|plus)\s/i;
const FURTHER_WISH = /^\W*(?:I|we) also (?:need|want)\b/i;

/** The separate tasks in a request. Each opens with an action verb; what follows without one belongs to it. */
export function partsOf(text: string): string[] {
  const parts: string[] = [];
  for (const piece of sentencesOf(text).flatMap((sentence) => `${sentence} `.split(JOINT))) {
    if (parts.length === 0 || openingVerbOf(piece) || FURTHER_WISH.test(piece)) parts.push(piece);
    else parts[parts.length - 1] += piece;
  }
  return parts;
}

/** The clauses of a long request, however they open. Each may call for a tool of its own. */
export function stepsOf(text: string): string[] {
  const steps: string[] = [];
  for (const clause of sentencesOf(text).flatMap((sentence) => sentence.split(STEP_JOINT))) {
    if (steps.length > 0 && clause.trim().split(/\s+/).length < REQUEST.leastStepWords)
      steps[steps.length - 1] += ` ${clause}`;
    else steps.push(clause);
  }
  return steps.length >= REQUEST.leastSteps ? steps.slice(0, REQUEST.mostSteps) : [];
}

/** A verb further on may be a noun, as in "review this change". */
export function openingVerbOf(part: string): PhraseHit<boolean> | undefined {
  const words = part.replace(LEAD_IN, '').trim().split(/\s+/, 2);
  const first = words[0]!;
  if (/(?:[^s]s|ing|ed|ion|ment)$/i.test(first) && !/^(?:document|implement)$/i.test(first)) return undefined;
  const stems = phraseOf(words.join(' '));
  return actionVerbs()
    .find(stems)
    .find((verb) => verb.stems[0] === stems[0]);
}
