import { sumBy, uniq } from 'es-toolkit';
import { getOrCreate } from '../../base/collections';
import { endsBy, type OnProgress, type Progress } from '../../base/deadline';
import { MODEL, modelStamp } from './model';
import { type EmbedderFolders, EmbedderThread } from './thread';
import { VectorCache } from './vectorCache';

/** Each document is its passages. Keep a list's identity for as long as it is unchanged. */
type DocumentList = readonly (readonly string[])[];
export type Documents = Record<'entries' | 'tools', DocumentList>;

export interface MeaningOptions extends EmbedderFolders {
  cacheFolder: string;
}

/**
 * What to do about missing vectors: do without them; wait, and be told of the progress; or work them out in the
 * background, and wait until a time on the clock if they are few.
 */
export type Patience = 'cached-only' | OnProgress | number;

export interface Comparison {
  state: 'used' | 'not-installed' | 'warming-up' | 'failed';
  /** Of the request. */
  vector?: Float32Array;
  similarities?: Record<keyof Documents, Float32Array>;
}

/** In passages. */
type WatchedProgress = Progress & { listeners: OnProgress[] };

/** One installation of the model. A reinstall starts a new one, and so ends a failure. */
interface Run {
  stamp: string;
  thread?: EmbedderThread;
  isWarm: boolean;
  hasFailed: boolean;
}

/** Passages between saves, so that an interrupted first run is not lost. */
const SAVE_EVERY = 200;
/** As many as take about a second. */
const FEW_PASSAGES = 40;

/** Compares requests with documents by meaning. No method throws: without it, routing goes on by words. */
export class Meaning {
  private readonly cache: VectorCache;
  private readonly vectors = new WeakMap<DocumentList, Float32Array[][]>();
  private run?: Run;
  private readonly builds = new Map<DocumentList, { progress: WatchedProgress; ended: Promise<void> }>();
  private isClosed = false;

  constructor(private readonly options: MeaningOptions) {
    this.cache = new VectorCache(options.cacheFolder);
  }

  async compare(request: string, documents: Documents, patience: Patience = () => {}): Promise<Comparison> {
    const run = this.currentRun();
    if (!run) return { state: 'not-installed' };
    const isReady = (): boolean => this.vectors.has(documents.entries) && this.vectors.has(documents.tools);
    if (patience === 'cached-only') this.findMissing([documents.entries, documents.tools]);
    else if (!isReady() || !run.isWarm) {
      const preparing = this.prepare(documents, typeof patience === 'function' ? patience : undefined);
      const { done = 0, total = 0 } = this.progressOn(documents) ?? {};
      if (typeof patience === 'function') await preparing;
      else if (total - done <= FEW_PASSAGES) await endsBy(patience, preparing);
    }
    if (run.hasFailed) return { state: 'failed' };
    if (!isReady() || (patience !== 'cached-only' && !run.isWarm)) return { state: 'warming-up' };
    try {
      const vector = await this.embed(run, request, MODEL.requestTokens);
      const nearness = (list: DocumentList): Float32Array =>
        Float32Array.from(this.vectors.get(list)!, (passages) => similarityOf(vector, passages));
      return {
        state: 'used',
        vector,
        similarities: { entries: nearness(documents.entries), tools: nearness(documents.tools) },
      };
    } catch {
      run.hasFailed = true;
      return { state: 'failed' };
    }
  }

  /** Loads the model and works out the vectors that are missing. Lists take turns, so a long one holds up no other. */
  async prepare({ entries, tools }: Documents, onProgress?: OnProgress): Promise<void> {
    const run = this.currentRun();
    if (!run || run.hasFailed) return;
    const building = [entries, tools].map((list) => {
      if (
        run.isWarm &&
        (this.vectors.has(list) || (!this.builds.has(list) && this.findMissing([list]).length === 0))
      )
        return undefined;
      return getOrCreate(this.builds, list, () => {
        const progress = { done: 0, total: 0, listeners: [] };
        return { progress, ended: this.build(run, list, progress).finally(() => this.builds.delete(list)) };
      });
    });
    if (onProgress) for (const build of building) build?.progress.listeners.push(onProgress);
    await Promise.all(building.flatMap((build) => build?.ended ?? []));
  }

  /** Of these documents, or of all that are being worked on. Undefined where none are. */
  progressOn(documents?: Documents): Progress | undefined {
    const lists = documents ? [documents.entries, documents.tools] : [...this.builds.keys()];
    const all = lists.flatMap((list) => this.builds.get(list)?.progress ?? []);
    if (all.length === 0) return undefined;
    return { done: sumBy(all, ({ done }) => done), total: sumBy(all, ({ total }) => total) };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.run?.thread?.close();
    await Promise.all([...this.builds.values()].map(({ ended }) => ended));
  }

  private async build(run: Run, list: DocumentList, progress: WatchedProgress): Promise<void> {
    let unsaved = 0;
    try {
      const missing = this.findMissing([list]);
      progress.total = missing.length;
      if (!run.isWarm) await this.embed(run, '', MODEL.requestTokens);
      for (const passage of missing) {
        // Another list may have had the same passage.
        if (!this.cache.get(passage)) {
          this.cache.set(passage, await this.embed(run, passage, MODEL.passageTokens));
          if (++unsaved % SAVE_EVERY === 0) this.cache.save();
        }
        progress.done++;
        for (const listener of progress.listeners) listener(progress.done, progress.total);
      }
      this.findMissing([list]);
    } catch {
      run.hasFailed = true;
    }
    if (unsaved > 0) this.cache.save();
  }

  /** Takes what vectors the cache has, and returns the passages that have none. */
  private findMissing(wanted: readonly DocumentList[]): string[] {
    const lists = wanted.filter((list) => !this.vectors.has(list));
    if (lists.some((list) => list.some((passages) => passages.some((text) => !this.cache.get(text)))))
      this.cache.load();
    const missing: string[] = [];
    for (const list of lists) {
      const missingBefore = missing.length;
      const found = list.map((passages) =>
        passages.flatMap((text) => {
          const vector = this.cache.get(text);
          if (!vector) missing.push(text);
          return vector ? [vector] : [];
        }),
      );
      if (missing.length === missingBefore) this.vectors.set(list, found);
    }
    return uniq(missing);
  }

  private async embed(run: Run, text: string, mostTokens: number): Promise<Float32Array> {
    if (this.isClosed) throw new Error('The embedder is closed.');
    run.thread ??= new EmbedderThread(this.options);
    const vector = await run.thread.embed(text, mostTokens);
    run.isWarm = true;
    return vector;
  }

  private currentRun(): Run | undefined {
    const stamp = modelStamp(this.options.modelFolder);
    if (stamp !== this.run?.stamp) {
      void this.run?.thread?.close();
      this.run = stamp === undefined ? undefined : { stamp, isWarm: false, hasFailed: false };
    }
    return this.run;
  }
}

/** Halfway between the nearest passage and the mean of all, so that one stray sentence does not decide. */
function similarityOf(request: Float32Array, passages: readonly Float32Array[]): number {
  let [nearest, total] = [0, 0];
  for (const passage of passages) {
    // Four sums do not wait for one another, which halves the time of a large library's comparison.
    let a = 0,
      b = 0,
      c = 0,
      d = 0;
    for (let at = 0; at < MODEL.dimensions; at += 4) {
      a += request[at]! * passage[at]!;
      b += request[at + 1]! * passage[at + 1]!;
      c += request[at + 2]! * passage[at + 2]!;
      d += request[at + 3]! * passage[at + 3]!;
    }
    const cosine = a + b + c + d;
    nearest = Math.max(nearest, cosine);
    total += cosine;
  }
  return (nearest + total / (passages.length || 1)) / 2;
}
