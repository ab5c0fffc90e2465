import { sumOf } from '../../base/collections';
import { quoted } from '../../base/wording';
import type { Entry } from '../../registry/types';
import { intentsIn } from '../../lexicon/intents';
import type { Catalog } from '../catalog';
import type { Candidate, Evidence } from '../decision';
import type { Signals, Wording } from '../signals';
import { BONUS, SELECTION } from '../tuning';
import { contextEvidence } from './context';
import { declarationsIn, declaredEvidence } from './declared';
import { explainText } from './explain';
import { measure, wordsMatching } from './features';
import { restsOnHomonym } from './homonyms';
import { otherLanguageTest } from './languages';
import { pointsOf, scoreOf } from './odds';
import { inOrder } from './order';
import { shortlistOf } from './shortlist';
import weights from './weights.json';

export interface RankedEntry extends Candidate {
  entry: Entry;
  /** The score before it is rounded and fitted into 0 to 100. */
  points: number;
  /** The part of `points` that comes from files and preferences. */
  contextPoints: number;
  /** Its place in a context rule that applies, or Infinity. */
  rulePlace: number;
  /** The stems of the request that its name, description or triggers have. */
  covers: ReadonlySet<string>;
  /** Those of them that its triggers have. */
  triggerStems: readonly string[];
  isNamed: boolean;
  /** Whether it could stand in for the first, which therefore holds its share of the confidence too. */
  isAlternative: boolean;
}

export interface RankOptions {
  among: readonly Entry[];
  similarities?: Float32Array;
  favouredPlugins?: readonly string[];
  /** Ranks for this part of the request alone. */
  part?: Wording;
}

/** The best matches among the given entries, the best first. A vetoed entry is left out. */
export function rankEntries(catalog: Catalog, signals: Signals, options: RankOptions): RankedEntry[] {
  const wording = options.part ?? signals;
  const similarities = signals.hasSubject ? options.similarities : undefined;
  const model = similarities ? weights.skills.meaning : weights.skills.words;
  const measures = measure(catalog.registry.index, wording.query, similarities);
  const textPoints = pointsOf({ ...measures, size: options.among.length }, model);
  const whole = declarationsIn(catalog, signals);
  const declared = options.part ? declarationsIn(catalog, options.part) : whole;
  const intents = intentsIn(wording.stems);
  const intentOf = (entry: Entry): string | undefined =>
    intents.find((intent) => entry.declaredIntents.includes(intent));
  const isMatch = (at: number): boolean =>
    similarities !== undefined ||
    measures.features.words[at]! > 0 ||
    intentOf(catalog.registry.entries[at]!) !== undefined;
  const matches = shortlistOf(
    catalog,
    options.among,
    { points: textPoints, isMatch },
    new Set([...declared.triggers.keys(), ...declared.named]),
    whole.vetoes,
  );
  const best = matches.reduce((most, { points }) => Math.max(most, points), -Infinity);
  const fromContext = contextEvidence(catalog, signals.files, options.favouredPlugins);
  const isForOtherLanguage = otherLanguageTest(catalog, signals);

  const ranked = matches.map(({ entry, at, points: fitted }): RankedEntry => {
    const words = wordsMatching(measures, at);
    const isDoubtful =
      fitted > SELECTION.doubtfulPoints &&
      (restsOnHomonym(entry, wording, words) || isForOtherLanguage(entry));
    const earned = isDoubtful ? SELECTION.doubtfulPoints : fitted;
    const intent = intentOf(entry);
    const { evidence: context, rulePlace } = fromContext(entry);
    const bonuses: Evidence[] = [
      ...declaredEvidence(entry, declared, earned, best),
      ...(intent ? [{ signal: `intent ${quoted(intent)}`, points: BONUS.intent }] : []),
      ...context,
    ];
    const points = earned + sumOf(bonuses, (bonus) => bonus.points);
    const triggerStems = (declared.triggers.get(entry) ?? []).flatMap(({ stems }) => stems);
    return {
      entry,
      name: entry.name,
      score: scoreOf(points),
      confidence: 0,
      rulePlace,
      evidence: explainText(measures, model, at, words, bonuses, scoreOf(points)),
      points,
      contextPoints: sumOf(context, (bonus) => bonus.points),
      covers: new Set([
        ...words.filter(({ claimed, word }) => claimed && !word.everyday).map(({ word }) => word.stem),
        ...triggerStems,
      ]),
      triggerStems,
      isNamed: declared.named.has(entry),
      isAlternative: false,
    };
  });
  return inOrder(ranked, catalog, signals);
}
