import assert from 'node:assert/strict';
import { SLASH_COMMANDS } from '../../../src/features/inspect/slashCommands';
import { logLine } from '../../../src/workspace/reports/line';
import { fullLog } from '../../../src/workspace/reports/log';
import { escapeMarkdown, toMarkdown, toPlainText } from '../../../src/base/render';
import { metricsReport } from '../../../src/features/inspect/usage';
import { mcpTool, routerOver, triggered } from '../../support/router';
import { skill } from '../../support/scratch';

const tools = [mcpTool('mcp_paper_fold'), mcpTool('mcp_kiln_fire')];

async function used() {
  const session = await routerOver(
    {
      ...triggered('origami', { mcp_tools: ['paper/*'], conflicts: ['pottery'] }),
      ...triggered('pottery', { mcp_tools: ['kiln/*'] }),
      ...triggered('weaving', { unload_after: 'session', conflicts: ['sailing'] }),
      ...triggered('sailing'),
      '.claude/skills/origami/SKILL.md': skill('origami', 'An older copy.'),
      'skills/broken/SKILL.md': '---\nname: broken\n',
    },
    { tools },
  );
  for (let turn = 0; turn < 2; turn++) await session.route('some origami and then some weaving');
  return session;
}

describe('the slash commands', () => {
  const expectations = {
    '/skills':
      /Context Router[^]*Loaded\n +weaving[^]*Last turn\n +origami[^]*In conflict\n +sailing[^]*Unloaded\n +pottery[^]*Shadowed\n +origami[^]*Broken\n.*broken/,
    '/skills potter': /^4 skills\s+Unloaded\n +pottery.*\n +Triggers: pottery\n$/,
    '/tools':
      /Ranked gating[^]*last turn\n +mcp_paper_fold +assigned to origami\nHidden\n +mcp_kiln_fire +assigned to pottery/,
    '/conflicts': /Declared\n +origami ↔ pottery\n +declared for origami\n +weaving \(loaded\) ↔ sailing/,
    '/registry': /origami +skill · minimal · workspace\n +Triggers: origami · Conflicts: pottery/,
    '/budget':
      /Still loaded\n +\d+ used, 168,99\d remaining\n +weaving[^]*Last turn[^]*origami[^]*169,000 of a window of 200,000/,
    '/audit': /weaving.*\n +Loaded on turn 2: .*Stays until \/reset/,
    '/explain':
      /by words alone[^]*Candidates\n +\w+ +score \d+ · confidence \d+% · loaded\n.*trigger “\w+” \+\d+/,
    '/why origami': /Loaded: [^]*counter-example/,
    '/why pottery':
      /Not loaded: it was not among the ten best[^]*Use one of its triggers: “pottery”[^]*\/load pottery/,
    '/history': /Turn 2 +“some origami.*\n.*weaving \(\d+%, 2 turns\).*unloaded origami\nTurn 1/,
    '/hot': /origami +2 of 2 turns\n.*always_on[^]*origami \+ weaving +2 turns/,
    '/configure': /Mode +context/,
    '/rebuild': /Found 4 skills and 0 agents, with 2 problems/,
  };
  let session;
  before(async () => (session = await used()));
  for (const [typed, expected] of Object.entries(expectations))
    it(typed, async () => assert.match(await session.command(typed), expected));

  it('name a remedy in /why that can work', async () => {
    const { route, command } = await routerOver({
      ...triggered('origami', { conflicts: ['pottery'] }),
      ...triggered('pottery'),
      ...triggered('weaving', { negative_triggers: ['basket'] }),
    });
    await command('/load origami');
    await route('pottery, and some basket weaving');
    assert.match(await command('/why pottery'), /change that\n +Release origami with \/unload origami/);
    assert.match(await command('/why weaving'), /change that\n +Leave those words out/);
  });

  it('suggest only each other', () => {
    for (const name of Object.values(SLASH_COMMANDS).flatMap(({ next }) => next))
      assert.ok(name in SLASH_COMMANDS, name);
  });

  it('cut a long list', async () => {
    const { command } = await routerOver(
      Object.assign({}, ...Array.from({ length: 40 }, (_, at) => triggered(`skill${at}`))),
    );
    assert.match(await command('/skills'), /…and 25 more/);
  });
});

describe('the log', () => {
  it('says in one line what loaded, why, the tools and the budget', async () => {
    const decision = await (
      await routerOver(triggered('origami', { on: 'crane', mcp_tools: ['paper/*'] }), { tools })
    ).route('a crane');
    assert.match(
      logLine(decision, true),
      /^Loaded origami \(\d+%, .*“crane”\) · 1 of 2 tools · \d+ of 169,000 tokens$/,
    );
    assert.doesNotMatch(logLine(decision, false), /crane/);
  });

  it('feeds the metrics, with the latest word on each turn', async () => {
    const { store, status, route } = await used();
    await route('what is the capital of Peru?');
    const [first, second] = status().turns;
    for (const [{ id }, verdict] of [
      [first, 'right'],
      [second, 'right'],
      [second, 'wrong'],
    ])
      store.record({ version: 1, type: 'feedback', at: 1, turnId: id, verdict });
    assert.match(
      toPlainText(metricsReport(status())),
      /Activation rate +67% \(2 of 3\)[^]*Accuracy from feedback +50% \(1 of 2\)\n +Corrections per request +0.33/,
    );
  });
});

describe('users’ text', () => {
  it('is escaped for Markdown', () => {
    assert.equal(
      escapeMarkdown('![a](http://x) <b> www.x.org $(bug)\n# `c`'),
      '\\!\\[a\\]\\(http\\://x) \\<b\\> www\\.x.org \\$\\(bug) \\# \\`c\\`',
    );
    assert.deepEqual(['1. one', '- two', '3) three', '0.5 (of 2)', 'pr-review: 3.5'].map(escapeMarkdown), [
      '1\\. one',
      '\\- two',
      '3\\) three',
      '0.5 (of 2)',
      'pr-review: 3.5',
    ]);
  });

  it('stays text in every report', async () => {
    const hostile = '[x](command:evil) <img src=x> \u001b[31m';
    const session = await routerOver({
      'skills/a/SKILL.md': skill(`origami ${hostile}`, hostile, {
        frontMatter: { triggers: ['origami', hostile] },
      }),
    });
    await session.route(`origami ${hostile}`);
    const commands = ['/skills', '/registry', '/budget', '/audit', '/explain', '/history', '/hot'];
    for (const report of [
      fullLog(session.status().lastTurn),
      ...(await Promise.all(commands.map((typed) => session.report(typed)))),
    ]) {
      assert.match(toMarkdown(report), /evil/);
      assert.doesNotMatch(toMarkdown(report), /(?<!\\)[[\]<>]/);
      assert.ok(!toPlainText(report).includes('\u001b'));
    }
  });
});
