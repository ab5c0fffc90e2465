import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../../../src/base/paths';
import { HOST_NAMES } from '../../../src/hosts/table';
import {
  filesOf,
  findingsOf,
  git,
  hooksIn,
  runCli,
  setUp,
  snapshotOf,
  storeOf,
  turnsOf,
} from '../../support/hooks';
import { scratch } from '../../support/scratch';

// What version 0.1.0 left on Linux after `setup` and `--listing off` for both hosts, with and without --user, a pin,
// a prompt in each host, a `route --session` and request storage turned off. Never edit it.
const FIRST = '0.1.0';
// The same from 8c64cf8, for all five hosts and with two teams' set-ups, imported examples and a lesson.
const SECOND = '8c64cf8';
const REMOVALS = ['claude', 'copilot'].flatMap((host) => [[host], [host, '--user']]);

function upgraded(release = FIRST) {
  const place = scratch();
  const values = {
    root: place.root,
    workspaceId: digestOf(place.workspace),
    configId: digestOf(place.path('.context-router.yml')),
  };
  const fixture = readFileSync(new URL(`../../fixtures/${release}.json`, import.meta.url), 'utf8')
    .replace(/<<(\w+)>>/g, (_, name) => values[name])
    .replace(/<<digest:(.*?)>>/g, (_, path) => digestOf(join(place.root, path)));
  const { before, after } = JSON.parse(fixture);
  if (release === SECOND) git(place, 'init');
  place.write(before);
  const original = filesOf(place);
  place.write(after);
  return { place, original, assertRestored: () => assert.deepEqual(filesOf(place), original) };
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
    runCli(place, ['setup', '--yes', 'copilot']);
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
      for (const args of isSetUpAgain ? REMOVALS : []) runCli(place, ['setup', '--yes', ...args]);
      for (const args of REMOVALS)
        assert.equal(runCli(place, ['setup', '--yes', ...args, '--remove']).status, 0);
      assertRestored();
    });

  it('gets back the listing that it hid in the user’s settings for one workspace', () => {
    const { place } = upgraded();
    setUp(place, 'copilot', '--listing', 'on');
    assert.deepEqual(JSON.parse(place.read('~/.copilot/settings.json')).disabledSkills, ['notes']);
  });

  it('has its hooks taken out without its record too', () => {
    const { place } = upgraded();
    place.remove(place.folders.data);
    for (const args of REMOVALS) runCli(place, ['setup', '--yes', ...args, '--remove']);
    assert.doesNotMatch(JSON.stringify(snapshotOf(place)), /runtime\/context-router/);
  });
});

describe('what 8c64cf8 stored', () => {
  before(function () {
    if (process.platform !== 'linux') this.skip();
  });
  const everySetUp = [
    ...['claude', 'opencode'].map((host) => [host, '--team']),
    ...HOST_NAMES.flatMap((host) => [[host], [host, '--user']]),
  ];

  it('opens whole', async () => {
    const { place, original } = upgraded(SECOND);
    const store = storeOf(place);
    assert.deepEqual(
      turnsOf(place).map(({ request }) => request),
      ['review pull request 12', 'is the inbox tidy?'],
    );
    assert.deepEqual(
      [store.pins(), store.conversation('mine').turns, store.damagedFiles()],
      [[{ name: 'notes', level: 2 }], 1, []],
    );
    const { entries } = await place.scan();
    assert.deepEqual(
      entries.map(({ name, manualOnly, examples }) => [name, manualOnly, ...examples]),
      [
        ['notes', false, 'jot this down'],
        ['pr-review', false],
        ['ship', false],
        ['triage', false, 'is the inbox tidy?'],
      ],
    );
    assert.match(hooksIn(place).gemini('review this'), /Read the whole diff/);
    assert.match(runCli(place, ['feedback', 'undo']).stdout, /and its lesson/);
    assert.equal(place.read('.context-router.yml'), original['workspace/.context-router.yml']);
  });

  it('is brought up to date in place, with no second copy of a hook', () => {
    const { place } = upgraded(SECOND);
    assert.match(findingsOf(place), /OpenCode’s set-up is incomplete or out of date/);
    for (const args of everySetUp) setUp(place, ...args);
    assert.doesNotMatch(findingsOf(place), /out of date/);
    const { UserPromptSubmit } = JSON.parse(place.read('~/.codex/hooks.json')).hooks;
    assert.deepEqual(
      UserPromptSubmit.map(({ hooks }) => hooks[0].command === 'my-logger'),
      [false, true],
    );
    assert.match(place.read('.opencode/plugins/context-router-listing.js'), /export default/);
    assert.match(place.read('.claude/settings.local.json.context-router'), /user-invocable-only/);
  });

  for (const isSetUpAgain of [false, true])
    it(`is undone by --remove${isSetUpAgain ? ', after a new set-up' : ''}`, () => {
      const { place, assertRestored } = upgraded(SECOND);
      runCli(place, ['feedback', 'undo']);
      for (const host of isSetUpAgain ? HOST_NAMES : [])
        for (const step of [[], ['--listing', 'off']]) setUp(place, host, ...step);
      for (const args of everySetUp) setUp(place, ...args, '--remove');
      assertRestored();
    });

  it('is undone by uninstall, also where its project has moved since', () => {
    const { place, assertRestored } = upgraded(SECOND);
    runCli(place, ['feedback', 'undo']);
    const moved = place.path('../moved');
    renameSync(place.workspace, moved);
    const elsewhere = { ...place, workspace: moved };
    assert.match(hooksIn(elsewhere).gemini('review this'), /Read the whole diff/);
    assert.match(hooksIn(elsewhere).claude('use the ship skill'), /Deploys the service/);
    assert.equal(runCli(elsewhere, ['uninstall', '--yes']).status, 0);
    renameSync(moved, place.workspace);
    assertRestored();
  });
});
