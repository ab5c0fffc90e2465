import { getOrCreate } from '../../src/base/collections';
import type { LabelledPrompt } from '../../src/features/eval/evaluation';
import type { Gatherer } from '../../src/workspace/gather';
import { Router } from '../../src/workspace/router';
import { Catalog } from '../../src/routing/catalog';
import type { SessionStore } from '../../src/state/store';
import { foldOf, heldOutModels } from './folds';
import type { Suite } from './suites';

/** The real engine for a prompt: in its project, and with weights that were fitted without it. */
export function routersOver(
  { registry, projects, isShipped }: Suite,
  gatherer: Gatherer,
): (prompt: LabelledPrompt) => Router {
  const routers = new Map<string, Router>();
  return (prompt) =>
    getOrCreate(routers, `${foldOf(prompt)} ${prompt.project}`, () => {
      const stack = projects?.get(prompt.project ?? '') ?? registry.stack;
      const catalog = new Catalog(
        { ...registry, stack },
        isShipped ? undefined : heldOutModels()[foldOf(prompt)],
      );
      // A rehearsal stores nothing.
      return new Router(async () => catalog, gatherer, {} as SessionStore);
    });
}
