import { once } from 'es-toolkit';
import { type UserFolders, userFolders } from '../base/userFolders';
import { Gatherer } from '../engine/gather';
import { Router } from '../engine/router';
import { Scanner } from '../registry/scanner';
import type { Engines, Need } from '../resident/engine';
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
  folders: UserFolders;
  /** Scans once. */
  catalog: () => Promise<Catalog>;
  store: SessionStore;
  meaning: Meaning;
  router: Router;
}

/** The folder of `cli.js`, which holds the embedding runtime too. */
export function runtimeFolder(): string {
  return __dirname;
}

/** Builds the core for one command, and stops its worker afterwards. */
export function withWorkspace<T>(
  { cwd, caller }: CommonOptions & Pick<Need, 'caller'>,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const folders = userFolders();
  const roots = levelsOf(workspaceRootOf(cwd, folders.home), folders.home);
  return withCore({ roots, folders, caller, needsVectors: true }, work);
}

/** For a job that no resident does. */
export const OWN_ENGINES: Engines = { use: withCore };

async function withCore<T>(
  { roots, folders, caller, needsVectors }: Omit<Need, 'deadline'>,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const root = roots[0]!;
  const catalog = once(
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
    patience: needsVectors ? 'wait' : 'cached-only',
    onProgress: progressOf('Working out what each entry means'),
  });
  const router = new Router(catalog, new Gatherer(meaning, countAllTokens), store);
  try {
    return await work({ root, roots, folders, catalog, store, meaning, router });
  } finally {
    await meaning.close();
  }
}
