import { POINTS } from '../tuning';
import { type Columns, type Feature, FEATURES } from './columns';

/** A conditional logit: each candidate's log odds against "nothing fits" are linear in its features. */
export type Weights = Partial<Record<Feature | 'base' | 'crowd', number>>;

/** The weights for one kind of candidate, without and with the embedding model. */
export interface Model {
  words: Weights;
  meaning?: Weights;
}
export type Models = Record<'skills' | 'agents' | 'routes' | 'tools', Model>;

/** Points are log odds on the scale that users see: 50 is even with "nothing fits". */
export function pointsOf(columns: Columns, weights: Weights, candidates: number): Float32Array {
  const { base = 0, crowd = 0 } = weights;
  // In a larger library, each candidate starts from a lower prior.
  const prior = POINTS.even + POINTS.perLogit * (base + crowd * Math.log(candidates || 1));
  const points = new Float32Array(columns.words.length).fill(prior);
  for (const feature of FEATURES) {
    const [values, worth] = [columns[feature], (weights[feature] ?? 0) * POINTS.perLogit];
    if (worth !== 0) for (let at = 0; at < points.length; at++) points[at]! += worth * values[at]!;
  }
  return points;
}

export function oddsOf(points: number): number {
  return Math.exp(Math.min((points - POINTS.even) / POINTS.perLogit, POINTS.mostLogits));
}

/** The chance that a candidate would have with no rival. */
export function chanceAlone(points: number): number {
  return 1 - 1 / (1 + oddsOf(points));
}

/** Equal to the points up to a knee, from where it approaches 100 without changing any order. */
export function scoreOf(points: number): number {
  const room = 100 - POINTS.knee;
  const score = points <= POINTS.knee ? points : 100 - room / (1 + (points - POINTS.knee) / room);
  return Math.max(0, Math.round(score));
}

export function percent(chance: number): number {
  return Math.round(100 * chance);
}
