import type { Stats } from 'node:fs';
import { basename, dirname, normalize } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { uniq } from 'es-toolkit';
import { nearestExisting, outermost, selfAndAncestors, withLinksResolved } from '../base/paths';
import { SKIPPED_FOLDERS } from './discovery/walk';
import { dependencyReaderFor } from './manifests';
import type { Registry } from './types';

/** A branch switch changes many files at once; they are gathered into one scan. */
const SETTLE_MS = 150;

type Targets = Pick<Registry, 'searched' | 'consulted'>;

/** Wakes the editor when something near what a scan read changes. `Freshness` then tells whether that counts. */
export class RegistryWatcher {
  private watcher?: FSWatcher;
  private signature = '';
  private timer?: NodeJS.Timeout;
  private closed = false;

  constructor(
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** To be called after each scan, since any change can bring new paths to watch. */
  async follow({ searched, consulted }: Targets): Promise<void> {
    const paths = uniq([...searched, ...consulted].flatMap((path) => [path, withLinksResolved(path)]));
    // A path that does not exist yet is awaited from its nearest folder that does.
    const starts = outermost(paths.map((path) => nearestExisting(dirname(path))));
    const signature = JSON.stringify([paths, starts]);
    if (signature === this.signature) return;
    this.signature = signature;
    await this.watcher?.close();
    if (this.closed || signature !== this.signature) return;
    const isRelevant = relevanceTo(paths);
    this.watcher = watch(starts, {
      // On macOS and Windows the default is one recursive watch of each start, which is often the home folder.
      backend: 'native',
      ignoreInitial: true,
      ignorePermissionErrors: true,
      followSymlinks: false,
      ignored: (path, stats) => !isRelevant(normalize(path), stats),
    })
      .on('all', () => this.schedule())
      // Whatever changed between the scan and now went unseen.
      .on('ready', () => this.schedule())
      .on('error', this.onError);
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.watcher?.close();
    clearTimeout(this.timer);
  }

  private schedule(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.onChange, SETTLE_MS);
  }
}

/** Only the targets, the folders on the way to them and their own children count, so nothing is crawled. */
export function relevanceTo(paths: readonly string[]): (path: string, stats?: Stats) => boolean {
  const targets = new Set(paths);
  const onTheWay = new Set(paths.flatMap(selfAndAncestors));
  return (path, stats) => {
    if (onTheWay.has(path) || (onTheWay.has(dirname(path)) && dependencyReaderFor(basename(path))))
      return true;
    if (SKIPPED_FOLDERS.has(basename(path)) || (stats?.isFile() && !/\.(md|toml)$/i.test(path))) return false;
    return targets.has(dirname(path));
  };
}
