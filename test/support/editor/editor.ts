import type { Remote } from 'comlink';
import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { BrowserContext, FrameLocator, Locator, Page } from 'playwright-core';
import type * as VsCode from 'vscode';
import type { Files } from '../scratch';
import { Bridge } from './bridge';
import { launchBrowser } from './browser';
import { Chat } from './chat';
import { eventually, PATIENCE_MS } from './eventually';
import { ScriptedModel } from './model';
import { Profile, type ProfileOptions, REPOSITORY } from './profile';
import { type Fixture, PORT_VARIABLE } from './protocol';
import { QuickInput } from './quickInput';
import { installProduct, type Server, type ServerOptions, startServer } from './server';

export interface EditorOptions extends ProfileOptions, ServerOptions {
  viewport?: { width: number; height: number };
  /** Leaves the product out. */
  bare?: boolean;
}

/** Real VS Code in a browser, on scratch folders, with the packaged product and a scripted model. */
export class Editor {
  readonly model = new ScriptedModel();
  readonly chat = new Chat(this);
  readonly profile: Profile;
  page!: Page;
  private readonly bridge = new Bridge(this.model);
  private serverOptions!: ServerOptions;
  private server?: Server;
  private browser?: BrowserContext;

  private constructor(options: EditorOptions) {
    this.profile = new Profile(options);
  }

  static async start(options: EditorOptions = {}): Promise<Editor> {
    const editor = new Editor(options);
    try {
      if (!options.bare) installProduct(editor.profile);
      const port = String(await editor.bridge.listen());
      editor.serverOptions = { ...options, env: { ...options.env, [PORT_VARIABLE]: port } };
      editor.browser = await launchBrowser(editor.profile, options.viewport);
      await editor.open();
      return editor;
    } catch (error) {
      await editor.stop();
      throw error;
    }
  }

  get quickInput(): QuickInput {
    return new QuickInput(this.page);
  }

  /** The absolute path of a file in the workspace, or in the home folder after `~/`. */
  path(name = '.'): string {
    return this.profile.path(name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  write(files: Files): void {
    this.profile.write(files);
  }

  /** The calls that really reached an MCP server. */
  mcpCalls(): { server: string; tool: string; input: object }[] {
    const lines = readFileSync(this.profile.mcpCalls, 'utf8').split('\n');
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }

  /** Runs a function in the extension host. It sees only its arguments; values cross as JSON. */
  async evaluate<Result, Argument = undefined>(
    run: (vscode: typeof VsCode, argument: Argument) => Result,
    argument?: Argument,
  ): Promise<Awaited<Result>> {
    return (await this.fixture().evaluate(run.toString(), argument)) as Awaited<Result>;
  }

  /** Runs a command by its id and waits for it to end. For one that asks questions, use `palette`. */
  async execute(id: string, ...args: unknown[]): Promise<void> {
    await this.evaluate(
      async (vscode, { id, args }) => void (await vscode.commands.executeCommand(id, ...args)),
      { id, args },
    );
  }

  /** Picks a command in the palette, such as "Context Router: Reset". */
  async palette(title: string): Promise<void> {
    await this.execute('workbench.action.quickOpen', `>${title}`);
    await this.quickInput.pick(title);
    await this.quickInput.widget
      .locator('.monaco-list-row:visible', { hasText: title })
      .first()
      .waitFor({ state: 'hidden' });
  }

  async openFile(name: string): Promise<void> {
    await this.evaluate(
      async (vscode, path) => void (await vscode.window.showTextDocument(vscode.Uri.file(path))),
      this.path(name),
    );
  }

  /** Waits for a toast or a modal dialog with this text. Click in it with `.getByRole('button', { name })`. */
  async notification(text: string | RegExp): Promise<Locator> {
    const found = this.page
      .locator('.notification-toast, .monaco-dialog-box')
      .filter({ hasText: text })
      .first();
    await found.waitFor();
    return found;
  }

  /** Opens the product's sidebar and returns its page. */
  async sidebar(): Promise<FrameLocator> {
    await this.execute('contextRouter.sidebar.focus');
    const host = this.page.frameLocator('iframe.webview[src*="extensionId=context-router."]');
    const frame = host.frameLocator('#active-frame');
    await frame.locator('body').waitFor({ state: 'attached' });
    return frame;
  }

  /** Changes the window that the model reports. */
  async setWindow(tokens: number): Promise<void> {
    this.model.window = tokens;
    await this.fixture().refreshModel();
  }

  /** Saves a picture, under out/screenshots unless the path is absolute. */
  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: resolve(join(REPOSITORY, 'out/screenshots'), name) });
  }

  /** Ends the server and the extension host, and opens the same folders again, or what code-server's `query` names. */
  async restart(query?: Record<string, string>): Promise<void> {
    await this.page.goto('about:blank');
    await this.page.close();
    await this.server?.stop();
    await eventually(() => this.bridge.fixture === undefined);
    await this.open(query);
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    await this.server?.stop();
    this.bridge.close();
    await rm(this.profile.root, { recursive: true, force: true, maxRetries: 5 });
  }

  private async open(query?: Record<string, string>): Promise<void> {
    // The browser keeps workspace state by origin, so a restart keeps the port.
    this.server = await startServer(this.profile, { ...this.serverOptions, port: this.server?.port });
    this.page = await this.browser!.newPage();
    const url = new URL(this.server.url);
    if (query) url.search = String(new URLSearchParams(query));
    await this.page.goto(url.href, { waitUntil: 'commit' });
    await eventually(() => this.bridge.fixture !== undefined, 3 * PATIENCE_MS);
  }

  private fixture(): Remote<Fixture> {
    if (!this.bridge.fixture) throw new Error('The extension host is not running.');
    return this.bridge.fixture;
  }
}
