import { Classifier, type Cues, type FittedClassifier, softmax } from '../src/language/lexicon/classifier';

export interface Example {
  cues: Cues;
  label: string;
}

export interface Training {
  labels: readonly string[];
  /** Keeps the model small: the cues with the least say are left out. */
  mostCues: number;
  /** The penalty on large weights. */
  ridge: number;
}

const EPOCHS = 8;
const RATE = 0.35;
/** Even a cue that every example has must count, as it carries the labels' shares. */
const LEAST_RARITY = 20;

/** Multinomial logistic regression. The same examples always give the same classifier. */
export function fitClassifier(
  examples: readonly Example[],
  { labels, mostCues, ridge }: Training,
): FittedClassifier {
  const counts = new Map<number, number>();
  for (const cue of examples.flatMap(({ cues }) => cues.flatMap(({ hashes }) => hashes)))
    counts.set(cue, (counts.get(cue) ?? 0) + 1);
  const unfitted = (cues: readonly number[]): FittedClassifier => ({
    labels: [...labels],
    cues: encoded(Uint32Array.from(cues)),
    rarities: encoded(
      Uint8Array.from(cues, (cue) =>
        Math.max(LEAST_RARITY, 10 * Math.log(examples.length / counts.get(cue)!)),
      ),
    ),
    weights: '',
    step: 0,
  });
  const repeated = [...counts.keys()].filter((cue) => counts.get(cue)! > 1).sort((a, b) => a - b);
  const first = descend(examples, unfitted(repeated), repeated.length, ridge);
  const sayOf = (row: number): number =>
    Math.hypot(...first.subarray(row * labels.length, (row + 1) * labels.length)) *
    counts.get(repeated[row]!)! ** 0.25;
  const kept = repeated
    .map((cue, row) => ({ cue, say: sayOf(row) }))
    .sort((a, b) => b.say - a.say)
    .slice(0, mostCues)
    .map(({ cue }) => cue)
    .sort((a, b) => a - b);
  const weights = descend(examples, unfitted(kept), kept.length, ridge);
  const step = Number(
    (weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0) / 126).toPrecision(3),
  );
  return {
    ...unfitted(kept),
    weights: encoded(Int8Array.from(weights, (weight) => Math.round(weight / step))),
    step,
  };
}

function encoded({ buffer }: ArrayBufferView): string {
  return Buffer.from(buffer).toString('base64');
}

/** AdaGrad. Returns a row of weights for each of the cues. */
function descend(
  examples: readonly Example[],
  unfitted: FittedClassifier,
  size: number,
  ridge: number,
): Float32Array {
  const { labels } = unfitted;
  const classifier = new Classifier(unfitted);
  const rows = examples.map(({ label, cues }) => ({
    label: labels.indexOf(label),
    cues: classifier.valuesOf(cues).map(({ row, value }) => ({ start: row * labels.length, value })),
  }));
  const weights = new Float32Array(size * labels.length);
  const uses = new Uint32Array(weights.length);
  for (const { start } of rows.flatMap(({ cues }) => cues)) uses[start]!++;
  const squares = new Float32Array(weights.length).fill(0.01);
  const random = seededRandom();
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const row of shuffled(rows, random)) {
      const logits = labels.map(() => 0);
      for (const { start, value } of row.cues)
        for (let at = 0; at < labels.length; at++) logits[at]! += value * weights[start + at]!;
      const errors = softmax(logits).map((chance, at) => chance - Number(at === row.label));
      for (const { start, value } of row.cues) {
        for (let at = 0; at < labels.length; at++) {
          const slope = errors[at]! * value + (ridge / uses[start]!) * weights[start + at]!;
          squares[start + at]! += slope * slope;
          weights[start + at]! -= (RATE * slope) / Math.sqrt(squares[start + at]!);
        }
      }
    }
  }
  return weights;
}

export function seededRandom(): () => number {
  let state = 1;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

export function shuffled<T>(items: readonly T[], random: () => number): T[] {
  return items
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}
