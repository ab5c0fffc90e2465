import { join } from 'node:path';
import * as z from 'zod';
import { readCacheFile, writeCacheFile } from '../base/cacheFile';
import { digestOf } from '../base/paths';
import { MODEL } from './model';

const VERSION = 1;
/** Of those that the writer does not use: enough for other workspaces, and few enough to read the file quickly. */
const MOST_SPARE_VECTORS = 30_000;

const headerSchema = z.object({
  version: z.literal(VERSION),
  model: z.literal(MODEL.files.network.sha256),
  keys: z.array(z.string()),
  /** The most that one writer has needed at once. A smaller workspace must not push a large one's out. */
  largestUse: z.number().default(0),
});

/** Vectors by the content of their passage, shared by every workspace and process. */
export class VectorCache {
  private readonly path: string;
  /** The least recently used first. */
  private vectors = new Map<string, Float32Array>();
  private readonly used = new Set<string>();
  private largestUse = 0;

  constructor(cacheFolder: string) {
    this.path = join(cacheFolder, 'vectors');
  }

  get(passage: string): Float32Array | undefined {
    const key = digestOf(passage);
    const vector = this.vectors.get(key);
    this.used.add(key);
    if (vector && this.vectors.delete(key)) this.vectors.set(key, vector);
    return vector;
  }

  set(passage: string, vector: Float32Array): void {
    const key = digestOf(passage);
    this.used.add(key);
    this.vectors.set(key, vector);
  }

  /** Takes in what other processes have stored. */
  load(): void {
    const file = readCacheFile(this.path, headerSchema);
    if (!file) return;
    this.largestUse = file.header.largestUse;
    const { buffer, byteOffset, length } = file.numbers;
    const numbers = new Float32Array(buffer, byteOffset, length >> 2);
    const stored = file.header.keys.flatMap((key, at) =>
      // A copy, since a view would keep the whole file in memory.
      this.vectors.has(key)
        ? []
        : [[key, numbers.slice(at * MODEL.dimensions, (at + 1) * MODEL.dimensions)] as const],
    );
    this.vectors = new Map([...stored, ...this.vectors]);
  }

  save(): void {
    this.load();
    const largestUse = Math.max(this.largestUse, this.used.size);
    const kept = [...this.vectors].slice(-(largestUse + MOST_SPARE_VECTORS));
    const header = {
      version: VERSION,
      model: MODEL.files.network.sha256,
      keys: kept.map(([key]) => key),
      largestUse,
    };
    writeCacheFile(
      this.path,
      header,
      kept.map(([, vector]) => vector),
    );
  }
}
