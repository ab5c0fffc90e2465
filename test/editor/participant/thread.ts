import assert from 'node:assert/strict';
import { call, type Editor, eventually } from '../../support/editor';
import { asking, BUTTON, MIGRATE, READ_PR } from './asking';

export function threadTests(editor: () => Editor) {
  const { ask, skills, mcpTools, skillsFor } = asking(editor);

  describe('the thread', () => {
    it('forgets a turn that the user has edited away', async () => {
      const { page, model, chat } = editor();
      await ask('good morning');
      await ask('redesign the button');
      await page
        .locator('.interactive-request', { hasText: 'redesign the button' })
        .getByText('redesign the button')
        .last()
        .click();
      await page.locator('.interactive-request.editing .monaco-editor.focused').waitFor();
      await page.keyboard.press('ControlOrMeta+A');
      await page.keyboard.insertText('@router review this PR');
      await page.keyboard.press('Enter');
      await eventually(() => model.requests.length === 3);
      await chat.answer();
      assert.deepEqual([skills(), mcpTools()], [['pr-review'], [READ_PR]]);
      assert.deepEqual((await ask('/history')).match(/(?<=“).*(?=”)/g), ['review this PR', 'good morning']);
    });

    it('takes a natural answer to its question, and no new task for one', async () => {
      const [, first, second] = /A\. ([\w-]+)[^]*B\. ([\w-]+)/.exec(await ask('help me with the modal'));
      assert.deepEqual(await skillsFor(`not the ${first.split('-')[0]} one`), [second]);
      await editor().chat.newChat();
      await ask('help me with the modal');
      await ask('fix the footer spacing');
      assert.doesNotMatch(editor().model.last.messages.at(-1).text, /modal/);
    });

    it('carries an attachment and the last tool calls into the next turn', async () => {
      const { model } = editor();
      model.reply(call('router_read_file', { path: BUTTON }));
      await ask(MIGRATE, ['src/styles.css']);
      await ask('undo that');
      assert.match(
        model.last.messages.at(-1).text,
        /--color-accent[^]*router_read_file[^]*Button.jsx[^]*undo that$/,
      );
    });
  });
}
