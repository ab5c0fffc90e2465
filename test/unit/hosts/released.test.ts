import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { digestOf } from '../../../src/base/paths';
import { findingsOf, runCli, snapshotOf, storeOf, turnsOf } from '../../support/hooks';
import { scratch } from '../../support/scratch';

// What version 0.1.0 left on Linux after `setup` and `--listing off` for both hosts, with and without --user, a pin,
// a prompt in each host, a `route --session` and request storage turned off. Never edit it.
const FIXTURE = readFileSync(new URL('../../fixtures/0.1.0.json', import.meta.url), 'utf8');
const REMOVALS = ['claude', 'copilot'].flatMap((host) => [[host], [host, '--user']]);

function upgraded() {
  const place = scratch();
  const values = {
    root: place.root,
    workspaceId: digestOf(place.workspace),
    configId: digestOf(place.path('.context-router.yml')),
  };
  const { before, after } = JSON.parse(FIXTURE.replace(/<<(\w+)>>/g, (_, name) => values[name]));
  const filesIn = () => Object.entries(snapshotOf(place)).filter(([, bytes]) => bytes !== null);
  place.write(before);
  const original = filesIn();
  place.write(after);
  return { place, assertRestored: () => assert.deepEqual(filesIn(), original) };
}

describe('what version 0.1.0 stored', () => {
  before(function () {
    if (process.platform !== 'linux') this.skip();
  });

  it('opens whole', async () => {
    const { place } = upgraded();
    const store = storeOf(place);
    assert.deepEqual(
      turnsOf(place).map(({ host, request }) => `${host}: ${request}`),
      ['claude: review pull request 12', 'copilot: triage the inbox', 'cli: review this'],
    );
    assert.deepEqual(store.pins(), [{ name: 'notes', level: 2 }]);
    assert.equal(store.conversation('mine').previous?.skills[0]?.name, 'pr-review');
    assert.deepEqual([store.storesRequests(), store.damagedFiles()], [false, []]);
    assert.doesNotMatch(findingsOf(place), /damaged/);
    const { entries, config } = await place.write({ '.context-router.yml': 'skills: [' }).scan();
    assert.deepEqual(
      [entries.map(({ name }) => name), config.tools.gating],
      [['notes', 'pr-review', 'triage'], 'strict'],
    );
  });

  it('keeps its hooks working in a conversation that it began', () => {
    const { place } = upgraded();
    const { hooks } = JSON.parse(readFileSync(place.path('~/.claude/settings.json'), 'utf8'));
    // This brings the command line's copy up to date, as the extension does, and leaves Claude Code's entries.
    runCli(place, ['setup', 'copilot']);
    const send = (hook_event_name: string, fields: object) =>
      spawnSync('sh', ['-c', hooks[hook_event_name][0].hooks[0].command], {
        env: place.env,
        input: JSON.stringify({ hook_event_name, session_id: 'one', cwd: place.workspace, ...fields }),
        encoding: 'utf8',
      }).stdout;
    assert.match(send('PreToolUse', { tool_name: 'mcp__github__list_issues' }), /deny/);
    assert.match(send('UserPromptSubmit', { prompt: 'triage the inbox' }), /Label each issue/);
    assert.match(findingsOf(place), /Claude Code’s set-up is incomplete or out of date/);
  });

  for (const isSetUpAgain of [false, true])
    it(`is undone by --remove${isSetUpAgain ? ', after a new set-up' : ''}`, () => {
      const { place, assertRestored } = upgraded();
      for (const args of isSetUpAgain ? REMOVALS : []) runCli(place, ['setup', ...args]);
      for (const args of REMOVALS) assert.equal(runCli(place, ['setup', ...args, '--remove']).status, 0);
      assertRestored();
    });

  it('has its hooks taken out without its record too', () => {
    const { place } = upgraded();
    place.remove(place.folders.data);
    for (const args of REMOVALS) runCli(place, ['setup', ...args, '--remove']);
    assert.doesNotMatch(JSON.stringify(snapshotOf(place)), /runtime\/context-router/);
  });
});
