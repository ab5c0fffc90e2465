import { join } from 'node:path';
import { userFolders } from '../src/base/userFolders';
import { progressOf } from '../bench/process/progress';
import { ACTIVITIES } from '../src/language/lexicon/activities';
import { softmax } from '../src/language/lexicon/classifier';
import { loadEmbedder } from '../src/language/encoder/embedder';
import { MODEL } from '../src/language/encoder/model';
import { VectorCache } from '../src/language/encoder/vectorCache';
import { seededRandom, shuffled } from './softmax';

export interface EmbeddedExample {
  vector: Float32Array;
  label: number;
}

/** A linear classifier of the embedding model's vectors. */
export interface MeaningLayer {
  biases: number[];
  directions: number[][];
}

const EPOCHS = 8;
const RATE = 1;
const DECAY = 2e-5;

/** Needs `context-router model install` and a build. This takes minutes, so `out/` keeps the vectors. */
export async function vectorsOf(texts: readonly string[]): Promise<Float32Array[]> {
  const root = join(import.meta.dirname, '..');
  const embed = await loadEmbedder(userFolders().model, join(root, 'dist'));
  const cache = new VectorCache(join(root, 'out', 'training'));
  const showProgress = progressOf('Working out what each request means');
  cache.load();
  for (const [at, text] of texts.entries()) {
    if (!cache.get(text)) cache.set(text, await embed(text, MODEL.requestTokens));
    showProgress?.(at + 1, texts.length);
  }
  cache.save();
  return texts.map((text) => cache.get(text)!);
}

export function fitMeaningLayer(examples: readonly EmbeddedExample[]): MeaningLayer {
  const biases = ACTIVITIES.map(() => 0);
  const directions = ACTIVITIES.map(() => Array.from(examples[0]!.vector, () => 0));
  const random = seededRandom();
  for (let epoch = 1; epoch <= EPOCHS; epoch++) {
    const rate = RATE / epoch;
    for (const { vector, label } of shuffled(examples, random)) {
      const sums = directions.map((direction, at) =>
        direction.reduce((sum, weight, each) => sum + weight * vector[each]!, biases[at]!),
      );
      softmax(sums).forEach((chance, at) => {
        const [error, direction] = [chance - Number(at === label), directions[at]!];
        biases[at]! -= 0.1 * rate * error;
        for (let each = 0; each < vector.length; each++)
          direction[each]! -= rate * (error * vector[each]! + DECAY * direction[each]!);
      });
    }
  }
  const rounded = (weights: number[]): number[] => weights.map((weight) => Number(weight.toFixed(2)));
  return { biases: rounded(biases), directions: directions.map(rounded) };
}
