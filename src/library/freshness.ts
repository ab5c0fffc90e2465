import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises';
import { quietly } from '../base/errors';
import { FolderWatch } from './folderWatch';
import type { ScanObserver } from './scanLog';

/** File times advance in steps, so a change this soon after the last may leave them as they were. */
const TICK_MS = { fine: 20, wholeSeconds: 2_000 };
/** Up to this many entries, looking at every file takes about a millisecond. */
const MOST_UNWATCHED = 100;
/** A watch misses a write through a hard link, or a link changed further up. So watched files too are looked at. */
const TRUSTED_MS = 30_000;
/** That is done once the answer is out, and in pieces. */
const LEISURE = { afterMs: 200, stampsPerTurn: 125 };

/** Undefined where it cannot vouch for the file. */
type Stamp = string | undefined;

interface FilePart {
  path: string;
  stamp: Stamp;
  isSame: () => boolean;
}

/** What a scan would now find changed. It answers for the present, by the times of whatever the scan looked at. */
export class Freshness implements ScanObserver {
  private readonly startedAt = Date.now();
  private readonly stamps = new Map<string, Stamp>();
  private readonly entries: { path: string; realPath: string; stamp: Stamp }[] = [];
  private readonly extracts: FilePart[] = [];
  private readonly conditions: ((files: readonly string[]) => boolean)[] = [];
  private folderWatch?: FolderWatch;
  private isClosed = false;
  private checkedAt = Date.now();

  /** `files` are those in play for the scan. */
  constructor(readonly files: readonly string[]) {}

  sawPath(path: string): void {
    if (!this.stamps.has(path)) this.stamps.set(path, stampOf(path, this.startedAt));
  }

  sawEntry(path: string, realPath: string): void {
    this.entries.push({ path, realPath, stamp: entryStampOf(path, this.startedAt) });
  }

  sawExtract(path: string, isSame: () => boolean): void {
    this.extracts.push({ path, stamp: stampOf(path, this.startedAt), isSame });
  }

  reliedOn(condition: (files: readonly string[]) => boolean): void {
    this.conditions.push(condition);
  }

  /** To be called once the scan is over. Until the watch stands, `changes` looks at every file. */
  async watch(): Promise<void> {
    const folders = new Set(this.entries.flatMap(({ path, realPath }) => [dirname(path), dirname(realPath)]));
    if (folders.size <= MOST_UNWATCHED) return;
    await pause(LEISURE.afterMs);
    const watch = this.isClosed ? undefined : FolderWatch.over(folders);
    if (!watch) return;
    // What happened before the watch began went unheard.
    await this.checkAtLeisure(watch);
    if (this.isClosed) watch.close();
    else this.folderWatch = watch;
  }

  /** Whether these files in play make no difference. */
  suits(files: readonly string[]): boolean {
    return this.conditions.every((condition) => condition(files));
  }

  /** The real paths of the entries that were edited or removed, and any other paths that have changed. */
  async changes(): Promise<Record<'entries' | 'others', string[]>> {
    const others = [
      ...[...this.stamps].filter(([path, stamp]) => stamp !== stampOf(path)).map(([path]) => path),
      ...this.extracts.filter((extract) => !isSameExtract(extract)).map(({ path }) => path),
    ];
    const watch = this.folderWatch;
    if (watch) {
      // Events that came with the request are heard first.
      await nextTurn();
      if (Date.now() - this.checkedAt > TRUSTED_MS) void this.checkAtLeisure(watch);
      if (!watch.hasHeard) return { entries: [], others };
    }
    const edited = this.entries.filter(({ path, stamp }) => stamp !== entryStampOf(path));
    if (watch) watch.hasHeard = edited.length > 0;
    return { entries: edited.map(({ realPath }) => realPath), others };
  }

  close(): void {
    this.isClosed = true;
    this.folderWatch?.close();
    this.folderWatch = undefined;
  }

  private async checkAtLeisure(watch: FolderWatch): Promise<void> {
    this.checkedAt = Infinity;
    await pause(LEISURE.afterMs);
    let count = 0;
    for (const { path, stamp } of this.entries) {
      if (stamp !== entryStampOf(path)) watch.hasHeard = true;
      if (++count % LEISURE.stampsPerTurn === 0) await nextTurn();
    }
    this.checkedAt = Date.now();
  }
}

function isSameExtract(extract: FilePart): boolean {
  const stamp = stampOf(extract.path, Date.now());
  if (stamp !== undefined && stamp === extract.stamp) return true;
  if (!extract.isSame()) return false;
  extract.stamp = stamp;
  return true;
}

/** Of its folder too, where a file may appear that bears on it. */
function entryStampOf(path: string, readAt?: number): Stamp {
  const stamps = [stampOf(path, readAt), stampOf(dirname(path), readAt)];
  return stamps.includes(undefined) ? undefined : stamps.join();
}

/** Any write, rename or change of mode moves the change time, and a link that leads elsewhere has another inode. */
function stampOf(path: string, readAt = Infinity): Stamp {
  const stats = quietly(() => statSync(path, { throwIfNoEntry: false }));
  if (!stats) return '';
  const { ctimeMs, ino, size } = stats;
  const tick = ctimeMs % 1_000 === 0 ? TICK_MS.wholeSeconds : TICK_MS.fine;
  return ctimeMs > readAt - tick ? undefined : [ctimeMs, ino, size].join();
}
