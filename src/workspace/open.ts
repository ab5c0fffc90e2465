import type { UserFolders } from '../base/userFolders';
import type { Meaning, Patience } from '../language/encoder/meaning';
import type { Catalog } from '../routing/catalog';
import type { SessionStore } from '../state/store';
import { type CountTokens, Gatherer } from './gather';
import { Router } from './router';

export interface WorkspaceParts {
  folders: UserFolders;
  store: SessionStore;
  meaning: Meaning;
  catalog: () => Promise<Catalog>;
  /** For after the router's own change to a file. */
  rescan: () => Promise<Catalog>;
}

export interface Workspace extends WorkspaceParts {
  gatherer: Gatherer;
  router: Router;
}

/** The editor, the command line and the resident all route through what this returns. */
export function openWorkspace(
  parts: WorkspaceParts,
  patience: Patience,
  countTokens: CountTokens,
): Workspace {
  const { catalog, meaning, store } = parts;
  const gatherer = new Gatherer(
    { compare: (text, documents) => meaning.compare(text, documents, patience) },
    countTokens,
  );
  return { ...parts, gatherer, router: new Router(catalog, gatherer, store) };
}
