import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { uniq } from 'es-toolkit';
import { resolveTyped, withForwardSlashes, withLinksResolved } from '../base/paths';
import { mainCheckoutOf } from '../base/repository';
import type { PromptEvent } from '../delivery/hooks/events';
import { onPrompt } from '../delivery/hooks/onPrompt';
import { filesNamedIn } from '../delivery/hooks/promptText';
import { projectFolderOf } from '../delivery/host';
import { noteWorkspace } from '../features/setup/targets';
import type { Ledger } from '../state/ledger';
import { NotReady } from '../workspace/liveCatalog';
import type { Adapter } from './adapter';
import type { CallContext } from './callContext';
import { ROOTS } from './rules';
import { ADAPTERS } from './table';

interface HookSetting extends CallContext {
  adapter: Adapter;
  ledger: Ledger;
  cwd?: string;
  /** For a plugin, which runs in every workspace, also where the user set up only some. */
  isOnlyWhereSetUp?: boolean;
}

/** Finds the prompt's workspace and its files in play, and routes it there. */
export async function answerPrompt(event: PromptEvent, setting: HookSetting): Promise<object> {
  const { adapter, folders, deadline, workspaces, ledger } = setting;
  const current = resolve(folders.current, event.cwd ?? '.');
  const project = resolve(folders.current, projectFolderOf(adapter, folders) ?? current);
  const roots = ROOTS.rootsOf(setting.cwd ?? ROOTS.projectAround(project, folders.home), folders);
  if (setting.isOnlyWhereSetUp && !isSetUpIn(roots, setting)) return {};
  const { reached = [], lastTurn } = ledger.read();
  const root = withLinksResolved(roots[0]);
  if (!lastTurn) await noteWorkspace({ adapter, root, folders, hosts: ADAPTERS }).catch(() => {});

  const open = (event.files ?? []).map((file) =>
    withLinksResolved(resolveTyped(file, current, folders.home)),
  );
  const named = filesNamedIn(event.text, uniq([roots[0], current]), folders.home);
  const caller = { host: adapter.name, files: [...open, ...named, ...reached], agent: event.agent };
  const files = open.map((file) => withForwardSlashes(relative(root, file)));
  try {
    return await workspaces.use({ roots, folders, caller, deadline }, async (workspace) =>
      event.answer(await onPrompt(event, { ...workspace, adapter, ledger, files })),
    );
  } catch (error) {
    if (!(error instanceof NotReady)) throw error;
    return event.answer({ context: '', summary: '', notices: [error.message] });
  }
}

function isSetUpIn(roots: readonly string[], { adapter, folders }: HookSetting): boolean {
  const places = [undefined, ...roots, ...roots.flatMap((root) => mainCheckoutOf(root) ?? [])];
  return places.some((root) => existsSync(adapter.hooksPath({ root, folders })));
}
