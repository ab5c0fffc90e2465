import { Freshness } from '../library/freshness';
import { type ScanOptions, Scanner } from '../library/scanner';
import { Catalog } from '../routing/catalog';
import { endsBy, NotReady } from './open';

/** A scan's pace says little before this. */
const PACE_KNOWN_MS = 3_000;

export interface Progress {
  done: number;
  total: number;
}

interface Scanned {
  catalog: Catalog;
  freshness: Freshness;
  startedAt: number;
}

/** One workspace's catalog, scanned again whenever a job finds that it is out of date. */
export class LiveCatalog {
  private readonly scanner: Scanner;
  private latest?: Scanned;
  private scanning?: { result: Promise<void>; startedAt: number; progress: Progress };

  constructor(
    options: ScanOptions,
    private readonly onScanned: (catalog: Catalog) => void,
  ) {
    this.scanner = new Scanner(options);
  }

  get size(): number | undefined {
    return this.latest?.catalog.registry.entries.length;
  }

  get progress(): Progress | undefined {
    return this.scanning?.progress;
  }

  /** With every change that was made before this call. A scan that outlasts the deadline goes on. */
  async current(files: readonly string[], deadline: number): Promise<Catalog> {
    const askedAt = performance.now();
    for (;;) {
      const { latest } = this;
      if (latest?.freshness.suits(files) && (latest.startedAt >= askedAt || (await latest.freshness.holds())))
        return latest.catalog;
      if (latest !== this.latest) continue;
      const { result } = (this.scanning ??= this.scan(files));
      if (!this.mayEndBy(deadline) || !(await endsBy(deadline, result)))
        throw new NotReady('Your skills are still being indexed, so none was looked for this time.');
      await result;
    }
  }

  close(): void {
    this.latest?.freshness.close();
  }

  private scan(files: readonly string[]): NonNullable<LiveCatalog['scanning']> {
    const startedAt = performance.now();
    const progress = { done: 0, total: 0 };
    // What is out of date need not be held beside its successor.
    this.close();
    this.latest = undefined;
    const freshness = new Freshness(files);
    const result = this.scanner
      .scan((done, total) => Object.assign(progress, { done, total }), freshness)
      .then((registry) => {
        void freshness.watch();
        this.latest = { catalog: new Catalog(registry), freshness, startedAt };
        this.onScanned(this.latest.catalog);
      })
      .finally(() => (this.scanning = undefined));
    // Nobody may be waiting by then. The next job scans again, and meets the same failure.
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
