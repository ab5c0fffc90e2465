import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { countAllTokens } from '../../../src/language/tokens';
import { type Editor, eventually } from '../../support/editor';
import { skill } from '../../support/scratch';
import { asking, FIGMA, MIGRATE, READ_PR } from './asking';

export function routingTests(editor: () => Editor) {
  const { ask, skills, mcpTools, skillsFor } = asking(editor);

  describe('routing', () => {
    it('sends one skill and its MCP tool, and says so in one line', async () => {
      const answer = await ask('review this PR');
      assert.deepEqual(skills(), ['pr-review']);
      assert.deepEqual(mcpTools(), [READ_PR]);
      assert.match(editor().model.last.text, /Read the description and the whole diff/);
      assert.doesNotMatch(editor().model.last.text, /design-system|database-migration|backend-developer/);
      assert.match(answer, /Done\.[^]*\nLoaded pr-review \(\d+%.*1 of 8 tools.*Full log/);
    });

    it('loads a skill for each of two intents', async () => {
      await ask('review this PR and redesign the button');
      assert.deepEqual(skills().sort(), ['design-system', 'pr-review']);
      assert.deepEqual(mcpTools().sort(), [...FIGMA, READ_PR]);
    });

    it('loads nothing for small talk', async () => {
      assert.match(await ask('good morning, how are you?'), /No skill loaded/);
      assert.deepEqual([skills(), mcpTools()], [[], []]);
    });

    it('asks about an ambiguous request, and resumes it with its attachment on a click', async () => {
      const { chat, model } = editor();
      assert.match(await ask('help me with the modal', ['src/styles.css']), /Which do you mean/);
      assert.equal(model.requests.length, 0);
      await chat.choose(/accessibility-review/);
      assert.deepEqual(skills(), ['accessibility-review']);
      assert.match(model.last.messages.at(-1).text, /--color-accent[^]*help me with the modal$/);
    });

    it('resumes on a letter', async () => {
      const [, second] = /B\. ([\w-]+)/.exec(await ask('help me with the modal'));
      assert.deepEqual(await skillsFor('b'), [second]);
      assert.match(editor().model.last.messages.at(-1).text, /help me with the modal$/);
    });

    it('gives the model the request that it asked about, where the reply picks nothing', async () => {
      await ask('help me with the modal');
      await ask('what is the difference between them?');
      assert.match(editor().model.last.text, /help me with the modal\nWhich skill.*accessibility-review/);
    });

    it('keeps the chosen skill when a button runs the request again', async () => {
      const { chat, model } = editor();
      assert.doesNotMatch(await ask('fix the modal'), /Handing/);
      await chat.choose(/accessibility-review/);
      await chat.choose('Run with debugger');
      assert.deepEqual(skills(), ['accessibility-review']);
      assert.doesNotMatch(model.last.text, /Which skill/);
    });

    it('resumes on more words', async () => {
      await ask('help me with the modal');
      assert.deepEqual(await skillsFor('keyboard focus and contrast'), ['accessibility-review']);
      assert.match(editor().model.last.messages.at(-1).text, /help me with the modal\nkeyboard focus/);
    });

    it('routes to a skill that is saved while the editor is open', async () => {
      const request = 'write a knitting pattern for socks';
      assert.deepEqual(await skillsFor(request), []);
      editor().write({
        'skills/knitting/SKILL.md': skill('knitting', 'Writes knitting patterns for socks.'),
      });
      await eventually(async () => assert.deepEqual(await skillsFor(request), ['knitting']));
    });
  });

  describe('across turns', () => {
    it('drops a single-use skill on the next topic and keeps a session skill', async () => {
      await ask('review this PR and redesign the button');
      assert.deepEqual((await skillsFor(MIGRATE)).sort(), ['database-migration', 'design-system']);
      assert.deepEqual(mcpTools(), FIGMA);
    });

    it('keeps the skill for a follow-up, and sends the earlier turns without the log line', async () => {
      editor().model.reply('Shall I check the tests too?');
      await ask('review this PR');
      assert.deepEqual(await skillsFor('yes, do it'), ['pr-review']);
      const [, asked, answered] = editor().model.last.messages;
      assert.deepEqual([asked.text, answered.text], ['review this PR', 'Shall I check the tests too?']);
    });

    it('shares nothing between two conversations', async () => {
      assert.deepEqual(await skillsFor('redesign the button'), ['design-system']);
      await editor().chat.newChat();
      assert.deepEqual(await skillsFor(MIGRATE), ['database-migration']);
      assert.doesNotMatch(editor().model.last.text, /redesign the button/);
    });

    it('journals no request while the setting is off', async () => {
      const store = (value?: boolean) =>
        editor().evaluate(
          (vscode, on) =>
            vscode.workspace.getConfiguration('contextRouter').update('journal.storeRequests', on, true),
          value,
        );
      await ask('good morning');
      await store(false);
      await ask('good evening');
      await store(true);
      await ask('good night');
      const history = await ask('/history');
      assert.deepEqual(history.match(/good \w+/g), ['good night', 'good morning']);
    });

    it('keeps a pin until it is unloaded', async () => {
      await ask('/load release');
      assert.deepEqual(await skillsFor('good morning'), ['release']);
      await ask('/unload release');
      assert.deepEqual(await skillsFor('review this PR'), ['pr-review']);
    });
  });

  describe('context', () => {
    it('passes on the workspace’s standing instructions', async () => {
      await ask('review this PR');
      assert.match(editor().model.last.text, /Indent with two spaces/);
    });

    it('sends a pasted image', async () => {
      await editor().chat.pasteImage(readFileSync('media/icon.png'));
      await ask('what is in this picture?');
      assert.deepEqual(editor().model.last.messages.at(-1).data, ['image/png']);
    });

    it('cuts an attachment to fit a small model, and says so', async () => {
      editor().write({ 'big.log': `start\n${'the same line again\n'.repeat(20_000)}end` });
      await editor().setWindow(16_000);
      try {
        assert.match(await ask('review this PR', ['big.log']), /had to be cut/);
        assert.deepEqual(skills(), ['pr-review']);
        assert.ok((await countAllTokens([editor().model.last.text]))[0] < 16_000);
      } finally {
        await editor().setWindow(200_000);
      }
    });

    it('says in its last line what a small window has cost', async () => {
      const part = (at: number) => `## Part ${at}\n\n${'a '.repeat(1_000)}`;
      const body = Array.from({ length: 12 }, (_, at) => part(at)).join('\n\n');
      editor().write({
        'skills/tome/SKILL.md': skill('tome', 'Binds books.', { frontMatter: { triggers: ['tome'] }, body }),
      });
      await editor().execute('contextRouter.rebuild');
      try {
        await editor().setWindow(8_000);
        editor().model.reply('word '.repeat(7_000));
        assert.match(await ask('bind the tome'), /tome \(.*cut to its core\)/);
        assert.match(await ask('bind the tome'), /2 earlier messages left out/);
        await editor().setWindow(1_000);
        assert.match(await ask('bind the tome'), /No skill loaded · no room for tome/);
      } finally {
        await editor().setWindow(200_000);
      }
    });

    it('sends the selection', async () => {
      await editor().openFile('src/styles.css');
      await editor().evaluate((vscode) => {
        vscode.window.activeTextEditor.selection = new vscode.Selection(1, 0, 2, 0);
      });
      await editor().execute('workbench.action.chat.attachSelection');
      await ask('what does this line do?');
      assert.match(
        editor().model.last.text,
        /<attachment path="src\/styles.css" lines="2-\d">\s+--color-accent/,
      );
    });
  });
}
