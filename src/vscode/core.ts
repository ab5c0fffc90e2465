import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import { resolveTyped } from '../base/paths';
import { userFolders } from '../base/userFolders';
import { Meaning } from '../language/encoder/meaning';
import type { Toolbox } from '../routing/toolbox';
import { type Status, statusOf } from '../state/status';
import { SessionStore } from '../state/store';
import { passagesOfEntries } from '../workspace/gather';
import { openWorkspace, type Workspace } from '../workspace/open';
import { workspaceRoots } from './hostSources';
import { liveTools } from './liveTools';
import { RegistryService } from './registryService';

const NO_CONVERSATION = '';

/** The router as the editor runs it. Each feature takes only the parts that it needs. */
export interface Core extends Workspace {
  log: vscode.LogOutputChannel;
  registry: RegistryService;
  /** With no conversation named, that of the latest turn. */
  status: (conversation?: string, window?: number) => Promise<Status>;
  toolbox: () => Promise<Toolbox>;
  /** Fires when this window changes the session. */
  onDidChangeSession: vscode.Event<void>;
}

export function createCore(context: vscode.ExtensionContext): Core {
  const settings = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration('contextRouter');
  const startedAt = Date.now();
  const usual = userFolders();
  const modelFolder = settings().get('modelFolder', '');
  const folders = modelFolder
    ? { ...usual, model: resolveTyped(modelFolder, usual.home, usual.home) }
    : usual;
  const log = vscode.window.createOutputChannel('Context Router', { log: true });
  const sessionChanged = new vscode.EventEmitter<void>();
  const registry = new RegistryService(context, folders, log);
  // The editor restarts its extensions when the first folder changes, so the store never has to move.
  const store = new SessionStore(folders.state, workspaceRoots(), () => sessionChanged.fire());
  const meaning = new Meaning({
    modelFolder: folders.model,
    cacheFolder: folders.cache,
    runtimeFolder: resolve(context.extensionPath, 'dist'),
  });
  const parts = {
    folders,
    store,
    meaning,
    catalog: () => registry.catalog(),
    rescan: () => registry.refresh(),
  };
  // A chat never waits for vectors.
  const workspace = openWorkspace(parts, 0, (texts) => registry.countTokens(texts));

  const sharePrivacySetting = (): void => {
    try {
      store.setStoresRequests(settings().get('journal.storeRequests', true));
    } catch (error) {
      log.error(`The journal’s setting could not be stored: ${messageOf(error)}`);
    }
  };
  sharePrivacySetting();
  context.subscriptions.push(
    log,
    sessionChanged,
    registry,
    { dispose: () => meaning.close() },
    registry.onDidChange((catalog) =>
      meaning.prepare({ entries: catalog.derive(passagesOfEntries), tools: [] }),
    ),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('contextRouter.journal') && sharePrivacySetting(),
    ),
  );
  return {
    ...workspace,
    log,
    registry,
    status: async (conversation, window) => {
      const status = statusOf(await registry.catalog(), store, conversation, window);
      // The editor does not say which chat is open, and one from before a restart may well not be.
      const isOldChat =
        conversation === undefined && status.lastTurn?.host === 'chat' && status.lastTurn.at < startedAt;
      return isOldChat ? statusOf(status.catalog, store, NO_CONVERSATION) : status;
    },
    toolbox: () => workspace.gatherer.toolboxOf(liveTools()),
    onDidChangeSession: sessionChanged.event,
  };
}
