import { existsSync } from 'node:fs';
import { once, sumBy } from 'es-toolkit';
import { getOrCreate } from '../base/collections';
import { realPathOf } from '../base/paths';
import { Gatherer } from './gather';
import { Router } from './router';
import { SessionStore } from '../state/store';
import { countAllTokens } from '../language/tokens';
import type { Engine, Engines, Need } from './open';
import { LiveCatalog } from './liveCatalog';
import type { ResidentStatus } from '../resident/protocol';
import { WarmMeaning } from '../resident/warmMeaning';

const UNUSED_MS = 15 * 60 * 1000;
/** Past either, the workspaces that were used least recently go. They come back from the cache. */
const MOST_HELD = { workspaces: 12, entries: 25_000 };
/** What a job keeps of its time for the decision itself. */
const DECIDING_MS = 500;

interface WarmWorkspace {
  root: string;
  host?: string;
  catalog: LiveCatalog;
  meaning: WarmMeaning;
  usedAt: number;
  jobs: number;
}

/** A catalog for each workspace, host and set of user folders, and a model for each model folder. */
export class EnginePool implements Engines {
  private readonly held = new Map<string, WarmWorkspace>();
  private readonly meanings = new Map<string, WarmMeaning>();

  constructor(private readonly runtime: string) {}

  async use<T>(need: Need, work: (engine: Engine) => Promise<T>): Promise<T> {
    const held = this.heldFor(need);
    const until = need.deadline - DECIDING_MS;
    const catalog = once(() => held.catalog.current(need.caller?.files ?? [], until));
    const gatherer = new Gatherer(held.meaning.until(until, need.needsVectors), countAllTokens);
    // Pins, conversations and preferences are read for each job, since other processes change them.
    const store = new SessionStore(need.folders.state, need.roots);
    held.jobs++;
    try {
      return await work({ catalog, router: new Router(catalog, gatherer, store) });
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
      if (meaning.progress || latestFirst.some(([, held]) => held.meaning === meaning)) continue;
      void meaning.close();
      this.meanings.delete(folder);
    }
  }

  status(): ResidentStatus['workspaces'] {
    return [...this.held.values()].map(({ root, host, usedAt, catalog, meaning }) => ({
      root,
      host,
      usedAt,
      entries: catalog.size,
      preparing:
        (catalog.progress && { what: 'index', ...catalog.progress }) ??
        (meaning.progress && { what: 'vectors', ...meaning.progress }),
    }));
  }

  async close(): Promise<void> {
    for (const { catalog } of this.held.values()) catalog.close();
    await Promise.all([...this.meanings.values()].map((meaning) => meaning.close()));
  }

  private heldFor({ roots, folders, caller }: Need): WarmWorkspace {
    const host = caller?.host;
    return getOrCreate(
      this.held,
      JSON.stringify([roots.map(realPathOf), folders, host, caller?.agent, !caller?.files]),
      () => {
        const meaning = getOrCreate(
          this.meanings,
          folders.model,
          () => new WarmMeaning(folders, this.runtime),
        );
        const catalog = new LiveCatalog({ roots, trusted: true, folders, caller }, (made) =>
          meaning.prepareFor(made),
        );
        return { root: roots[0]!, host, catalog, meaning, usedAt: Date.now(), jobs: 0 };
      },
    );
  }
}
