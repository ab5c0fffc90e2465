import { type UserFolders, userFolders } from '../base/userFolders';
import type { Configs } from '../workspace/configChanges';
import { Gatherer } from '../workspace/gather';
import { Router } from '../workspace/router';
import { HOST_NAMES } from '../hosts/table';
import { Scanner } from '../library/scanner';
import type { Engines, Need } from '../workspace/open';
import { Catalog } from '../routing/catalog';
import { isModelInstalled } from '../language/encoder/install';
import { Meaning } from '../language/encoder/meaning';
import { isTyped, turnsIn } from '../state/history';
import { type Status, statusOf } from '../state/status';
import { SessionStore } from '../state/store';
import { countAllTokens } from '../language/tokens';
import { levelsOf, workspaceRootOf } from '../workspace/roots';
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
  rescan: () => Promise<Catalog>;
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

/** With the skills as the host of the latest turn has them, since that is what the user has just seen. */
export function withStatus<T>(
  options: CommonOptions,
  work: (status: Status, workspace: Workspace) => T | Promise<T>,
): Promise<T> {
  const { state, home } = userFolders();
  const store = new SessionStore(state, [workspaceRootOf(options.cwd, home)]);
  const host = turnsIn(store.records()).findLast(isTyped)?.host;
  const caller = host && HOST_NAMES.includes(host) ? { host } : undefined;
  return withWorkspace({ ...options, caller }, async (workspace) =>
    work(statusOf(await workspace.catalog(), store), workspace),
  );
}

export function configsOf({ roots, folders, rescan }: Workspace): Configs {
  return { roots, home: folders.home, refresh: rescan };
}

/** For a job that no resident does. */
export const OWN_ENGINES: Engines = { use: withCore };

async function withCore<T>(
  { roots, folders, caller, needsVectors }: Omit<Need, 'deadline'>,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const root = roots[0]!;
  let scanned: Promise<Catalog> | undefined;
  const rescan = (): Promise<Catalog> =>
    (scanned = new Scanner({ roots, trusted: true, folders, caller })
      .scan()
      .then((registry) => new Catalog(registry)));
  const catalog = (): Promise<Catalog> => scanned ?? rescan();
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
    return await work({ root, roots, folders, catalog, rescan, store, meaning, router });
  } finally {
    await meaning.close();
  }
}
