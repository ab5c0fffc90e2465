import { Worker } from 'node:worker_threads';
import { type Remote, wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import type { UserFolders } from '../base/userFolders';
import { figure } from '../base/wording';
import { adviceOn } from '../features/doctor/advice';
import { scanSummary } from '../features/doctor/report';
import { Catalog } from '../routing/catalog';
import { conflictMap } from '../routing/loading/conflicts/map';
import { LOCATION_SETTINGS, scanOptionsOf } from './hostSources';
import type { ScanService, WorkerEvent } from './scanWorker';

/** A scan that ends sooner than this shows no progress, so that saving a skill makes nothing flicker. */
const QUIET_MS = 500;
const STOPPED = 'The scanner has stopped. Reload the window.';

/** Keeps the catalog current. The work itself is done in a worker thread. */
export class RegistryService implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Catalog>();
  readonly onDidChange: vscode.Event<Catalog> = this.changed.event;
  private readonly worker: Worker;
  private readonly remote: Remote<ScanService>;
  private readonly subscriptions: vscode.Disposable[];
  private current?: Catalog;
  private latest: Promise<Catalog>;
  private progress?: vscode.Progress<{ message: string }>;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly folders: UserFolders,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.worker = new Worker(context.asAbsolutePath('dist/scanner.cjs'), { execArgv: [] });
    this.worker.on('message', (message: WorkerEvent) => this.hear(message));
    this.remote = wrap<ScanService>(nodeEndpoint(this.worker));
    this.worker.on('error', (error) => log.error(error)).setMaxListeners(0);
    const rescan = (): void => void this.enqueue(false);
    this.subscriptions = [
      vscode.workspace.onDidChangeWorkspaceFolders(rescan),
      vscode.workspace.onDidGrantWorkspaceTrust(rescan),
      vscode.extensions.onDidChange(rescan),
      vscode.workspace.onDidChangeConfiguration(
        (event) => LOCATION_SETTINGS.some((setting) => event.affectsConfiguration(setting)) && rescan(),
      ),
    ];
    this.latest = this.enqueue(false);
  }

  /** Waits for any scan that is under way. */
  catalog(): Promise<Catalog> {
    return this.latest;
  }

  /** For after the router's own change to a file, which the watcher would report a moment later. */
  refresh(): Promise<Catalog> {
    return this.enqueue(false);
  }

  /** Reads every file again. */
  rebuild(): Promise<Catalog> {
    return this.enqueue(true);
  }

  async countTokens(texts: readonly string[]): Promise<number[]> {
    return texts.length === 0 ? [] : this.alive(this.remote.countTokens(texts));
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions, this.changed).dispose();
    void this.worker.terminate();
  }

  private enqueue(afresh: boolean): Promise<Catalog> {
    this.latest = Promise.allSettled([this.latest]).then(() => this.scan(afresh));
    this.latest.catch((error: unknown) => this.log.error(`The scan failed: ${messageOf(error)}`));
    return this.latest;
  }

  private async scan(afresh: boolean): Promise<Catalog> {
    const scanning = this.alive(this.remote.scan(scanOptionsOf(this.context, this.folders), afresh));
    const timer = setTimeout(() => this.showProgress(scanning), QUIET_MS);
    const scan = await scanning.finally(() => clearTimeout(timer));
    if (scan) {
      this.current = new Catalog(scan.registry);
      this.current.remember(conflictMap, scan.conflicts);
      this.current.remember(adviceOn, scan.advice);
      this.log.info(scanSummary(this.current));
      this.changed.fire(this.current);
    }
    if (!this.current) throw new Error('The first scan returned nothing.');
    return this.current;
  }

  private showProgress(scanning: Promise<unknown>): void {
    const where = { location: vscode.ProgressLocation.Window, title: 'Indexing skills' };
    void vscode.window.withProgress(where, async (progress) => {
      this.progress = progress;
      await Promise.allSettled([scanning]);
      this.progress = undefined;
    });
  }

  private hear(message: WorkerEvent): void {
    if (message.event === 'changed') void this.enqueue(false);
    if (message.event === 'trouble') this.log.warn(`Watching for changes: ${message.message}`);
    if (message.event === 'progress')
      this.progress?.report({ message: `${figure(message.done)} of ${figure(message.total)}` });
  }

  /** A call to a worker that has died would otherwise wait for ever. */
  private alive<T>(call: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.worker.threadId < 0) return reject(new Error(STOPPED));
      const onExit = (): void => reject(new Error(STOPPED));
      this.worker.once('exit', onExit);
      void call.then(resolve, reject).finally(() => this.worker.off('exit', onExit));
    });
  }
}
