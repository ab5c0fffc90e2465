import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { countAllTokens } from '../../src/text/tokens';
import {
  call,
  EXAMPLE_WORKSPACE,
  eventually,
  fail,
  hang,
  mcpToolsIn,
  skillsIn,
  useEditor,
} from '../support/editor';
import { skill } from '../support/scratch';

const READ_PR = 'mcp_github_pull_request_read';
const FIGMA = ['mcp_figma_get_design', 'mcp_figma_get_variables'];
const BUTTON = 'src/components/Button.jsx';
const MIGRATE = 'write a migration that drops the nickname column';

describe('@router', () => {
  const editor = useEditor({
    copy: EXAMPLE_WORKSPACE,
    mcpServers: ['github', 'figma', 'postgres'],
    files: { '~/private.txt': 'not for the model', 'AGENTS.md': 'Indent with two spaces.' },
  });
  const ask = (request, attach?) => editor().chat.ask(`@router ${request}`, attach);
  const send = (request) => editor().chat.send(`@router ${request}`);
  const skills = () => skillsIn(editor().model.last);
  const mcpTools = () => mcpToolsIn(editor().model.last);
  const skillsFor = async (request) => {
    const before = editor().model.requests.length;
    await ask(request);
    assert.equal(editor().model.requests.length, before + 1, `"${request}" did not reach the model once`);
    return skills();
  };

  before('wait for the editor to find its MCP servers', () =>
    eventually(async () => {
      await editor().chat.ask('hello');
      assert.equal(mcpTools().length, 8);
    }),
  );

  beforeEach(async () => {
    await editor().execute('workbench.action.closeAllEditors');
    await editor().chat.newChat();
  });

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
      assert.doesNotMatch(await ask('fix the crash in the modal'), /Handing/);
      await chat.choose(/accessibility-review/);
      await chat.choose('Run without debugger');
      assert.deepEqual(skills(), ['accessibility-review']);
      assert.doesNotMatch(model.last.text, /Which skill/);
    });

    it('resumes on more words', async () => {
      await ask('help me with the modal');
      assert.deepEqual(await skillsFor('keyboard focus is broken'), ['accessibility-review']);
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

  describe('when something goes wrong', () => {
    const TWO_SKILLS = 'review this PR and redesign the button';
    const assertCleanedUp = async () =>
      assert.deepEqual((await skillsFor(MIGRATE)).sort(), ['database-migration', 'design-system']);

    for (const [trouble, reply, message] of [
      ['a refusal of consent', fail('Denied', 'NoPermissions'), /may not use this model/],
      ['an exhausted quota', fail('Monthly limit reached', 'Blocked'), /quota[^]*Monthly limit reached/],
      ['an overflow', fail('Message exceeds token limit.'), /too large for this model/],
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
});
