import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { call, type Editor, eventually } from '../../support/editor';
import { asking, BUTTON, READ_PR } from './asking';

export function toolTests(editor: () => Editor) {
  const { ask, send, skills } = asking(editor);

  describe('tools', () => {
    let earlierCalls;
    const calls = () => editor().mcpCalls().slice(earlierCalls);
    beforeEach(() => (earlierCalls = editor().mcpCalls().length));

    it('runs an MCP call only after confirmation', async () => {
      const { chat, model } = editor();
      model.reply(call(READ_PR, { id: '7' }), 'Ready to merge.');
      await send('review this PR');
      await chat.confirmation().waitFor();
      assert.deepEqual(calls(), []);
      await chat.allow();
      assert.match(await chat.answer(), /Ready to merge/);
      assert.deepEqual(calls(), [{ server: 'github', tool: 'pull_request_read', input: { id: '7' } }]);
      assert.deepEqual(model.last.toolResults, ['Result of github/pull_request_read for {"id":"7"}']);
    });

    it('refuses a hidden tool and an unknown one', async () => {
      editor().model.reply([call('mcp_github_delete_repository'), call('teleport')]);
      const answer = await ask('review this PR');
      assert.deepEqual(calls(), []);
      const [hidden, unknown] = editor().model.last.toolResults;
      assert.match(hidden, /refused and not run: it is hidden/);
      assert.match(unknown, /no such tool/);
      assert.match(answer, /mcp_github_delete_repository was refused[^]*teleport was refused/);
    });

    it('tells the model of a skipped call', async () => {
      const { chat, model } = editor();
      model.reply(call(READ_PR));
      await send('review this PR');
      await chat.skip();
      assert.match(await chat.answer(), /Loaded pr-review/);
      assert.match(model.last.toolResults[0], /skip/);
      assert.deepEqual(calls(), []);
    });

    it('tells the model of a failed call', async () => {
      const { chat, model } = editor();
      model.reply(call(READ_PR, { fail: 'No such pull request' }));
      await send('review this PR');
      await chat.allow();
      assert.match(await chat.answer(), /Loaded pr-review/);
      assert.match(model.last.toolResults[0], /No such pull request/);
    });

    it('lets the model load a skill and read its bundled file mid-task', async () => {
      const { model } = editor();
      model.reply(call('router_read_skill_file', { name: 'release', path: 'references/rollback.md' }));
      assert.match(await ask('review this PR'), /Loaded pr-review.*release/);
      assert.match(model.last.toolResults[0], /Stop the rollout/);
    });

    it('searches and reads inside the workspace only', async () => {
      const { model } = editor();
      model.reply([
        call('router_search', { text: 'function button' }),
        call('router_read_file', { path: BUTTON }),
        call('router_read_file', { path: editor().path('~/private.txt') }),
      ]);
      await ask('where is it defined?');
      const [found, read, outside] = model.last.toolResults;
      assert.match(found, /^src\/components\/Button.jsx:1: /);
      assert.equal(read, editor().read(BUTTON));
      assert.match(outside, /outside the workspace/);
    });

    it('edits a file after confirmation, and Undo takes it back', async () => {
      const { chat, model } = editor();
      const original = editor().read(BUTTON);
      model.reply(call('router_edit_file', { path: BUTTON, oldText: "'primary'", newText: "'quiet'" }));
      await send('redesign the button');
      await chat.confirmation().waitFor();
      assert.equal(editor().read(BUTTON), original);
      await chat.allow();
      await chat.answer();
      assert.equal(editor().read(BUTTON), original.replace('primary', 'quiet'));

      await editor().openFile(BUTTON);
      await editor().execute('undo');
      await editor().execute('workbench.action.files.save');
      assert.equal(editor().read(BUTTON), original);
    });

    it('undoes a turn’s edits with one button, but not over later changes', async () => {
      const { chat, model } = editor();
      const original = editor().read(BUTTON);
      model.reply([
        call('router_edit_file', { path: BUTTON, oldText: "'primary'", newText: "'quiet'" }),
        call('router_edit_file', { path: 'src/New.jsx', newText: 'new' }),
      ]);
      await send('redesign the button');
      await chat.allow();
      await chat.allow();
      assert.match(await chat.answer(), /Restore Checkpoint does not take that back/);
      await editor().screenshot('undo.png');

      const typeIn = (text: string) =>
        editor().evaluate(
          (vscode, text) =>
            vscode.window.activeTextEditor.edit((edit) => edit.replace(new vscode.Range(0, 0, 9, 0), text)),
          text,
        );
      await editor().openFile('src/New.jsx');
      await typeIn('mine');
      await chat.click('Undo these edits');
      await editor().notification('Nothing was undone, since src/New.jsx changed');
      await typeIn('new');
      await chat.click('Undo these edits');
      await editor().notification('Undid the edits to 2 files');
      assert.deepEqual([editor().read(BUTTON), existsSync(editor().path('src/New.jsx'))], [original, false]);
    });

    it('saves an edit to a file with unsaved changes, and says so first', async () => {
      const { chat, model } = editor();
      editor().write({ 'draft.txt': 'one' });
      await editor().openFile('draft.txt');
      await editor().evaluate((vscode) =>
        vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'mine ')),
      );
      model.reply(call('router_edit_file', { path: 'draft.txt', oldText: 'one', newText: 'two' }));
      await send('redesign the button');
      await editor().page.getByText('has unsaved changes, which will be saved').first().waitFor();
      await chat.allow();
      await chat.answer();
      assert.equal(editor().read('draft.txt'), 'mine two');
    });

    it('creates a file when allowed, and not when skipped', async () => {
      const { chat, model } = editor();
      model.reply(
        ['a', 'b'].map((name) => call('router_edit_file', { path: `notes/${name}.txt`, newText: name })),
      );
      await send('redesign the button');
      await chat.skip();
      await chat.allow();
      await chat.answer();
      assert.equal(existsSync(editor().path('notes/a.txt')), false);
      assert.equal(editor().read('notes/b.txt'), 'b');
    });

    it('does not ask to confirm an edit that cannot be made', async () => {
      editor().model.reply([
        call('router_edit_file', { path: '../outside.txt', newText: 'x' }),
        call('router_edit_file', { path: BUTTON, oldText: 'absent', newText: 'x' }),
      ]);
      await ask('redesign the button');
      assert.match(editor().model.last.toolResults.join(), /outside the workspace.*occurs 0 times/);
    });

    it('runs a command after confirmation', async () => {
      const { chat, model } = editor();
      const input = {
        explanation: 'Multiply',
        goal: 'Multiply',
        isBackground: false,
        mode: 'sync',
        timeout: 30_000,
      };
      model.reply(call('run_in_terminal', { ...input, command: 'node -p 6*7 > sum.txt' }));
      await send('review this PR');
      await chat.allow();
      await chat.answer();
      await eventually(() => assert.equal(editor().read('sum.txt').trim(), '42'));
    });

    it('pauses after 25 tool rounds, and continues with the same skill', async () => {
      const { chat, model } = editor();
      model.reply(...Array(25).fill(call('router_read_file', { path: BUTTON })));
      assert.match(await ask('review this PR'), /Paused at the limit of 25/);
      assert.equal(model.requests.length, 25);
      await chat.choose('Continue');
      assert.deepEqual(skills(), ['pr-review']);
    });
  });
}
