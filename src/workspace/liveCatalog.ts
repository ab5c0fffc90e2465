import { setTimeout as pause } from 'node:timers/promises';
import { endsBy, type OnProgress, type Progress } from '../base/deadline';
import { Refusal } from '../base/errors';
import { isInside } from '../base/paths';
import { Freshness } from '../library/freshness';
import { Scanner, type ScanOptions } from '../library/scanner';
import type { Entry } from '../library/types';
import { Catalog } from '../routing/catalog';

/** A scan's pace says little before this. */
const PACE_KNOWN_MS = 3_000;
/** Scanning a larger library again takes longer than a prompt should wait. */
const MOST_ENTRIES_TO_WAIT_FOR = 3_000;
/** A scan keeps the thread busy, so it starts once the caller that does not wait for it has its answer. */
const ANSWERING_MS = 500;

/** The caller cannot wait for the scan. */
export class NotReady extends Refusal {}

interface Scanned {
  catalog: Catalog;
  freshness: Freshness;
  startedAt: number;
}

export interface ScanListener {
  onProgress?: OnProgress;
  onScanned?: (catalog: Catalog, freshness: Freshness) => void;
}

/** One workspace's catalog, scanned again whenever a caller finds that it is out of date. */
export class LiveCatalog {
  private readonly scanner: Scanner;
  private latest?: Scanned;
  private scanning?: { result: Promise<void>; startedAt: number; progress: Progress };

  constructor(
    options: ScanOptions,
    private readonly listener: ScanListener = {},
  ) {
    this.scanner = new Scanner(options);
  }

  get size(): number | undefined {
    return this.latest?.catalog.registry.entries.length;
  }

  get progress(): Progress | undefined {
    return this.scanning?.progress;
  }

  /**
   * With every change that was made before this call. Where a large library's entries or the files in play have
   * changed, a caller with a deadline gets the last catalog at once, less the entries in doubt.
   */
  async current(files: readonly string[] = [], deadline = Infinity): Promise<Catalog> {
    const askedAt = performance.now();
    for (;;) {
      const latest = this.latest;
      const isSuited = latest?.freshness.suits(files) ?? false;
      if (latest && isSuited && latest.startedAt >= askedAt) return latest.catalog;
      const changes = await latest?.freshness.changes();
      if (latest && isSuited && changes?.entries.length === 0 && changes.others.length === 0)
        return latest.catalog;
      if (latest !== this.latest) continue;

      const interim =
        latest && changes && deadline < Infinity && interimOf(latest.catalog, changes, isSuited);
      const { result } = (this.scanning ??= this.scan(files, interim ? ANSWERING_MS : 0));
      if (interim) return interim;
      if (!this.mayEndBy(deadline) || !(await endsBy(deadline, result)))
        throw new NotReady('Your skills are still being indexed, so none was looked for this time.');
      await result;
    }
  }

  /** The next scan parses every file. */
  forget(): void {
    this.close();
    this.latest = undefined;
    this.scanner.cache.clear();
  }

  close(): void {
    this.latest?.freshness.close();
  }

  private scan(files: readonly string[], delayMs: number): NonNullable<LiveCatalog['scanning']> {
    const startedAt = performance.now();
    const progress = { done: 0, total: 0 };
    const freshness = new Freshness(files);
    const onProgress = (done: number, total: number): void => {
      Object.assign(progress, { done, total });
      this.listener.onProgress?.(done, total);
    };
    const result = pause(delayMs)
      .then(() => this.scanner.scan(onProgress, freshness))
      .then((registry) => {
        this.close();
        this.latest = { catalog: new Catalog(registry), freshness, startedAt };
        this.listener.onScanned?.(this.latest.catalog, freshness);
      })
      .finally(() => (this.scanning = undefined));
    // Nobody may be waiting by then. The next caller scans again, and meets the same failure.
    result.catch(() => {});
    return { result, startedAt, progress };
  }

  /** While a large library is indexed, prompts should not each wait in vain. */
  private mayEndBy(deadline: number): boolean {
    if (!this.scanning) return true;
    const { done, total } = this.scanning.progress;
    const spent = performance.now() - this.scanning.startedAt;
    return spent < PACE_KNOWN_MS || (spent * (total - done)) / (done || 1) < deadline - Date.now();
  }
}

/** Undefined where settings have changed, since those may switch anything off. */
function interimOf(
  catalog: Catalog,
  changes: Record<'entries' | 'others', string[]>,
  suitsFiles: boolean,
): Catalog | undefined {
  const { entries, searched } = catalog.registry;
  const isAmongEntries = (path: string): boolean => searched.some((folder) => isInside(folder, path));
  if (entries.length <= MOST_ENTRIES_TO_WAIT_FOR || !changes.others.every(isAmongEntries)) return undefined;
  const edited = new Set(changes.entries);
  const isInDoubt = ({ path, paths }: Entry): boolean =>
    edited.has(path) || (!suitsFiles && paths.length > 0);
  if (!entries.some(isInDoubt)) return catalog;
  return catalog.with((entry) => (isInDoubt(entry) ? { ...entry, shadowedBy: entry.path } : entry));
}
