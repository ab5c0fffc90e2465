import { actionVerbs, ANY_AGENT } from '../../language/lexicon/phrases';
import { technologiesIn } from '../../language/lexicon/technologies';
import { topicHitsIn, TOPICS } from '../../language/lexicon/topics';
import { phraseOf } from '../../language/words';

const CLAUSE_START = String.raw`(?<=(?:^|[,;:.!?(\n—–*•]|\s-|\b(?:but|and|please|just))\s{0,3})`;
const FORBIDDING = [
  String.raw`(?:i |we )?(?:do not|don['’]?t) (?:want|need)(?: you)?(?: to)?`,
  String.raw`do not|don['’]?t|never|no need (?:to|for)|skip|let['’]?s not`,
  String.raw`(?:you|we) (?:should|must)(?: not|n['’]?t)`,
  String.raw`no(?= [\w ]{1,30}, (?:just|only)\b)`,
  // "Avoid locking the table" can be the task itself, while "and avoid deploying" only forbids something.
  String.raw`(?<=\S )avoid(?= \w+ing\s*(?:[,.;!]|$))`,
].join('|');
/** An order not to do something opens its clause. "The tests don't pass" and "don't forget to" are none. */
const PROHIBITION = String.raw`${CLAUSE_START}(?:${FORBIDDING})(?! (?:forget|know|understand|see|get|have|mind|work|seem)\b)`;
const EXCLUSION = String.raw`\b(?:without|instead of|rather than|(?<=(?:,|\bbut) )not(?! (?:sure|just|only)\b))`;
/** Unicode's own classes would take several milliseconds to compile, in every hook. */
const LETTERS = String.raw`a-z\d\u00C0-\u024F`;
const WORD = String.raw`(?: (?!(?:but|just|only|and|then|instead)\b)[${LETTERS}][${LETTERS}'’/+#-]*)`;
/** A prohibition runs on through a list, as in "don't commit, push or deploy". */
const LIST = String.raw`(?:(?:,${WORD}){1,4},? n?or${WORD}{1,3})?`;
const NEGATION = new RegExp(`${PROHIBITION}(${WORD}{1,6}${LIST})|${EXCLUSION}(${WORD}{1,6})`, 'gi');
const EMPHASIS = /(?<![\w*])(\*{1,2}|_{1,2})([a-z][a-z'’ ]{0,20})\1(?![\w*.])/gi;
/** These describe as often as they forbid: "skip link", "without downtime". */
const MAY_DESCRIBE = /^(?:skip|without)\b/i;
const DETERMINER = /^(?:using |an? |the |any |all |my |our )+/i;

export interface Negations {
  /** The text less what it rules out. */
  affirmed: string;
  /** The text less the work that it rules out. "It loads, but not on Safari" keeps its symptom. */
  wanted: string;
  negated: string[];
}

export function splitNegations(text: string): Negations {
  const plain = text.replace(EMPHASIS, '$2');
  const negated: string[] = [];
  const without = (isRuledOut: (cue: string, span: string) => boolean): string =>
    plain.replace(NEGATION, (whole, forbidden?: string, excluded?: string) =>
      isRuledOut(whole, (forbidden ?? excluded ?? '').trim()) ? ',' : whole,
    );
  const affirmed = without(
    (cue, span) => (!MAY_DESCRIBE.test(cue) || isWork(span)) && negated.push(span) > 0,
  );
  return { affirmed, wanted: negated.length > 0 ? without((_, span) => isWork(span)) : plain, negated };
}

/** Whether a span opens with something that one does or uses. */
function isWork(span: string): boolean {
  const head = span.replace(DETERMINER, '').split(' ', 1)[0]!;
  return (
    ANY_AGENT.test(span) ||
    actionVerbs().find(phraseOf(head)).length > 0 ||
    technologiesIn(phraseOf(head)).length > 0 ||
    topicHitsIn(head).some(({ topic, isHint }) => !isHint && TOPICS[topic].activity)
  );
}
