import { sentencesOf } from '../../text/markdown';
import { phraseOf } from '../../text/words';
import { actionVerbs } from './vocabulary';

const CLAUSE_START = String.raw`(?<=(?:^|[,;:.!?(\n—–*•]|\s-|\b(?:but|and|please|just))\s{0,3})`;
const FORBIDDING = [
  String.raw`(?:i |we )?(?:do not|don['’]?t) (?:want|need)(?: you)?(?: to)?`,
  String.raw`do not|don['’]?t|never|no need (?:to|for)|skip|let['’]?s not`,
  String.raw`(?:you|we) (?:should|must)(?: not|n['’]?t)`,
  String.raw`no(?= [\w ]{1,30}, (?:just|only)\b)`,
  // To "avoid locking the table" is a request's subject, but a bare "and avoid deploying" is not.
  String.raw`(?<=\S )avoid(?= \w+ing\s*(?:[,.;!]|$))`,
].join('|');
/** An order not to do something opens its clause. "The tests don't pass" and "don't forget to" are none. */
const PROHIBITION = String.raw`${CLAUSE_START}(?:${FORBIDDING})(?! (?:forget|know|understand|see|get|have|mind)\b)`;
const EXCLUSION = String.raw`\b(?:without|instead of|rather than|(?<=(?:,|\bbut) )not(?! (?:sure|just|only)\b))`;
/** Unicode's own classes would take several milliseconds to compile, in every hook. */
const LETTERS = String.raw`a-z\d\u00C0-\u024F`;
const WORD = String.raw`(?: (?!(?:but|just|only|and|then|instead)\b)[${LETTERS}][${LETTERS}'’/+#-]*)`;
/** A prohibition runs on through a list, as in "don't commit, push or deploy". */
const LIST = String.raw`(?:(?:,${WORD}){1,4},? n?or${WORD}{1,3})?`;
const NEGATION = new RegExp(`${PROHIBITION}(${WORD}{1,6}${LIST})|${EXCLUSION}(${WORD}{1,6})`, 'gi');
const EMPHASIS = /(?<![\w*])(\*{1,2}|_{1,2})([a-z][a-z'’ ]{0,20})\1(?![\w*.])/gi;

const JOINT =
  /((?:[,;]|(?<!\b(?:I|we))\s(?:and|then|also|plus|en|&)\b)(?:\s+(?:and|then|also|please)\b)*\s+)/i;
const LEAD_IN =
  /^\W*(?:\d\W+)?(?:(?:also|and|then|first|next|finally|please|(?:can|could) you|help me(?: to)?|let['’]s|I(?: also)?(?: need| want|(?: would|['’]d) like)(?: you)? to)\b\W*)*/i;
const FURTHER_WISH = /^\W*(?:I|we) also (?:need|want)\b/i;

export function splitNegations(text: string): { affirmed: string; negated: string[] } {
  const negated: string[] = [];
  const affirmed = text
    .replace(EMPHASIS, '$2')
    .replace(NEGATION, (_, forbidden?: string, excluded?: string) => {
      negated.push((forbidden ?? excluded ?? '').trim());
      return ',';
    });
  return { affirmed, negated };
}

/** The separate jobs in a request. Each opens with an action verb; what follows without one belongs to it. */
export function partsOf(text: string): string[] {
  const parts: string[] = [];
  for (const piece of sentencesOf(text).flatMap((sentence) => `${sentence} `.split(JOINT))) {
    if (parts.length === 0 || opensWithVerb(piece) || FURTHER_WISH.test(piece)) parts.push(piece);
    else parts[parts.length - 1] += piece;
  }
  return parts;
}

function opensWithVerb(piece: string): boolean {
  const [first = '', second] = piece.replace(LEAD_IN, '').trim().split(/\s+/, 2);
  const isInflected = /(?:[^s]s|ing|ed|ion|ment)$/i.test(first) && !/^(?:document|implement)$/i.test(first);
  if (isInflected || (second === undefined && first === '')) return false;
  return actionVerbs().find(phraseOf(first).slice(0, 1)).length > 0;
}
