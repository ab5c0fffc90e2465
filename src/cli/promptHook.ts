import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { uniq } from 'es-toolkit';
import { mainCheckoutOf } from '../base/repository';
import type { Adapter } from '../hosts/adapter';
import type { PromptEvent } from '../hosts/hooks/events';
import type { Ledger } from '../hosts/hooks/ledger';
import { onPrompt } from '../hosts/hooks/onPrompt';
import { filesNamedIn } from '../hosts/hooks/promptText';
import { projectFolderOf } from '../hosts/table';
import { type Engines, NotReady } from '../resident/engine';
import type { Origin } from '../resident/protocol';
import { journalFolderIn, sessionFolderOf } from '../session/location';
import { levelsOf, projectAround, workspaceRootOf } from './root';

export interface HookSetting {
  adapter: Adapter;
  origin: Origin;
  engines: Engines;
  ledger: Ledger;
  cwd?: string;
  /** For a plugin, which runs in every workspace, also where the user set up only some. */
  isOnlyWhereSetUp?: boolean;
}

/** The part of `hook` that needs the router. A tool hook never loads it. */
export async function promptHook(event: PromptEvent, setting: HookSetting): Promise<object> {
  const { adapter, origin, engines, ledger } = setting;
  const { folders, deadline } = origin;
  const current = resolve(origin.cwd, event.cwd ?? '.');
  const project = resolve(origin.cwd, projectFolderOf(adapter, origin.env) ?? current);
  const cwd =
    setting.cwd === undefined
      ? projectAround(project, folders.home)
      : setting.cwd && resolve(origin.cwd, setting.cwd);
  if (setting.isOnlyWhereSetUp && !isSetUp(cwd, setting)) return {};
  const files = [
    ...filesNamedIn(event.text, uniq([cwd, current]), folders.home),
    ...(ledger.read().reached ?? []),
  ];
  const roots = levelsOf(workspaceRootOf(cwd, folders.home), folders.home);
  const journalFolder = journalFolderIn(sessionFolderOf(folders.state, roots));
  return engines.use({ roots, folders, caller: { host: adapter.name, files }, deadline }, async (engine) => {
    try {
      return event.answer(await onPrompt(event, { ...engine, adapter, ledger, journalFolder }));
    } catch (error) {
      if (error instanceof NotReady)
        return event.answer({ context: '', summary: '', notices: [error.message] });
      throw error;
    }
  });
}

function isSetUp(cwd: string, { adapter, origin: { folders } }: HookSetting): boolean {
  const levels = levelsOf(cwd, folders.home);
  const roots = [undefined, ...levels, ...levels.flatMap((level) => mainCheckoutOf(level) ?? [])];
  return roots.some((root) => existsSync(adapter.hooksPath({ root, folders })));
}
