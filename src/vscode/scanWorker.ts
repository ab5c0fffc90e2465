import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import type { OnProgress } from '../base/deadline';
import { messageOf } from '../base/errors';
import { adviceOn } from '../features/doctor/advice';
import { HOST_RULES } from '../hosts/rules';
import { countAllTokens } from '../language/tokens';
import type { ScanOptions } from '../library/scanner';
import type { Diagnostic, Entry, Registry } from '../library/types';
import { RegistryWatcher } from '../library/watcher';
import type { Catalog } from '../routing/catalog';
import type { Conflict } from '../routing/loading/conflicts/between';
import { conflictMap } from '../routing/loading/conflicts/map';
import { LiveCatalog } from '../workspace/liveCatalog';

// Whatever grows with the number of entries runs in this thread, so that the extension host is never held up.

export interface Scan {
  registry: Registry;
  conflicts: Conflict[];
  advice: Diagnostic[];
}

export type WorkerEvent =
  | { event: 'changed' }
  | { event: 'progress'; done: number; total: number }
  | { event: 'trouble'; message: string };

const PROGRESS_STEP = 50;

const tell = (event: WorkerEvent): void => parentPort?.postMessage(event);

const onProgress: OnProgress = (done, total) =>
  done % PROGRESS_STEP === 0 && tell({ event: 'progress', done, total });

/** The sidebar shows every entry's tokens, and the extension host must not be the one to count them. */
function counted(entry: Entry): Entry {
  return { ...entry, size: { tokens: entry.size.tokens, coreTokens: entry.size.coreTokens } };
}

class ScanService {
  private current?: { key: string; live: LiveCatalog };
  private sent?: Catalog;
  private readonly watcher = new RegistryWatcher(
    () => tell({ event: 'changed' }),
    (error) => tell({ event: 'trouble', message: messageOf(error) }),
  );

  /** Undefined where nothing differs from the last scan. */
  async scan(options: Omit<ScanOptions, 'hostRules'>, afresh: boolean): Promise<Scan | undefined> {
    const key = JSON.stringify(options);
    if (this.current?.key !== key)
      this.current = { key, live: new LiveCatalog({ ...options, hostRules: HOST_RULES }, { onProgress }) };
    if (afresh) this.current.live.forget();
    const catalog = await this.current.live.current();
    await this.watcher.follow(catalog.registry);
    if (catalog === this.sent) return undefined;
    this.sent = catalog;
    const { registry } = catalog;
    return {
      registry: {
        ...registry,
        entries: registry.entries.map(counted),
        switchedOff: registry.switchedOff.map(counted),
      },
      conflicts: conflictMap(catalog),
      advice: adviceOn(catalog),
    };
  }

  countTokens(texts: readonly string[]): Promise<number[]> {
    return countAllTokens(texts);
  }
}

export type { ScanService };

if (parentPort) expose(new ScanService(), nodeEndpoint(parentPort));
