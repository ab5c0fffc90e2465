import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchersIn } from '../../src/features/setup/launch';
import { type ChatRequest, textOf } from '../support/hosts/chatCompletions';
import { copilot } from '../support/hosts/copilot';
import { GATED_FILES, git, runCli, turnsOf } from '../support/hooks';
import { scratch, skill } from '../support/scratch';

const SERVER = join(import.meta.dirname, '../support/mcpServer.js');
const FILLER =
  'Keeps the ledger of one depot in order, from goods received to the count at the end of the year.';

describe('the real Copilot runtime, after setup', () => {
  const place = scratch(GATED_FILES);
  const calls = place.path('~/calls.jsonl');
  const plugin = place.path('~/.copilot/installed-plugins/local/context-router');
  const copiesIn = (request: ChatRequest | undefined, text: string) => textOf(request).split(text).length - 1;

  before(() => {
    for (let at = 0; at < 500; at++)
      place.write({ [`.github/skills/depot-${at}/SKILL.md`]: skill(`depot-${at}`, FILLER) });
    place.write({
      '.mcp.json': { mcpServers: { github: { command: process.execPath, args: [SERVER, 'github', calls] } } },
    });
    execFileSync('git', ['init', '--quiet'], { cwd: place.workspace, env: place.env });
    assert.equal(runCli(place, ['setup', '--yes', 'copilot']).status, 0);
    assert.equal(runCli(place, ['setup', '--yes', 'claude']).status, 0);
  });

  it('adds nothing to small talk, and describes only some skills itself', async () => {
    const [request] = await copilot.turn(place, 'thanks, good morning');
    assert.match(textOf(request, 'user'), /thanks, good morning/);
    assert.doesNotMatch(textOf(request), /<context-router>/);
    assert.ok(JSON.stringify(request).includes(FILLER));
    assert.ok(!JSON.stringify(request).includes('Reviews a pull request.'));
  });

  it('sends the skill once although three hooks fire, and runs only assigned tools', async () => {
    const earlier = turnsOf(place).length;
    const names = ['github-pull_request_read', 'github-delete_repository', 'github-list_issues'];
    const steps = [
      ...names.map((name) => ({ name })),
      { name: 'context-router-router_load_skill', input: { name: 'triage' } },
      { name: 'github-list_issues' },
      { name: 'view', input: { path: place.path('.context-router.yml') } },
    ];
    const requests = await copilot.turn(place, 'review pull request 12', {
      steps,
      args: ['--plugin-dir', plugin],
    });
    assert.match(textOf(requests[0], 'user'), /review pull request 12[^]*Read the whole diff\./);
    assert.equal(copiesIn(requests[0], '<context-router>'), 1);

    const results = requests.slice(1).map(({ messages }) => messages.at(-1)?.content ?? '');
    assert.match(results[1]!, /refused github-delete_repository.*The user can assign it/);
    assert.match(results[2]!, /refused github-list_issues.*skill triage/);
    assert.match(results[3]!, /Label each issue\./);
    assert.match(results[5]!, /gating: strict/);
    const ran = readFileSync(calls, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).tool);
    assert.deepEqual(ran, ['pull_request_read', 'list_issues']);
    assert.deepEqual(
      turnsOf(place)
        .slice(earlier)
        .map(({ host }) => host),
      ['copilot', 'tools'],
    );
  });

  it('sends it again only after compaction', async () => {
    const args = ['--continue'];
    const [again] = await copilot.turn(place, 'review pull request 13', { args });
    assert.equal(copiesIn(again, 'Read the whole diff.'), 1);
    const [loaded] = await copilot.turn(place, 'triage the new issues', { args });
    assert.equal(copiesIn(loaded, 'Label each issue.'), 1);
    await copilot.turn(place, '/compact', { args });
    const [compacted] = await copilot.turn(place, 'review pull request 14', { args });
    assert.match(textOf(compacted, 'user'), /pull request 14[^]*Read the whole diff\./);
  });

  it('routes from the plugin alone, with the listing off', async () => {
    assert.equal(runCli(place, ['setup', '--yes', 'copilot', '--listing', 'off']).status, 0);
    place.write({ '.github/hooks/context-router.json': { version: 1, hooks: {} } });
    const [request] = await copilot.turn(place, 'triage the new issues', { args: ['--plugin-dir', plugin] });
    assert.match(textOf(request, 'user'), /Label each issue\./);
  });

  it('finds the unlisted skills where the host has another data folder than the shell had', () => {
    const { stdout } = spawnSync('sh', [launchersIn(place.folders.data).sh, 'list'], {
      cwd: place.workspace,
      env: { ...place.env, XDG_DATA_HOME: place.path('~/elsewhere') },
      encoding: 'utf8',
    });
    assert.match(stdout, /triage/);
  });

  it('routes and serves the tools from the user’s own settings', async () => {
    for (const host of ['copilot', 'claude']) runCli(place, ['setup', '--yes', host, '--remove']);
    assert.equal(runCli(place, ['setup', '--yes', 'copilot', '--user']).status, 0);
    const steps = [{ name: 'context-router-router_find_skill', input: { query: 'triage issues' } }];
    const requests = await copilot.turn(place, 'review pull request 15', { steps });
    assert.match(textOf(requests[0], 'user'), /Read the whole diff\./);
    assert.match(textOf(requests[1], 'tool'), /- triage/);
  });

  it('drops the user’s own skills from its listing, and still gets them', async () => {
    const own = scratch({
      '~/.copilot/skills/depot/SKILL.md': skill('depot', FILLER, { body: 'Count twice.' }),
    });
    const isListed = async () => JSON.stringify(await copilot.turn(own, 'good morning')).includes(FILLER);
    runCli(own, ['setup', '--yes', 'copilot', '--user']);
    assert.equal(await isListed(), true);
    runCli(own, ['setup', '--yes', 'copilot', '--user', '--listing', 'off']);
    assert.equal(await isListed(), false);
    assert.match(textOf((await copilot.turn(own, '/depot north'))[0], 'user'), /Count twice/);
  });

  it('takes the answer after the hook’s line, and drops Claude Code’s commands from its listing', async () => {
    const own = scratch({ '.claude/commands/depot.md': skill('depot', FILLER, { body: 'Count twice.' }) });
    git(own, 'init');
    runCli(own, ['setup', '--yes', 'copilot']);
    const requests = await copilot.turn(own, 'use the depot command');
    assert.match(textOf(requests[0], 'user'), /Count twice/);
    runCli(own, ['setup', '--yes', 'copilot', '--listing', 'off']);
    // With -p it reads that setting only from the user's own file.
    own.write({ '~/.copilot/settings.json': own.read('.github/copilot/settings.local.json') });
    assert.deepEqual(
      [requests, await copilot.turn(own, 'good morning')].map((each) =>
        JSON.stringify(each).includes(FILLER),
      ),
      [true, false],
    );
  });

  it('has the router’s tools obey Copilot’s switches, and not Claude Code’s', async () => {
    place.write({
      '~/.claude/settings.json': { skillOverrides: { triage: 'off' } },
      '~/.copilot/settings.json': { disabledSkills: ['pr-review'] },
    });
    const steps = ['triage', 'pr-review'].map((name) => ({
      name: 'context-router-router_load_skill',
      input: { name },
    }));
    const results = textOf((await copilot.turn(place, 'good morning', { steps })).at(-1), 'tool');
    assert.match(results, /Label each issue[^]*No skill is called “pr-review”/);
  });
});
