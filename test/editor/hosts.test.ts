import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { textOf } from '../support/hosts/chatCompletions';
import { copilot } from '../support/hosts/copilot';
import { eventually, useEditor } from '../support/editor';
import { GATED_FILES } from '../support/hooks';

const HOOKS = '.github/hooks/context-router.json';

describe('other hosts, from the editor', () => {
  const editor = useEditor({ files: GATED_FILES });

  async function runSetup(step: string, shown: RegExp) {
    const { quickInput, page } = editor();
    await editor().execute('workbench.action.quickOpen', '>Set Up a Host');
    await quickInput.pick('Set Up a Host');
    await quickInput.waitFor('Where to route prompts');
    await quickInput.pick('in this workspace');
    await quickInput.waitFor('What to do');
    await quickInput.pick(step);
    await quickInput.waitFor('Make the changes shown?');
    await page.locator('.editor-instance .view-line', { hasText: shown }).first().waitFor();
    await editor().screenshot(`${step}.png`);
    await quickInput.pick('Apply');
  }

  it('sets Copilot up from the palette, shows its turn live in the sidebar, and undoes the set-up', async () => {
    const { profile } = editor();
    execFileSync('git', ['init', '--quiet'], { cwd: profile.workspace, env: profile.env });
    await runSetup('Set up', /Create/);
    await editor().notification('It applies from the next Copilot session');
    const sidebar = await editor().sidebar();
    await sidebar.getByText('Copilot: set up, but not heard from yet').waitFor();
    const plugins = () =>
      editor().evaluate(async (vscode) =>
        Object.keys(vscode.workspace.getConfiguration().get('chat.pluginLocations') ?? {}),
      );
    assert.deepEqual(await plugins(), [editor().path('~/.copilot/installed-plugins/local/context-router')]);

    const [request] = await copilot.turn(profile, 'review pull request 4711');
    assert.match(textOf(request, 'user'), /Read the whole diff\./);
    await sidebar.getByText('review pull request 4711').first().waitFor();
    await sidebar.getByText('Copilot: last heard from').waitFor();

    await runSetup('Remove', /Delete/);
    await eventually(() => !existsSync(editor().path(HOOKS)) && !existsSync(editor().path('.mcp.json')));
    await sidebar.getByText('Copilot: not set up').waitFor();
    assert.deepEqual(await plugins(), []);
  });

  it('turns the listing off where a hook was heard with no set-up, as from the plugin', async () => {
    const settings = editor().path('.github/copilot/settings.local.json');
    await runSetup('Turn its own skill listing off', /Create/);
    await eventually(() => existsSync(settings));
    await runSetup('Turn its own skill listing back on', /Delete/);
    await eventually(() => !existsSync(settings));
  });

  it('uninstalls from the palette, and says what stays', async () => {
    const { quickInput, page } = editor();
    await runSetup('Set up', /Create/);
    await eventually(() => existsSync(editor().path(HOOKS)));
    await editor().execute('workbench.action.quickOpen', '>Uninstall from All Hosts');
    await quickInput.pick('Uninstall from All Hosts');
    await quickInput.pick('Undo every set-up');
    await quickInput.waitFor('Make the changes shown?');
    await quickInput.pick('Apply');
    const dialog = page.locator('.monaco-dialog-box', { hasText: 'No host is set up any more' });
    await dialog.getByText('Your history, caches and backups stay').waitFor();
    await editor().screenshot('uninstall.png');
    await dialog.getByRole('button', { name: 'OK' }).click();
    assert.ok(!existsSync(editor().path(HOOKS)));
  });

  it('shows the README’s picture in its walkthrough', async () => {
    await editor().execute('workbench.action.openWalkthrough', 'context-router.context-router#start');
    const step = editor()
      .page.frameLocator('iframe.webview:not([src*="extensionId=context-router."])')
      .frameLocator('#active-frame');
    await eventually(() =>
      step
        .locator('img')
        .first()
        .evaluate((image: HTMLImageElement) => image.naturalWidth > 0),
    );
    await editor().execute('workbench.action.closeAllEditors');
  });

  it('runs the extension tools without the participant', async () => {
    const invoke = (name: string, input: object) =>
      editor().evaluate(
        async (vscode, { name, input }) => {
          const { content } = await vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined });
          return (content[0] as { value: string }).value;
        },
        { name, input },
      );
    editor().write({ '.github/skills/triage/labels.md': 'urgent, later' });
    assert.match(await invoke('router_find_skill', { query: 'sort issues by urgency' }), /^- triage/);
    assert.match(await invoke('router_load_skill', { name: 'triage' }), /Label each issue\./);
    assert.equal(
      await invoke('router_read_skill_file', { name: 'triage', path: 'labels.md' }),
      'urgent, later',
    );
    await assert.rejects(invoke('router_load_skill', { name: 'triag' }), /Did you mean/);
  });
});
