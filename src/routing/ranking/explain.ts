import { sumBy, uniq } from 'es-toolkit';
import { quoted } from '../../base/wording';
import { ACTIVITIES, type Activity, FORMLESS, READS_LIKE } from '../../language/lexicon/activities';
import type { Evidence } from '../decision';
import type { Task } from '../request/reading';
import type { FoundWord } from './bm25';
import type { Feature } from './columns';
import type { Rankable } from './corpus';
import type { Measures } from './features';
import { scoreOf, type Weights } from './odds';

const WORDS_SHOWN = 4;
// prettier-ignore
const WORD_FEATURES: Feature[] = ['words', 'claims', 'body', 'rarest', 'exact', 'pairs', 'anywhere', 'wordsIfGeneral', 'wordsInProject'];

interface Scored {
  item: Rankable;
  at: number;
  task: Task;
  words: readonly FoundWord[];
  measures: Measures;
  weights: Weights;
  bonuses: readonly Evidence[];
  points: number;
}

/** Whole points that add up to the score. What the features earned is shared among them by their weight. */
export function explain(scored: Scored): Evidence[] {
  const { item, at, task, words: found, measures, weights, bonuses, points } = scored;
  const { purpose } = item;
  const pull = (signal: string, ...features: Feature[]): Evidence => ({
    signal,
    points: sumBy(features, (feature) => (weights[feature] ?? 0) * measures.columns[feature][at]!),
  });
  const words = uniq(found.map(({ word }) => quoted(word.text))).slice(0, WORDS_SHOWN);
  const fitOf = (each: Activity): number =>
    Number(!FORMLESS.includes(each)) * (task.activities[each] ?? 0) * (purpose?.activities[each] ?? 0);
  const activity = ACTIVITIES.reduce((best, each) => (fitOf(each) > fitOf(best) ? each : best));
  const topic = task.topics.find((hit) => purpose?.topics[hit.topic])?.phrase ?? '';
  const technology = quoted(purpose?.technologies[0] ?? '');
  const pulls = [
    pull(`${words.length > 1 ? 'words' : 'word'} ${words.join(', ')}`, ...WORD_FEATURES),
    pull('its name', 'name'),
    pull('similar meaning', 'meaning', 'meaningIfGeneral', 'meaningInProject'),
    pull('like one of its examples', 'example'),
    pull(`reads like ${READS_LIKE[activity] ?? activity}`, 'activity', 'anyActivity', 'debugging'),
    pull('the same kind of work as the last task', 'earlierActivity'),
    pull(`the topic of ${quoted(topic)}`, 'topic'),
    pull(`technology ${technology}`, 'named'),
    pull('its technology came up earlier', 'subject'),
    pull(`the work is in ${technology}`, 'stackActivity', 'building'),
  ].filter((share) => share.points > 0);
  const score = scoreOf(points);
  const earned = Math.max(0, score - sumBy(bonuses, (bonus) => bonus.points));
  const scale = earned / sumBy(pulls, (share) => share.points);
  return roundedTo(score, [
    ...pulls.map((share) => ({ ...share, points: share.points * scale })),
    ...bonuses,
  ]);
}

function roundedTo(total: number, shares: readonly Evidence[]): Evidence[] {
  const scale = total / sumBy(shares, (share) => share.points);
  let [exact, given] = [0, 0];
  return shares
    .map(({ signal, points }) => {
      exact += points * scale;
      const whole = Math.round(exact) - given;
      given += whole;
      return { signal, points: whole };
    })
    .filter(({ points }) => points > 0)
    .sort((a, b) => b.points - a.points);
}
