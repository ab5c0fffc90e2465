import { phraseOf, wordsOf } from '../../text/words';
import { REQUEST } from '../tuning';
import { actionVerbs, goAhead, pointingStems, smallTalk, technologiesIn } from './vocabulary';

const POINTS_BACK = /\b(?:(?<!is )it|that|them|those|one|ones|same|also|too|instead)\b/i;
/** One sentence that agrees and adds a detail. "Yes. Now…" goes on to something else. */
const AGREES_AND_ADDS =
  /^(?:(?:yes|yeah|yep|go ahead)[, ]+){1,2}(?:and|but|with|in|on|for)\b(?![^]*[.:?!]\s+\S)/i;
const INTRODUCES = /\b(?:an?|new)\b/i;
const QUESTION = /^\W*(?:what|who|where|when|how|which|why|is|are|do|does)\b(?! (?:about|it|that)\b)/i;

/**
 * `courtesy` is greetings and thanks. A `follow-up` takes its subject from the previous turn. A `fragment`,
 * such as "London" or "flaky tests", may do so or may have its own.
 */
export type Stance = 'courtesy' | 'follow-up' | 'fragment' | 'subject';

export function stanceOf(text: string): Stance {
  const stems = phraseOf(text);
  if (stems.length === 0) return 'courtesy';
  const pleasantries = smallTalk().find(stems);
  const polite = new Set(pleasantries.flatMap(({ phrase }) => phraseOf(phrase)));
  const subjects = wordsOf(text).filter(
    ({ stem, everyday }) => !everyday && !polite.has(stem) && !pointingStems().has(stem),
  );
  const hasVerb = actionVerbs().find(stems).length > 0;
  const agrees = goAhead()
    .find(stems)
    .some(({ phrase }) => pleasantries.length === 0 || !/^ok|again/.test(phrase));
  const points = stems.some((stem) => pointingStems().has(stem));
  const leansBack = agrees || points || POINTS_BACK.test(text);

  if (pleasantries.length > 0 && !hasVerb && !agrees && !points)
    return subjects.length === 0 ? 'courtesy' : 'subject';
  if (stems.length > REQUEST.followUpWords) return 'subject';
  if (AGREES_AND_ADDS.test(text)) return 'follow-up';
  const isQuestion = QUESTION.test(text) && stems.length > 2;
  const standsAlone = isQuestion || (hasVerb && INTRODUCES.test(text));
  if (subjects.length === 0) return leansBack || !standsAlone ? 'follow-up' : 'subject';
  if (isQuestion && !/^\W*why\b/i.test(text)) return 'subject';
  const isBareAnswer = stems.length <= REQUEST.answerWords && !hasVerb && !isQuestion;
  const addsOneThing = leansBack && subjects.length === 1 && technologiesIn(stems).length === 0;
  return isBareAnswer || addsOneThing ? 'fragment' : 'subject';
}
