import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { uniq } from 'es-toolkit';
import { resolveTyped, withForwardSlashes, withLinksResolved } from '../base/paths';
import { mainCheckoutOf } from '../base/repository';
import type { Adapter } from './adapter';
import type { PromptEvent } from '../delivery/hooks/events';
import type { Ledger } from '../state/ledger';
import { onPrompt } from '../delivery/hooks/onPrompt';
import { filesNamedIn } from '../delivery/hooks/promptText';
import { noteWorkspace } from '../features/setup/targets';
import { projectFolderOf } from './table';
import { type Engines, NotReady } from '../workspace/open';
import type { Origin } from '../resident/protocol';
import { journalFolderIn, sessionFolderOf } from '../state/location';
import { levelsOf, projectAround, workspaceRootOf } from '../workspace/roots';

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
  const open = (event.files ?? []).map((file) =>
    withLinksResolved(resolveTyped(file, current, folders.home)),
  );
  const files = [
    ...open,
    ...filesNamedIn(event.text, uniq([cwd, current]), folders.home),
    ...(ledger.read().reached ?? []),
  ];
  const roots = levelsOf(workspaceRootOf(cwd, folders.home), folders.home);
  const journalFolder = journalFolderIn(sessionFolderOf(folders.state, roots));
  const root = withLinksResolved(roots[0]!);
  const inWorkspace = open.map((file) => withForwardSlashes(relative(root, file)));
  if (!ledger.read().lastTurn) await noteWorkspace({ adapter, root, folders }).catch(() => {});
  return engines.use(
    { roots, folders, caller: { host: adapter.name, files, agent: event.agent }, deadline },
    async (engine) => {
      try {
        return event.answer(
          await onPrompt(event, { ...engine, adapter, ledger, journalFolder, files: inWorkspace }),
        );
      } catch (error) {
        if (error instanceof NotReady)
          return event.answer({ context: '', summary: '', notices: [error.message] });
        throw error;
      }
    },
  );
}

function isSetUp(cwd: string, { adapter, origin: { folders } }: HookSetting): boolean {
  const levels = levelsOf(cwd, folders.home);
  const roots = [undefined, ...levels, ...levels.flatMap((level) => mainCheckoutOf(level) ?? [])];
  return roots.some((root) => existsSync(adapter.hooksPath({ root, folders })));
}
