import { dirname } from 'node:path';
import { lazy } from '../base/collections';
import { realPathOf } from '../base/paths';
import { type UserFolders, userFolders } from '../base/userFolders';
import { Gatherer } from '../engine/gather';
import { Router } from '../engine/router';
import type { Caller } from '../registry/hostRules/rules';
import { Scanner } from '../registry/scanner';
import { Catalog } from '../routing/catalog';
import { isModelInstalled } from '../semantic/install';
import { Meaning } from '../semantic/meaning';
import { SessionStore } from '../session/store';
import { countAllTokens } from '../text/tokens';
import { levelsOf, workspaceRootOf } from './root';
import { progressOf } from './terminal';

export interface CommonOptions {
  cwd?: string;
  json?: boolean;
}

export interface Workspace {
  root: string;
  /** The root, then the projects around it in its repository. */
  roots: string[];
  caller?: Caller;
  folders: UserFolders;
  /** Scans once. */
  catalog: () => Promise<Catalog>;
  store: SessionStore;
  meaning: Meaning;
  router: Router;
}

/** The folder of `cli.js`, which holds the embedding runtime too. */
export function runtimeFolder(): string {
  return dirname(realPathOf(process.argv[1] ?? '') ?? '');
}

/** Builds the core for one command, and stops its worker afterwards. */
export async function withWorkspace<T>(
  { cwd, caller, patience = 'wait' }: { cwd?: string; caller?: Caller; patience?: 'wait' | 'cached-only' },
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const folders = userFolders();
  const root = workspaceRootOf(cwd, folders.home);
  const roots = levelsOf(root, folders.home);
  const catalog = lazy(
    async () => new Catalog(await new Scanner({ roots, trusted: true, folders, caller }).scan()),
  );
  const store = new SessionStore(folders.state, [root]);
  // By default V8 starts to optimise the model's runtime on the first request, and a process cannot exit until
  // that is done, seconds later. With this budget only a long job reaches that point.
  if (isModelInstalled(folders.model))
    (await import('node:v8')).setFlagsFromString('--wasm-tiering-budget=500000000');
  const meaning = new Meaning({
    modelFolder: folders.model,
    cacheFolder: folders.cache,
    runtimeFolder: runtimeFolder(),
    patience,
    onProgress: progressOf('Working out what each entry means'),
  });
  const router = new Router(catalog, new Gatherer(meaning, countAllTokens), store);
  try {
    return await work({ root, roots, caller, folders, catalog, store, meaning, router });
  } finally {
    await meaning.close();
  }
}
