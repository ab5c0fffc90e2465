import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import { installModel, MODEL_BYTES } from '../language/encoder/install';
import { MODEL } from '../language/encoder/model';
import { passagesOfEntries } from '../workspace/gather';
import type { Core } from './core';

type Parts = Pick<Core, 'folders' | 'meaning' | 'registry'>;

export function registerInstallModel(parts: Parts): vscode.Disposable {
  return vscode.commands.registerCommand('contextRouter.installModel', async () => {
    try {
      await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Notification, title: 'Embedding model', cancellable: true },
        (progress, token) => install(parts, progress, token),
      );
    } catch (error) {
      void vscode.window.showErrorMessage(messageOf(error));
    }
  });
}

async function install(
  { folders, meaning, registry }: Parts,
  progress: vscode.Progress<{ message: string; increment: number }>,
  token: vscode.CancellationToken,
): Promise<void> {
  const download = new AbortController();
  token.onCancellationRequested(() => download.abort());
  const message = `fetching ${MODEL.repository} (${Math.round(MODEL_BYTES / 1e6)} MB)`;
  let reported = 0;
  const onProgress = (done: number, total: number): void => {
    progress.report({ message, increment: (100 * (done - reported)) / total });
    reported = done;
  };
  try {
    await installModel(folders.model, { onProgress, signal: download.signal });
  } catch (error) {
    if (token.isCancellationRequested) return;
    throw error;
  }
  void meaning.prepare({ entries: (await registry.catalog()).derive(passagesOfEntries), tools: [] });
  void vscode.window.showInformationMessage(
    'The embedding model is installed. Requests are matched by meaning once it has read your skills.',
  );
}
