import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sumBy } from 'es-toolkit';
import * as z from 'zod';
import { readCacheFile, writeCacheFile } from '../../base/cacheFile';
import { quietly } from '../../base/errors';
import { digestOf } from '../../base/paths';
import { MODEL } from './model';

const VERSION = 1;
/** Of those that the writer does not use: enough for other workspaces, and few enough to read the file quickly. */
const MOST_SPARE_VECTORS = 30_000;
/** The main file is rewritten once the additions beside it are this many, or this share of all vectors. */
const MOST_ADDED = { files: 100, share: 0.25 };

const headerSchema = z.object({
  version: z.literal(VERSION),
  model: z.literal(MODEL.files.network.sha256),
  keys: z.array(z.string()),
  /** The most that one writer has needed at once. A smaller workspace must not push a large one's out. */
  largestUse: z.number().default(0),
});

/**
 * Vectors by the content of their passage, shared by every workspace and process. A large library's take 100 MB, so
 * a save adds a small file, and only now and then are those merged into the main one.
 */
export class VectorCache {
  private readonly path: string;
  private readonly additionsFolder: string;
  /** By key, the least recently used first. */
  private vectors = new Map<string, Float32Array>();
  /** By passage, which spares working out its key again. */
  private readonly used = new Map<string, Float32Array>();
  private readonly unsaved = new Map<string, Float32Array>();
  /** The additions that have been read or written, with the number of vectors in each. */
  private readonly additions = new Map<string, number>();
  private readAt?: number;
  private largestUse = 0;

  constructor(cacheFolder: string) {
    this.path = join(cacheFolder, 'vectors');
    this.additionsFolder = join(cacheFolder, 'vectors-added');
  }

  get(passage: string): Float32Array | undefined {
    const known = this.used.get(passage);
    if (known) return known;
    const key = digestOf(passage);
    const vector = this.vectors.get(key);
    if (!vector) return undefined;
    this.vectors.delete(key);
    this.vectors.set(key, vector);
    this.used.set(passage, vector);
    return vector;
  }

  set(passage: string, vector: Float32Array): void {
    const key = digestOf(passage);
    this.used.set(passage, vector);
    this.vectors.set(key, vector);
    this.unsaved.set(key, vector);
  }

  /** Takes in what other processes have stored. */
  load(): void {
    const writtenAt = this.writtenAt();
    if (writtenAt !== this.readAt) this.read(this.path);
    this.readAt = writtenAt;
    for (const name of quietly(() => readdirSync(this.additionsFolder)) ?? []) {
      const path = join(this.additionsFolder, name);
      if (!this.additions.has(path)) this.additions.set(path, this.read(path));
    }
  }

  save(): void {
    this.load();
    const added = sumBy([...this.additions.values()], (count) => count) + this.unsaved.size;
    if (this.additions.size < MOST_ADDED.files && added < this.vectors.size * MOST_ADDED.share) {
      const path = join(this.additionsFolder, randomUUID());
      this.write(path, [...this.unsaved]);
      this.additions.set(path, this.unsaved.size);
    } else {
      this.merge();
    }
    this.unsaved.clear();
  }

  private merge(): void {
    this.largestUse = Math.max(this.largestUse, this.used.size);
    this.write(this.path, [...this.vectors].slice(-(this.largestUse + MOST_SPARE_VECTORS)));
    // On a full disk the additions are all that there is.
    if (this.writtenAt() === this.readAt) return;
    this.readAt = this.writtenAt();
    for (const path of this.additions.keys()) quietly(() => rmSync(path));
    this.additions.clear();
  }

  /** Returns how many vectors the file has. */
  private read(path: string): number {
    const file = readCacheFile(path, headerSchema);
    if (!file) return 0;
    const { keys, largestUse } = file.header;
    this.largestUse = Math.max(this.largestUse, largestUse);
    const { buffer, byteOffset, length } = file.numbers;
    const numbers = new Float32Array(buffer, byteOffset, length >> 2);
    // A view keeps the whole file in memory, which is a waste where part of it is here already.
    const cut = keys.some((key) => this.vectors.has(key)) ? 'slice' : 'subarray';
    const stored = keys.flatMap((key, at) =>
      this.vectors.has(key)
        ? []
        : [[key, numbers[cut](at * MODEL.dimensions, (at + 1) * MODEL.dimensions)] as const],
    );
    if (path === this.path) this.vectors = new Map([...stored, ...this.vectors]);
    else for (const [key, vector] of stored) this.vectors.set(key, vector);
    return keys.length;
  }

  private write(path: string, vectors: readonly (readonly [string, Float32Array])[]): void {
    const keys = vectors.map(([key]) => key);
    const header = { version: VERSION, model: MODEL.files.network.sha256, keys, largestUse: this.largestUse };
    const numbers = vectors.map(([, vector]) => vector);
    writeCacheFile(path, header, numbers);
  }

  private writtenAt(): number | undefined {
    return quietly(() => statSync(this.path).ctimeMs);
  }
}
