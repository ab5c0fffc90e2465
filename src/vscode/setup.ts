import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import { realPathOf } from '../base/paths';
import { gatingCaveatOf } from '../features/setup/health';
import type { SetupStep } from '../features/setup/plan';
import { refreshRuntime } from '../features/setup/runtime';
import { Setup } from '../features/setup/setup';
import type { Target } from '../features/setup/targets';
import { Uninstall } from '../features/setup/uninstall';
import { ADAPTERS } from '../hosts/table';
import { stopResident } from '../resident/stop';
import { turnsIn } from '../state/history';
import type { Core } from './core';
import { PLUGIN_SETTING, workspaceRoots } from './hostSources';

const TITLE = 'Set Up a Host';
const UNINSTALL_TITLE = 'Uninstall from All Hosts';
const PREVIEW = vscode.Uri.parse('context-router-setup:Set-up changes');
/** Long enough to be clear of the editor's start. */
const REFRESH_DELAY_MS = 5_000;
/** A quick pick lies over the top of the editor. */
const LINES_UNDER_QUESTION = 4;

type Parts = Pick<Core, 'folders' | 'log' | 'registry' | 'store'>;

const STEPS: (vscode.QuickPickItem & { step: SetupStep['kind'] })[] = [
  { step: 'install', label: 'Set up', detail: 'Adds the hooks and the MCP server that route every prompt.' },
  {
    step: 'hide-listing',
    label: 'Turn its own skill listing off',
    detail: 'Saves tokens on every request. The router still finds each skill.',
  },
  { step: 'show-listing', label: 'Turn its own skill listing back on' },
  { step: 'remove', label: 'Remove', detail: 'Undoes all of the above.' },
];

export function registerSetup(extensionPath: string, parts: Parts): vscode.Disposable {
  const source = resolve(extensionPath, 'dist');
  const refresh = setTimeout(() => {
    try {
      refreshRuntime(source, parts.folders.data, process.execPath);
    } catch (error) {
      parts.log.error(`The hooks’ copy of the command line could not be updated: ${messageOf(error)}`);
    }
  }, REFRESH_DELAY_MS);
  return vscode.Disposable.from(
    { dispose: () => clearTimeout(refresh) },
    vscode.commands.registerCommand('contextRouter.setup', () => runSetup(source, parts).catch(showFailure)),
    vscode.commands.registerCommand('contextRouter.uninstall', () => runUninstall(parts).catch(showFailure)),
  );
}

/** A modal shows plain text, where a notification would follow links in a path. */
function showFailure(error: unknown): void {
  void vscode.window.showErrorMessage(messageOf(error), { modal: true });
}

async function runUninstall({ folders, registry }: Parts): Promise<void> {
  const extents = [
    { label: 'Undo every set-up', detail: 'Your history, pins and caches stay.', deletesData: false },
    {
      label: 'Also delete all data',
      detail: 'The history, pins, caches, backups and the embedding model.',
      deletesData: true,
    },
  ];
  const extent = await vscode.window.showQuickPick(extents, { title: UNINSTALL_TITLE });
  if (!extent) return;
  const roots = vscode.workspace.isTrusted ? workspaceRoots().flatMap((root) => realPathOf(root) ?? []) : [];
  const uninstall = new Uninstall({
    folders,
    roots,
    hosts: ADAPTERS,
    deletesData: extent.deletesData,
    toDeleteData: 'run this again and choose “Also delete all data”',
  });
  const preview = uninstall.preview();
  if (preview !== undefined && !(await isConfirmed(preview, UNINSTALL_TITLE))) return;

  const { notes, isComplete } = await uninstall.apply(() => stopResident(folders));
  for (const adapter of ADAPTERS) await registerPlugin({ adapter, folders });
  const outcome = isComplete ? 'No host is set up any more.' : 'Some set-ups could not be undone.';
  void vscode.window.showInformationMessage(outcome, { modal: true, detail: notes.join('\n\n') });
  // A scan would fill the cache again.
  if (!extent.deletesData) await registry.refresh();
}

async function runSetup(source: string, { folders, registry, store }: Parts): Promise<void> {
  const target = await pickTarget(folders);
  const kind =
    target && (await vscode.window.showQuickPick(STEPS, { title: TITLE, placeHolder: 'What to do' }))?.step;
  if (!target || !kind) return;
  const isHeard = turnsIn(store.records()).some(({ host }) => host === target.adapter.name);
  const { entries } = (await registry.catalog()).registry;
  const step = kind === 'hide-listing' ? { kind, entries, isHeard, roots: workspaceRoots() } : { kind };
  const setup = new Setup(target, step);
  const preview = setup.preview();
  if (preview !== undefined && !(await isConfirmed(preview, TITLE))) return;

  const notes = await setup.apply(source, process.execPath);
  await registerPlugin(target);
  const gating = kind === 'install' ? gatingCaveatOf((await registry.catalog()).config) : undefined;
  if (notes.length > 0) await vscode.window.showWarningMessage(notes.join('\n'), { modal: true });
  const outcome =
    preview === undefined
      ? 'No settings need to change.'
      : `Done. It applies from the next ${target.adapter.title} session.`;
  void vscode.window.showInformationMessage([outcome, ...setup.caveats(), gating].filter(Boolean).join(' '));
  // The sidebar shows which hooks are installed.
  await registry.refresh();
}

/** Set-up edits the usual settings file. Only the editor knows the one of a profile, a remote or a portable copy. */
async function registerPlugin({ adapter, folders }: Pick<Target, 'adapter' | 'folders'>): Promise<void> {
  const plugin = adapter.editorPlugin?.(folders);
  const settings = vscode.workspace.getConfiguration();
  const setting = settings.inspect<Record<string, boolean>>(PLUGIN_SETTING);
  // An editor too old for plugins has no such setting.
  if (plugin === undefined || setting?.defaultValue === undefined) return;
  const { [plugin]: state, ...others } = setting.globalValue ?? {};
  if (existsSync(plugin) === (state !== undefined)) return;
  const value = existsSync(plugin) ? { ...others, [plugin]: true } : others;
  const stored = Object.keys(value).length > 0 ? value : undefined;
  await settings.update(PLUGIN_SETTING, stored, vscode.ConfigurationTarget.Global);
}

async function pickTarget(folders: Target['folders']): Promise<Target | undefined> {
  const roots = vscode.workspace.isTrusted ? workspaceRoots().slice(0, 1) : [];
  const items = ADAPTERS.flatMap((adapter) =>
    [...roots, undefined].map((root) => ({
      label: adapter.title,
      description: root === undefined ? 'in all my workspaces' : 'in this workspace',
      target: { adapter, root: root && realPathOf(root), folders, hosts: ADAPTERS },
    })),
  );
  return (await vscode.window.showQuickPick(items, { title: TITLE, placeHolder: 'Where to route prompts' }))
    ?.target;
}

/** The changes are too long for a dialog, so they open in an editor behind the question. */
async function isConfirmed(preview: string, title: string): Promise<boolean> {
  // The editor keeps a closed document's text for a while, so each preview has an address of its own.
  const uri = PREVIEW.with({ query: String(Date.now()) });
  const provider = vscode.workspace.registerTextDocumentContentProvider(uri.scheme, {
    provideTextDocumentContent: () => '\n'.repeat(LINES_UNDER_QUESTION) + preview,
  });
  try {
    await vscode.window.showTextDocument(uri, { preview: true });
    const options = { title, placeHolder: 'Make the changes shown?', ignoreFocusOut: true };
    return (await vscode.window.showQuickPick(['Apply', 'Cancel'], options)) === 'Apply';
  } finally {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.scheme === uri.scheme),
    );
    provider.dispose();
  }
}
