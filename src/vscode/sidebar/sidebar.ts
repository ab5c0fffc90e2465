import * as vscode from 'vscode';
import { messageOf, Refusal } from '../../base/errors';
import { realPathOf, withForwardSlashes } from '../../base/paths';
import { diagnose } from '../../features/doctor/doctor';
import { hookStatuses } from '../../features/setup/health';
import { ADAPTERS } from '../../hosts/table';
import type { Diagnostic } from '../../library/types';
import type { Catalog } from '../../routing/catalog';
import { readFaults } from '../../state/faults';
import { COMMANDS } from '../commandIds';
import type { Core } from '../core';
import { workspaceRoots } from '../hostSources';
import { liveTools } from '../liveTools';
import { reporting } from '../palette/dialogs';
import { turnIn } from '../palette/feedback';
import { openFile } from '../palette/files';
import { activityMessage, hooksMessage, logMessage, previewMessage, registryMessage } from './messages';
import { pageHtml } from './page';
import { type FromPage, fromPageSchema, type PageCommand, type ToPage } from './protocol';

type Parts = Pick<Core, 'folders' | 'log' | 'registry' | 'router' | 'status' | 'store' | 'toolbox'>;

const TURNS_PER_PAGE = 10;
/** The editor has no event for a change in its tools. */
const TOOLS_POLL_MS = 2_000;
const WITH_PICKERS: PageCommand[] = ['assignTool', 'feedback', 'teachMiss', 'routeTopic'];

export function registerSidebar(
  extensionUri: vscode.Uri,
  core: Parts,
  onDidChange: vscode.Event<void>,
): vscode.Disposable {
  const sidebar = new Sidebar(vscode.Uri.joinPath(extensionUri, 'dist'), core);
  return vscode.Disposable.from(
    sidebar,
    vscode.window.registerWebviewViewProvider('contextRouter.sidebar', sidebar),
    onDidChange(() => sidebar.update()),
    vscode.window.onDidChangeActiveTextEditor(() => reporting(core.log, () => sidebar.preview())),
    vscode.commands.registerCommand(COMMANDS.showTurn, (turnId: unknown) =>
      reporting(core.log, () => sidebar.showTurn(String(turnId))),
    ),
    vscode.commands.registerCommand('contextRouter.tryRequest', () =>
      sidebar.reveal({ type: 'focusRequest' }),
    ),
  );
}

/** The editor drops the page when the view is hidden, so all of this waits for the next page's `ready`. */
class Sidebar implements vscode.WebviewViewProvider, vscode.Disposable {
  private page?: { webview: vscode.Webview; poll: NodeJS.Timeout; catalog?: Catalog; request?: string };
  private pending?: ToPage;
  private mostTurns = TURNS_PER_PAGE;

  constructor(
    private readonly assets: vscode.Uri,
    private readonly core: Parts,
  ) {}

  resolveWebviewView(view: vscode.WebviewView): void {
    const { webview } = view;
    const address = (name: string): string =>
      webview.asWebviewUri(vscode.Uri.joinPath(this.assets, name)).toString();
    webview.options = { enableScripts: true, localResourceRoots: [this.assets] };
    webview.html = pageHtml(webview.cspSource, address('sidebar.js'), address('sidebar.css'));
    webview.onDidReceiveMessage((message: unknown) =>
      reporting(this.core.log, () => this.hear(fromPageSchema.parse(message), webview)),
    );
    view.onDidChangeVisibility(() => view.visible || this.dispose());
    view.onDidDispose(() => this.dispose());
  }

  dispose(): void {
    clearInterval(this.page?.poll);
    this.page = undefined;
  }

  async update(): Promise<void> {
    const { page, core } = this;
    if (!page) return;
    try {
      const toolbox = await core.toolbox();
      const status = await core.status();
      if (page.catalog !== status.catalog)
        this.post(
          registryMessage(status.catalog, this.problemsIn(status.catalog), {
            roots: workspaceRoots(),
            home: core.folders.home,
          }),
        );
      page.catalog = status.catalog;
      this.post(
        hooksMessage(
          hookStatuses({ roots: workspaceRoots(), folders: core.folders, hosts: ADAPTERS }, status.turns),
        ),
      );
      this.post(activityMessage(status, toolbox, this.mostTurns));
      await this.preview();
    } catch (error) {
      core.log.error(`The sidebar could not be updated: ${messageOf(error)}`);
      this.post({ type: 'failure', message: messageOf(error) });
    }
  }

  async showTurn(turnId: string): Promise<void> {
    const { turns } = await this.core.status();
    const turn = turnIn({ turns }, turnId);
    const at = turns.indexOf(turn);
    if (turns.length - at > this.mostTurns) {
      this.mostTurns = turns.length - at;
      await this.update();
    }
    await this.reveal(logMessage(turn));
  }

  async reveal(message: ToPage): Promise<void> {
    this.pending = message;
    await vscode.commands.executeCommand(COMMANDS.showSidebar);
    this.flush();
  }

  private async hear(message: FromPage, webview: vscode.Webview): Promise<void> {
    switch (message.type) {
      case 'ready':
        this.attach(webview);
        await this.update();
        return this.flush();
      case 'try':
        if (this.page) this.page.request = message.request;
        return this.preview();
      case 'showTurn':
        return this.showTurn(message.turnId);
      case 'moreTurns':
        this.mostTurns += 2 * TURNS_PER_PAGE;
        return this.update();
      case 'open':
        return this.open(message.path, message.line);
      case 'run':
        await vscode.commands.executeCommand(`contextRouter.${message.command}`, ...message.args);
        // A picker does not hand the focus back to a webview.
        if (WITH_PICKERS.includes(message.command)) await this.reveal({ type: 'refocus' });
    }
  }

  private attach(webview: vscode.Webview): void {
    const toolNames = (): string => vscode.lm.tools.map(({ name }) => name).join();
    let known = toolNames();
    const checkTools = (): void => {
      if (known !== (known = toolNames())) void this.update();
    };
    this.dispose();
    this.page = { webview, poll: setInterval(checkTools, TOOLS_POLL_MS) };
  }

  async preview(): Promise<void> {
    const text = this.page?.request;
    if (!text?.trim()) return;
    const active = vscode.window.activeTextEditor?.document.uri;
    const files =
      active?.scheme === 'file' ? [withForwardSlashes(vscode.workspace.asRelativePath(active, false))] : [];
    const { router, store } = this.core;
    const decision = await router.preview({ request: { text, files }, tools: liveTools() }, store.pins());
    if (text === this.page?.request) this.post(previewMessage(text, decision, files[0]));
  }

  /** The page may open only what the registry showed it. */
  private async open(path: string, line?: number): Promise<void> {
    const catalog = await this.core.registry.catalog();
    const isShown =
      catalog.registry.entries.some((entry) => entry.path === path) ||
      this.problemsIn(catalog).some((problem) => (realPathOf(problem.path) ?? problem.path) === path);
    if (!isShown) throw new Refusal('That file is no longer in the registry.');
    await openFile(path, line);
  }

  /** The same as in the Problems panel. */
  private problemsIn(catalog: Catalog): Diagnostic[] {
    return diagnose(catalog, readFaults(this.core.folders.state));
  }

  private flush(): void {
    if (!this.pending || !this.page?.catalog) return;
    this.post(this.pending);
    this.pending = undefined;
  }

  private post(message: ToPage): void {
    void this.page?.webview.postMessage(message);
  }
}
