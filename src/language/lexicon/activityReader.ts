import { once } from 'es-toolkit';
import { requestMeaning, requestWords } from '../tables';
import { ACTIVITIES, type Activities } from './activities';
import { Classifier, type Cues, cuesOf, fragmentsIn, pairsIn, softmax, tokensOf } from './classifier';

/** A path or link is one cue: its words say where the work is, not what it is. */
const ADDRESS = /(?<![\w.~:-])[@#]?[\w.~:-]*[/\\][\w./\\?=&%~:-]+|@[\w.-]+/g;
const OPENING = 3;
const MOST_TOKENS = 160;
const MOST_PASTED_CHARACTERS = 1_200;
const NEGLIGIBLE = 0.01;
/** How far each reader's logits count. They were fitted apart, and partly say the same. */
const TRUST = { words: 0.8, meaning: 0.3 };
/** The embedding model was trained on English, and makes noise of other scripts. */
const OTHER_SCRIPT = /(?!\p{sc=Latin})\p{L}/u;

const classifier = once(() => new Classifier(requestWords));

/** What someone is doing who wrote `own` and pasted `pasted`. `meaning` is the embedding model's vector. */
export function activitiesOf(own: string, pasted = '', meaning?: Float32Array): Activities {
  const logits = classifier().logitsOf(requestCues(own, pasted));
  return toActivities(softmax(meaning && !OTHER_SCRIPT.test(own) ? refined(logits, meaning) : logits));
}

export function requestCues(own: string, pasted: string): Cues {
  const all = tokensOf(own.replace(ADDRESS, ' @ '));
  const tokens =
    all.length > MOST_TOKENS ? [...all.slice(0, MOST_TOKENS / 2), ...all.slice(-MOST_TOKENS / 2)] : all;
  const pastedTokens = tokensOf(pasted.slice(0, MOST_PASTED_CHARACTERS));
  return cuesOf({
    shape: [1.5, [`paste ${pasted !== ''}`]],
    word: [1, tokens],
    pair: [1, pairsIn(['^', ...tokens, '$'])],
    fragment: [1, fragmentsIn(tokens)],
    opening: [0.3, tokens.slice(0, OPENING)],
    pasted: [0.7, pastedTokens],
  });
}

export function toActivities(chances: readonly number[]): Activities {
  return Object.fromEntries(
    ACTIVITIES.map((activity, at) => [activity, Number(chances[at]!.toFixed(2))] as const)
      .filter(([, chance]) => chance >= NEGLIGIBLE)
      .sort((a, b) => b[1] - a[1]),
  );
}

function refined(logits: readonly number[], meaning: Float32Array): number[] {
  const { directions, biases } = requestMeaning;
  const byItsMeaning = (at: number): number =>
    directions[at]!.reduce((sum, weight, each) => sum + weight * meaning[each]!, biases[at]!);
  return logits.map((logit, at) => TRUST.words * logit + TRUST.meaning * byItsMeaning(at));
}
