import { existsSync } from 'node:fs';
import { sumBy } from 'es-toolkit';
import { getOrCreate } from '../base/collections';
import type { OnProgress, Progress } from '../base/deadline';
import { realPathOf } from '../base/paths';
import type { UserFolders } from '../base/userFolders';
import { Meaning } from '../language/encoder/meaning';
import { countAllTokens } from '../language/tokens';
import type { Freshness } from '../library/freshness';
import type { Caller, HostRules } from '../library/hostRules/rules';
import type { Catalog } from '../routing/catalog';
import { SessionStore } from '../state/store';
import { passagesOfEntries } from './gather';
import { LiveCatalog } from './liveCatalog';
import { openWorkspace, type Workspace } from './open';

const UNUSED_MS = 15 * 60 * 1000;
/** Past either, the workspaces that were used least recently go. They come back from the cache. */
const MOST_HELD = { workspaces: 12, entries: 25_000 };
/** What a job keeps of its time for the decision itself. */
const DECIDING_MS = 500;

export interface PoolOptions {
  hostRules: readonly HostRules[];
  /** Holds the embedding runtime. */
  runtimeFolder: string;
  /** Whether the process lives on, so that watching and preparing in the background pay. */
  isResident: boolean;
}

export interface WorkspaceRequest {
  /** The workspace's root, then the projects around it. */
  roots: string[];
  folders: UserFolders;
  caller?: Caller;
  /** By the clock. Without one, it waits for the index and the vectors. */
  deadline?: number;
  /** Of the vectors that it waits for. */
  onProgress?: OnProgress;
  /** For a caller that has read it already. */
  store?: SessionStore;
}

/** Its catalog stands for the files as they were when that was first asked for. */
export interface PooledWorkspace extends Workspace {
  roots: string[];
}

export interface WorkspaceStatus {
  root: string;
  host?: string;
  usedAt: number;
  entries?: number;
  preparing?: Progress & { what: 'index' | 'vectors' };
}

interface Held extends Pick<WorkspaceStatus, 'root' | 'host' | 'usedAt'> {
  catalog: LiveCatalog;
  meaning: Meaning;
  jobs: number;
}

/** A catalog for each workspace, host and set of user folders, and a model for each model folder. */
export class WorkspacePool {
  private readonly held = new Map<string, Held>();
  private readonly meanings = new Map<string, Meaning>();

  constructor(private readonly options: PoolOptions) {}

  async use<T>(request: WorkspaceRequest, work: (workspace: PooledWorkspace) => T | Promise<T>): Promise<T> {
    const { roots, folders, caller, deadline = Infinity } = request;
    // Pins, conversations and preferences are read for each job, since other processes change them.
    const store = request.store ?? new SessionStore(folders.state, roots);
    const held = this.heldFor(request);
    const until = deadline - DECIDING_MS;
    let scanned: Promise<Catalog> | undefined;
    const rescan = (): Promise<Catalog> => (scanned = held.catalog.current(caller?.files, until));
    const parts = { folders, store, meaning: held.meaning, rescan, catalog: () => scanned ?? rescan() };
    const briefly = this.options.isResident ? until : 'cached-only';
    const patience = until === Infinity ? (request.onProgress ?? ((): void => {})) : briefly;
    held.jobs++;
    try {
      return await work({ ...openWorkspace(parts, patience, countAllTokens), roots });
    } finally {
      held.jobs--;
      held.usedAt = Date.now();
    }
  }

  dropUnused(now = Date.now()): void {
    const latestFirst = [...this.held].sort(([, a], [, b]) => b.usedAt - a.usedAt);
    latestFirst.forEach(([key, { root, catalog, usedAt, jobs }], at) => {
      const entries = sumBy(latestFirst.slice(0, at + 1), ([, each]) => each.catalog.size ?? 0);
      const isCrowdedOut = at >= MOST_HELD.workspaces || (at > 0 && entries > MOST_HELD.entries);
      const isUnused = now - usedAt > UNUSED_MS || !existsSync(root);
      if (jobs > 0 || catalog.progress || !(isCrowdedOut || isUnused)) return;
      catalog.close();
      this.held.delete(key);
    });
    for (const [folder, meaning] of this.meanings) {
      if (meaning.progressOn() || latestFirst.some(([, held]) => held.meaning === meaning)) continue;
      void meaning.close();
      this.meanings.delete(folder);
    }
  }

  status(): WorkspaceStatus[] {
    return [...this.held.values()].map(({ root, host, usedAt, catalog, meaning }) => {
      const [index, vectors] = [catalog.progress, meaning.progressOn()];
      const preparing: WorkspaceStatus['preparing'] = index
        ? { what: 'index', ...index }
        : vectors && { what: 'vectors', ...vectors };
      return { root, host, usedAt, entries: catalog.size, preparing };
    });
  }

  async close(): Promise<void> {
    for (const { catalog } of this.held.values()) catalog.close();
    await Promise.all([...this.meanings.values()].map((meaning) => meaning.close()));
  }

  private heldFor({ roots, folders, caller }: WorkspaceRequest): Held {
    const { hostRules, runtimeFolder, isResident } = this.options;
    const { home, cache, data, model } = folders;
    const hosts = hostRules.map((rules) => rules.foldersOf(folders));
    const places = [roots.map(realPathOf), home, cache, data, model, hosts];
    const key = JSON.stringify([places, caller?.host, caller?.agent, !caller?.files]);
    return getOrCreate(this.held, key, () => {
      const own = { modelFolder: model, cacheFolder: cache, runtimeFolder };
      const meaning = getOrCreate(this.meanings, model, () => new Meaning(own));
      const onScanned = (scanned: Catalog, freshness: Freshness): void => {
        void freshness.watch();
        void meaning.prepare({ entries: scanned.derive(passagesOfEntries), tools: [] });
      };
      const scanning = { roots, trusted: true, folders, hostRules, caller };
      const catalog = new LiveCatalog(scanning, isResident ? { onScanned } : {});
      return { root: roots[0]!, host: caller?.host, catalog, meaning, usedAt: Date.now(), jobs: 0 };
    });
  }
}
