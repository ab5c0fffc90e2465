import { join } from 'node:path';
import * as vscode from 'vscode';
import { requireInside } from '../../base/files';
import { toMarkdown } from '../../base/render';
import { counted, listed, quoted } from '../../base/wording';
import { metricsReport } from '../../features/inspect/usage';
import { copySkills, createSkill, ensureConfig, faultOfName } from '../../features/scaffold/scaffold';
import type { Configs } from '../../workspace/configChanges';
import type { Core } from '../core';

const STARTER_SKILLS = 'examples/workspace/skills';

export async function openFile(path: string, line = 1): Promise<void> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.window.showTextDocument(vscode.Uri.file(path), { selection });
}

export function openConfig({ roots, home }: Configs): Promise<void> {
  return openFile(ensureConfig(roots[0] ?? home));
}

export async function newSkill(configs: Configs): Promise<void> {
  const folder = skillsFolderOf(configs);
  const catalog = await configs.refresh();
  const name = await vscode.window.showInputBox({
    title: 'New skill: its name',
    placeHolder: 'pr-review',
    validateInput: (typed) =>
      faultOfName(folder, typed.trim()) ??
      (catalog.skill(typed.trim()) && `There is already a skill called ${quoted(typed.trim())}.`),
  });
  if (name === undefined) return;
  const description = await vscode.window.showInputBox({
    title: 'New skill: what it does, and when to use it',
    prompt: 'Requests are matched against these words.',
    ignoreFocusOut: true,
    validateInput: (typed) => (typed.trim() ? undefined : 'Type a sentence or two.'),
  });
  if (description === undefined) return;
  await openFile(createSkill(folder, name.trim(), description.trim()));
  await configs.refresh();
}

export async function addStarterSkills(configs: Configs, extensionPath: string): Promise<string> {
  const folder = skillsFolderOf(configs);
  const catalog = await configs.refresh();
  const added = copySkills(join(extensionPath, STARTER_SKILLS), folder, (name) => !!catalog.skill(name));
  await configs.refresh();
  return added.length === 0
    ? 'You have a skill of each starter’s name already, so nothing was added.'
    : `Added ${counted(added.length, 'skill')} to ${vscode.workspace.asRelativePath(folder)}: ${listed(added)}.`;
}

export async function exportMetrics({ status }: Pick<Core, 'status'>): Promise<void> {
  const content = toMarkdown(metricsReport(await status()));
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ language: 'markdown', content }),
  );
}

export async function clearHistory({
  store,
  status,
}: Pick<Core, 'store' | 'status'>): Promise<string | undefined> {
  const kept = (await status()).loaded.filter(({ cause }) => cause === 'kept').map(({ name }) => name);
  const detail =
    'Its turns, verdicts and metrics are deleted, and the skills that conversations have kept are unloaded. Pins and lessons stay.';
  const question = 'Clear this workspace’s routing history?';
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Clear'))) return undefined;
  store.clearHistory();
  return `The history is cleared.${kept.length > 0 ? ` That unloaded ${listed(kept)}.` : ''}`;
}

/** Copilot reads both of these too. */
function skillsFolderOf({ roots: [root], home }: Configs): string {
  if (root === undefined) return join(home, '.copilot', 'skills');
  const folder = join(root, '.github', 'skills');
  requireInside(root, folder);
  return folder;
}
