import { MODEL } from '../../src/language/encoder/model';
import { VectorCache } from '../../src/language/encoder/vectorCache';
import type { Scratch } from '../../test/support/scratch';

/**
 * Caches a random vector for each passage. The real ones of a large library take half an hour, and neither the time
 * nor the memory of a comparison depends on their values.
 */
export async function cacheStandInVectors(place: Scratch): Promise<number> {
  const passages = new Set((await place.scan()).entries.flatMap((entry) => entry.passages));
  const cache = new VectorCache(place.folders.cache);
  const scale = Math.sqrt(12 / MODEL.dimensions);
  for (const passage of passages)
    cache.set(
      passage,
      new Float32Array(MODEL.dimensions).map(() => (Math.random() - 0.5) * scale),
    );
  cache.save();
  return passages.size;
}
