import { mkdirSync } from 'node:fs';
import { basename } from 'node:path';
import { watch } from 'chokidar';
import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import type { Core } from './core';

/** A turn writes several files. */
const SETTLE_MS = 50;

/** Fires when the status may have changed: by a scan, in this window, or in a hook or the command line. */
export class StatusWatcher implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange: vscode.Event<void> = this.changed.event;
  private readonly subscriptions: vscode.Disposable[];
  private timer?: NodeJS.Timeout;

  constructor(core: Pick<Core, 'store' | 'registry' | 'log' | 'onDidChangeSession'>) {
    const schedule = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.changed.fire(), SETTLE_MS);
    };
    const warn = (error: unknown): void => core.log.warn(`Watching the journal: ${messageOf(error)}`);
    this.subscriptions = [
      this.changed,
      core.registry.onDidChange(schedule),
      core.onDidChangeSession(schedule),
    ];
    try {
      mkdirSync(core.store.folder, { recursive: true, mode: 0o700 });
    } catch (error) {
      warn(error);
    }
    const watcher = watch(core.store.folder, {
      ignoreInitial: true,
      ignored: (path) => basename(path) === 'conversations',
      // Without this, the second of two quick writes to a file goes unreported.
      awaitWriteFinish: { stabilityThreshold: SETTLE_MS, pollInterval: SETTLE_MS / 2 },
    })
      .on('all', schedule)
      .on('error', warn);
    this.subscriptions.push({ dispose: () => watcher.close() });
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.subscriptions).dispose();
  }
}
