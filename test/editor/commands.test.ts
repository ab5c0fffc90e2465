import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { EXAMPLE_WORKSPACE, eventually, skillsIn, useEditor } from '../support/editor';
import { skill } from '../support/scratch';

const CONFIG = '.context-router.yml';
const MARKUP = '$(zap) [run](command:workbench.action.reloadWindow)';

describe('commands', () => {
  const editor = useEditor({
    copy: EXAMPLE_WORKSPACE,
    mcpServers: ['github'],
    files: {
      'skills/background/SKILL.md': skill('background', 'Lore.', {
        frontMatter: { 'user-invocable': false },
      }),
      'skills/odd/SKILL.md': skill(`odd ${MARKUP}`, `Odd ${MARKUP}`),
      '~/.claude/skills/haiku/SKILL.md': skill('haiku', 'Writes a short poem.'),
    },
  });
  const statusBar = () => editor().page.locator('.statusbar-item[id*="context-router"]').innerText();
  const lastRouted = async (request: string) => {
    await editor().chat.newChat();
    await editor().chat.ask(`@router ${request}`);
    return skillsIn(editor().model.last);
  };
  const palette = (title: string) => editor().palette(`Context Router: ${title}`);
  beforeEach(() => editor().execute('notifications.clearAll'));

  it('load, unload and reset from the palette, and chat, the sidebar and the status bar agree', async () => {
    const { quickInput, chat } = editor();
    const stillLoaded = (await editor().sidebar()).getByRole('group', { name: 'Still loaded' });
    const allShow = async (name: string, isLoaded: boolean) => {
      await eventually(async () => (await stillLoaded.innerText()).includes(name) === isLoaded);
      await eventually(async () => (await statusBar()).includes(name) === isLoaded);
      assert.equal((await chat.ask('@router /budget')).includes(name), isLoaded);
    };
    await palette('Load Skill…');
    await quickInput.type('release');
    await eventually(async () => /^release\s*\d+ tokens · unloaded/.test((await quickInput.items())[0]!));
    await quickInput.submit();
    await allShow('release', true);

    await palette('Unload Skill…');
    assert.equal((await quickInput.items()).length, 1);
    await quickInput.pick('release');
    await allShow('release', false);

    await chat.ask('@router /load pr-review');
    await allShow('pr-review', true);
    await palette('Reset');
    await allShow('pr-review', false);
    assert.deepEqual(editor().model.requests, []);
  });

  it('offers no skill that is not user-invocable, and keeps markup as text', async () => {
    const { quickInput } = editor();
    await palette('Load Skill…');
    await quickInput.waitFor('Load a skill');
    assert.doesNotMatch((await quickInput.items()).join(), /background/);
    await quickInput.type('odd');
    await quickInput.waitFor('zap');
    assert.equal(await quickInput.widget.locator('.codicon-zap').count(), 0);
    await quickInput.pick('odd');
    const toast = await editor().notification('Pinned odd');
    assert.equal(await toast.locator('.notification-list-item-message a').count(), 0);
    await eventually(async () => (await statusBar()).includes('zap'));
    await editor().execute('contextRouter.reset');
  });

  it('answers each slash command with no model request', async () => {
    const { chat, model } = editor();
    await chat.newChat();
    await chat.ask('@router /route review this pull request');
    assert.deepEqual(skillsIn(model.last), ['pr-review']);
    const expected = {
      '/skills': /Last turn\s+pr-review/,
      '/tools': /Exposed on the last turn\s+mcp_github_pull_request_read/,
      '/load release 1': /Pinned release at level 1/,
      '/budget': /Still loaded[^]*release[^]*Last turn[^]*pr-review/,
      '/audit': /loaded by hand/,
      '/unload relaese': /Did you mean “release”/,
      '/unload release': /Unloaded release/,
      '/conflicts': /tailwind-design ↔ css-modules-design/,
      '/registry review': /pr-review skill/,
      '/explain': /Candidates\s+pr-review/,
      '/why release': /release/,
      '/history': /Turn 1 “review this pull request”/,
      '/hot': /always_on: \[pr-review\]/,
      '/configure': /Mode context/,
      '/configure mode auto': /takes no arguments[^]*Mode context/,
      '/load debugger': /is an agent, not a skill/,
      '/lod pr-review': /no command \/lod\. Did you mean \/load\?[^]*\/rebuild/,
      '/help': /\/route[^]*\/why/,
      '/rebuild': /Found 12 skills and 5 agents[^]*odd\/SKILL.md:2 The name is not valid/,
      '/reset': /Only the router is loaded/,
    };
    for (const [command, pattern] of Object.entries(expected))
      assert.match(await chat.ask(`@router ${command}`), pattern, command);
    assert.equal(model.requests.length, 1);
  });

  it('changes the mode and exclusions through Configure', async () => {
    const { quickInput } = editor();
    await palette('Configure…');
    await quickInput.pick(/^Mode/);
    await quickInput.pick('Never asks');
    await quickInput.pick('Exclusions');
    await quickInput.waitFor('left out');
    await quickInput.pick('background');
    await quickInput.submit();
    await quickInput.pick('Done');
    assert.match(editor().read(CONFIG), /mode: auto # auto never asks[^]*exclude: \[background\]/);
  });

  it('puts priorities in the order that the user picks', async () => {
    const { quickInput } = editor();
    await palette('Configure…');
    await quickInput.pick('Priorities');
    await quickInput.waitFor('win a tie');
    for (const name of ['accessibility-review', 'design-system']) await quickInput.pick(name);
    await quickInput.submit();
    await quickInput.waitFor('Which comes first?');
    await quickInput.pick('design-system');
    await quickInput.pick('Done');
    assert.match(editor().read(CONFIG), /priority_order: \[design-system, accessibility-review\]/);
  });

  it('has the editor’s model write examples, which then route', async () => {
    const request = 'seventeen syllables about frogs';
    editor().model.when('<skill name="haiku"', `Here: ${JSON.stringify([request])}`);
    await palette('Write Example Requests…');
    await editor().quickInput.waitFor(/This takes \d+ requests/);
    await editor().quickInput.pick('Scripted model');
    await editor().notification(/Saved examples for 1 skill, and skipped \d+/);
    assert.deepEqual(await lastRouted(request), ['haiku']);
  });

  it('assigns a tool to the skill that the user picks', async () => {
    const done = editor().execute('contextRouter.assignTool', 'mcp_github_list_issues');
    await editor().quickInput.waitFor('to which skill');
    await editor().quickInput.submit('unit-testing');
    await done;
    assert.match(editor().read(CONFIG), /granted:\s+unit-testing: \[mcp_github_list_issues\]/);
  });

  it('creates a skill, and refuses a name that is taken', async () => {
    const { quickInput } = editor();
    await palette('New Skill…');
    await quickInput.waitFor('its name');
    await quickInput.type('release');
    await quickInput.waitFor('already a skill');
    await quickInput.type('sourdough');
    await quickInput.widget.getByText('already a skill').waitFor({ state: 'hidden' });
    await quickInput.submit();
    await quickInput.waitFor('what it does');
    await quickInput.submit('Bakes bread: "sourdough" #1');
    await eventually(() => existsSync(editor().path('.github/skills/sourdough/SKILL.md')));
    assert.match(await editor().chat.ask('@router /load sourdough'), /Pinned sourdough/);
    await editor().execute('contextRouter.reset');
    await editor().execute('workbench.action.closeAllEditors');
  });

  it('learns from a thumbs down in chat, and remembers after a restart', async () => {
    const request = 'sum up this diff in three lines';
    assert.deepEqual(await lastRouted(request), ['pr-review']);
    await editor().chat.response.getByLabel('Unhelpful').click();
    await editor().quickInput.waitFor('What should have loaded?');
    await editor().quickInput.submit('haiku');
    await editor().quickInput.waitFor('Add an example of haiku');
    await editor().quickInput.submit();
    await editor().notification('is now an example of haiku, and a counter-example of pr-review');
    assert.deepEqual(await lastRouted(request), ['haiku']);
    await lastRouted('redesign the button');
    await eventually(async () => (await statusBar()).includes('last: design-system'));
    await editor().restart();
    await eventually(async () => assert.match(await statusBar(), /0 of \d+ skills/));
    assert.deepEqual(await lastRouted(request), ['haiku']);
  });

  it('holds a correction in the same chat, against a skill that the chat has kept', async () => {
    assert.deepEqual(await lastRouted('redesign the button'), ['design-system']);
    await editor().chat.response.getByLabel('Unhelpful').click();
    await editor().quickInput.waitFor('What should have loaded?');
    await editor().quickInput.submit('tailwind-design');
    await editor().quickInput.waitFor('Add an example of tailwind-design');
    await editor().quickInput.submit();
    const toast = await editor().notification('is now an example of tailwind-design');
    await editor().chat.ask('@router redesign the button');
    assert.deepEqual(skillsIn(editor().model.last), ['tailwind-design']);
    await toast.getByRole('button', { name: 'Undo' }).click();
    await editor().notification('Took back the verdict');
    assert.doesNotMatch(editor().read(CONFIG), /redesign the button/);
  });

  it('exports the metrics, and clears the history once the user agrees', async () => {
    const exported = async () => {
      await editor().execute('contextRouter.exportMetrics');
      return editor().evaluate((vscode) => vscode.window.activeTextEditor!.document.getText());
    };
    await lastRouted('redesign the button');
    assert.match(await exported(), /Activation rate\*\* \d+%/);
    await palette('Clear History');
    await (await editor().notification('routing history')).getByRole('button', { name: 'Clear' }).click();
    await editor().notification('The history is cleared. That unloaded design-system.');
    assert.match(await exported(), /Activation rate\*\* no data/);
  });
});
