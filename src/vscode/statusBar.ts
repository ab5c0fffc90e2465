import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import { toMarkdown } from '../base/render';
import { glanceOf } from '../features/inspect/glance';
import { COMMANDS } from './commandIds';
import type { Core } from './core';
import { plainText } from './plainText';

export function registerStatusBar(
  core: Pick<Core, 'status' | 'log'>,
  onDidChange: vscode.Event<void>,
): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right);
  item.name = 'Context Router';
  item.command = COMMANDS.showSidebar;
  const update = async (): Promise<void> => {
    const status = await core.status();
    const { line, report } = glanceOf(status);
    const icon = status.catalog.registry.notices.length > 0 ? 'warning' : 'type-hierarchy-sub';
    item.text = `$(${icon}) ${plainText(line)}`;
    item.tooltip = new vscode.MarkdownString(toMarkdown(report));
    item.accessibilityInformation = { label: `Context Router: ${line}` };
    item.show();
  };
  const listener = onDidChange(() => update().catch((error: unknown) => core.log.error(messageOf(error))));
  return vscode.Disposable.from(item, listener);
}
