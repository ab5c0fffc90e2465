import { sumBy, uniq } from 'es-toolkit';
import { quoted } from '../../base/wording';
import type { Stack } from '../../library/types';
import type { Evidence } from '../decision';
import type { Reading, Task } from '../request/reading';
import { BONUS, EXAMPLES, POINTS, REQUEST, SELECTION } from '../tuning';
import { wordsFoundIn } from './bm25';
import type { Corpus, Rankable } from './corpus';
import { declarationsIn, declaredEvidence } from './declared';
import { explain } from './explain';
import { measure } from './features';
import { type Model, oddsOf, pointsOf } from './odds';

export interface Ranked<T> {
  item: T;
  /** Log odds on the scale of a score, before they are rounded and fitted into 0 to 100. */
  points: number;
  /** Its share of all the odds, those of "nothing fits" included. */
  chance: number;
  /** From 0 to 1: how far it is for this project and these products. */
  applies: number;
  /** The stems of the task that its name, description or triggers have. */
  covers: ReadonlySet<string>;
  triggers: readonly { phrase: string; stems: readonly string[] }[];
  /** Whether the user asked for it by name, or taught that it is for this request. */
  isWanted: boolean;
  evidence: () => Evidence[];
}

export interface RankOptions<T> {
  model: Model;
  stack: Stack;
  /** Ranks for this part of the request alone. */
  task?: Task;
  /** How near in meaning the request is to each candidate. */
  similarities?: Float32Array;
  /** What the user's preferences add to a candidate that matches. */
  bonusesOf?: (item: T) => Evidence[];
  most?: number;
}

/** The one ranker: the best matches in a corpus, the best first. A vetoed candidate is left out. */
export function rank<T extends Rankable>(
  corpus: Corpus<T>,
  reading: Reading,
  options: RankOptions<T>,
): Ranked<T>[] {
  const { task = reading, model, stack, similarities, bonusesOf, most = SELECTION.examined } = options;
  if (reading.stance === 'courtesy' && reading.typed.own.length === 0) return [];
  const weights = (similarities && model.meaning) ?? model.words;
  const measures = measure(corpus, task, { ...reading, stack }, similarities);
  const earned = pointsOf(measures.columns, weights, corpus.places.length);
  const { foreign, example } = measures.columns;
  // A skill for another stack or vendor may be offered, but it loads only once that is named.
  for (const at of corpus.places)
    if (foreign[at]! >= REQUEST.surely) earned[at] = Math.min(earned[at]!, POINTS.even - 1);
  const declared = declarationsIn(corpus, reading, task);
  const alike = new Set(corpus.places.filter((at) => example[at]! >= EXAMPLES.close));
  const intentOf = (at: number): string | undefined =>
    declared.intents.find((intent) => corpus.items[at]!.declaredIntents?.includes(intent));
  const isMatch = (at: number): boolean =>
    reading.stance !== 'courtesy' &&
    !declared.vetoes.has(at) &&
    example[at]! > -EXAMPLES.close &&
    (measures.isMatch(at) || intentOf(at) !== undefined);
  const singledOut = [...declared.triggers.keys(), ...declared.askedFor, ...declared.taught, ...alike].filter(
    (at) =>
      !declared.vetoes.has(at) &&
      (corpus.places.includes(at) || (declared.askedFor.has(at) && corpus.items[at]!.shadowedBy)),
  );
  const places = uniq([...leadersAmong(corpus.places, earned, isMatch, most), ...singledOut]);
  const best = places.reduce((top, at) => Math.max(top, earned[at]!), -Infinity);

  const found = wordsFoundIn(measures.words, places, corpus.items.length);
  const ranked = places.map((at, slot): Ranked<T> => {
    const words = found[slot]!;
    const claimed = words
      .filter(({ claimed, word }) => claimed && !word.everyday)
      .map(({ word }) => word.stem);
    const item = corpus.items[at]!;
    const intent = intentOf(at);
    const isWanted = declared.askedFor.has(at) || declared.taught.has(at);
    // What the user said of this very request outweighs every general rule.
    const bonuses =
      declared.taught.size > 0 && !isWanted
        ? []
        : [
            ...declaredEvidence(at, { ...declared, alike }, task, earned[at]!, best),
            ...(intent ? [{ signal: `intent ${quoted(intent)}`, points: BONUS.intent }] : []),
            ...(bonusesOf?.(item) ?? []),
          ];
    const points = earned[at]! + sumBy(bonuses, (bonus) => bonus.points);
    const triggers = declared.triggers.get(at) ?? [];
    return {
      item,
      points,
      chance: 0,
      applies: measures.applies[at]!,
      covers: new Set([...claimed, ...triggers.flatMap(({ stems }) => stems)]),
      triggers,
      isWanted,
      evidence: () => explain({ item, at, task, words, measures, weights, bonuses, points }),
    };
  });
  const total = 1 + sumBy(ranked, ({ points }) => oddsOf(points));
  for (const each of ranked) each.chance = oddsOf(each.points) / total;
  return ranked.sort((a, b) => b.points - a.points);
}

/** One pass that knows the best few so far, since sorting thousands would be most of a decision's time. */
function leadersAmong(
  places: readonly number[],
  points: Float32Array,
  isMatch: (at: number) => boolean,
  most: number,
): number[] {
  const leading = new Float32Array(Math.min(most, places.length)).fill(-Infinity);
  const contenders: number[] = [];
  for (const at of places) {
    if (points[at]! < leading[0]! || !isMatch(at)) continue;
    contenders.push(at);
    let place = 0;
    for (; leading[place + 1]! < points[at]!; place++) leading[place] = leading[place + 1]!;
    leading[place] = points[at]!;
  }
  return contenders.filter((at) => points[at]! >= leading[0]!);
}
