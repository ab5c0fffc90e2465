import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { unique } from '../base/collections';
import { mainCheckoutOf } from '../base/repository';
import type { UserFolders } from '../base/userFolders';
import type { Adapter } from '../hosts/adapter';
import type { PromptEvent } from '../hosts/hooks/events';
import type { Ledger } from '../hosts/hooks/ledger';
import { onPrompt } from '../hosts/hooks/onPrompt';
import { filesNamedIn } from '../hosts/hooks/promptText';
import { projectFolderOf } from '../hosts/table';
import { levelsOf, projectAround } from './root';
import { startVectorBuilder } from './vectorBuilder';
import { withWorkspace } from './workspace';

export interface HookSetting {
  adapter: Adapter;
  folders: UserFolders;
  ledger: Ledger;
  cwd?: string;
  /** For a plugin, which runs in every workspace, also where the user set up only some. */
  isOnlyWhereSetUp?: boolean;
}

/** The part of `hook` that needs the router. A tool hook never loads it. */
export async function promptHook(event: PromptEvent, setting: HookSetting): Promise<object> {
  const { adapter, folders, ledger } = setting;
  const current = resolve(event.cwd ?? '.');
  const cwd = setting.cwd ?? projectAround(resolve(projectFolderOf(adapter) ?? current), folders.home);
  if (setting.isOnlyWhereSetUp && !isSetUp(cwd, setting)) return {};
  const files = [
    ...filesNamedIn(event.text, unique([cwd, current]), folders.home),
    ...(ledger.read().reached ?? []),
  ];
  return withWorkspace(
    { cwd, caller: { host: adapter.name, files }, patience: 'cached-only' },
    async (workspace) => {
      const routed = await onPrompt(event, { ...workspace, adapter, ledger });
      if (routed.lacksVectors) startVectorBuilder(workspace);
      return event.answer(routed);
    },
  );
}

function isSetUp(cwd: string, { adapter, folders }: HookSetting): boolean {
  const levels = levelsOf(cwd, folders.home);
  const roots = [undefined, ...levels, ...levels.flatMap((level) => mainCheckoutOf(level) ?? [])];
  return roots.some((root) => existsSync(adapter.hooksPath({ root, folders })));
}
