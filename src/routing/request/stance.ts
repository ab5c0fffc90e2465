import { type Activities, chanceOf, TALK } from '../../language/lexicon/activities';
import { actionVerbs, goAhead, pointers, QUESTION, smallTalk } from '../../language/lexicon/phrases';
import { technologiesIn, withoutFalseNames } from '../../language/lexicon/technologies';
import { phraseOf, wordsOf } from '../../language/words';
import { REQUEST } from '../tuning';

/** `courtesy` is greetings and thanks, and a `follow-up` goes on with the last turn's task. */
export type Stance = 'task' | 'follow-up' | 'courtesy';

/** One sentence that agrees and adds a detail. "Yes. Now…" goes on to something else. */
const AGREES_AND_ADDS =
  /^(?:(?:yes|yeah|yep|go ahead)[, ]+){1,2}(?:and|but|with|in|on|for)\b(?![^]*[.:?!]\s+\S)/i;

export function stanceOf(own: string, activities: Activities): Stance {
  const stems = phraseOf(own);
  const pleasantries = smallTalk().find(stems);
  const hasVerb = actionVerbs().find(stems).length > 0;
  // In "add a retry", such a word is the subject of a new task, and no follow-up.
  const leanings = [...(hasVerb ? [] : goAhead().find(stems)), ...pointers().find(stems)];
  const formulas = new Set([...pleasantries, ...leanings].flatMap((hit) => hit.stems));
  const subjects = wordsOf(own).filter(({ stem, everyday }) => !everyday && !formulas.has(stem));

  const isOnlyPolite = subjects.length === 0 && !hasVerb && goAhead().find(stems).length === 0;
  if (stems.length === 0 || (pleasantries.length > 0 && isOnlyPolite)) return 'courtesy';
  if (stems.length > REQUEST.followUpWords) return 'task';
  if (AGREES_AND_ADDS.test(own)) return 'follow-up';
  if (technologiesIn(phraseOf(withoutFalseNames(own))).length > 0) return 'task';
  if ((activities.reply ?? 0) >= REQUEST.likely) return 'follow-up';
  // A very short message that asks for no work is a follow-up.
  const asksForWork = subjects.length > 0 && 1 - chanceOf(activities, [...TALK, 'edit']) >= REQUEST.surely;
  if (stems.length <= 2 && !hasVerb && !asksForWork) return 'follow-up';
  const asksAnew = QUESTION.test(own) && !/^\W*why\b/i.test(own);
  return leanings.length > 0 && subjects.length <= 1 && !asksAnew ? 'follow-up' : 'task';
}
