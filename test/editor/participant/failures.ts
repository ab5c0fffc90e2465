import assert from 'node:assert/strict';
import { call, type Editor, eventually, fail, hang } from '../../support/editor';
import { asking, MIGRATE, READ_PR } from './asking';

export function failureTests(editor: () => Editor) {
  const { ask, send, mcpTools, skillsFor } = asking(editor);

  describe('when something goes wrong', () => {
    const TWO_SKILLS = 'review this PR and redesign the button';
    const assertCleanedUp = async () =>
      assert.deepEqual((await skillsFor(MIGRATE)).sort(), ['database-migration', 'design-system']);

    for (const [trouble, reply, message] of [
      ['a refusal of consent', fail('Denied', 'NoPermissions'), /may not use this model/],
      ['an exhausted quota', fail('Monthly limit reached', 'Blocked'), /quota[^]*Monthly limit reached/],
      ['an overflow', fail('Message exceeds token limit.'), /too large for this model/],
      ['a timeout', fail('Request took too long'), /broke off: Request took too long/],
      ['an empty reply', [], /empty reply/],
    ]) {
      it(`explains ${trouble}, and cleans up`, async () => {
        editor().model.reply(reply);
        assert.match(await ask(TWO_SKILLS), message);
        await assertCleanedUp();
      });
    }

    it('keeps the words of a stream that dies', async () => {
      const { chat, model } = editor();
      const shown = eventually(async () => assert.match(await chat.text(), /So far so good/));
      model.reply(['So far so good.\n\n', shown, fail('socket hang up')]);
      assert.match(await ask(TWO_SKILLS), /So far so good[^]*broke off: socket hang up/);
      await assertCleanedUp();
    });

    it('keeps its notes out of a code block that the model left open', async () => {
      editor().model.reply(call('teleport'), '```js\nconst cutShort =');
      await ask('review this PR');
      assert.match(
        await editor().chat.response.locator('blockquote').first().innerText(),
        /teleport was refused/,
      );
    });

    it('cleans up after a cancellation, even if the model never stops', async () => {
      const { chat, model } = editor();
      model.reply(['Thinking', hang]);
      await send(TWO_SKILLS);
      await eventually(() => model.last);
      await chat.cancel();
      await assertCleanedUp();
    });

    it('cleans up after a cancellation at a confirmation', async () => {
      const { chat, model } = editor();
      model.reply(call(READ_PR));
      await send(TWO_SKILLS);
      await chat.confirmation().waitFor();
      await chat.cancel();
      await assertCleanedUp();
    });

    it('names a broken config on each turn, and keeps the last good one', async () => {
      const good = editor().read('.context-router.yml');
      editor().write({ '.context-router.yml': 'skills: [unclosed' });
      try {
        await eventually(async () => assert.match(await ask('review this PR'), /\.context-router\.yml/));
        assert.match(await ask('review this PR'), /\.context-router\.yml/);
        assert.deepEqual(mcpTools(), [READ_PR]);
      } finally {
        editor().write({ '.context-router.yml': good });
      }
      await eventually(async () => assert.doesNotMatch(await ask('review this PR'), /\.context-router\.yml/));
    });

    it('lists a broken skill with its cause, and routes the others', async () => {
      editor().write({ 'skills/torn/SKILL.md': '---\nname: torn\n' });
      await eventually(async () => assert.match(await ask('/skills torn'), /no closing/));
      assert.deepEqual(await skillsFor('review this PR'), ['pr-review']);
    });
  });
}
