import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { parentPort } from 'node:worker_threads';
import { crc32 } from 'node:zlib';
import { messageOf } from '../base/errors';
import { digestOf } from '../base/paths';
import { adviceOn } from '../features/doctor/advice';
import { type ScanOptions, Scanner } from '../library/scanner';
import type { Diagnostic, Registry } from '../library/types';
import { RegistryWatcher } from '../library/watcher';
import { Catalog } from '../routing/catalog';
import type { Conflict } from '../routing/loading/conflicts/between';
import { conflictMap } from '../routing/loading/conflicts/map';
import { countAllTokens } from '../language/tokens';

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

class ScanService {
  private current?: { key: string; scanner: Scanner };
  private signature?: string;
  private readonly watcher = new RegistryWatcher(
    () => tell({ event: 'changed' }),
    (error) => tell({ event: 'trouble', message: messageOf(error) }),
  );

  /** Undefined where nothing differs from the last scan. */
  async scan(options: ScanOptions, afresh: boolean): Promise<Scan | undefined> {
    const key = JSON.stringify(options);
    if (this.current?.key !== key) this.current = { key, scanner: new Scanner(options) };
    if (afresh) this.current.scanner.forget();
    const registry = await this.current.scanner.scan((done, total) => {
      if (done % PROGRESS_STEP === 0) tell({ event: 'progress', done, total });
    });
    await this.watcher.follow(registry);
    const signature = digestOf(JSON.stringify({ ...registry, index: crc32(registry.index.postings) }));
    if (signature === this.signature) return undefined;
    this.signature = signature;
    const catalog = new Catalog(registry);
    return { registry, conflicts: conflictMap(catalog), advice: adviceOn(catalog) };
  }

  countTokens(texts: readonly string[]): Promise<number[]> {
    return countAllTokens(texts);
  }
}

export type { ScanService };

if (parentPort) expose(new ScanService(), nodeEndpoint(parentPort));
