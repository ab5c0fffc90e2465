import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { claude } from '../support/hosts/claude';
import { copiesIn, needsHost, stringsIn } from '../support/hosts/host';
import { CLI, deploy, findingsOf, GATED_FILES, git, runCli, turnsOf } from '../support/hooks';
import { type Files, scratch, skill } from '../support/scratch';

const SERVER = join(import.meta.dirname, '../support/mcpServer.js');
const REVIEW = 'Read the whole diff.';

function setUp(files: Files = {}) {
  const place = scratch({ ...GATED_FILES, ...files });
  git(place, 'init');
  assert.equal(runCli(place, ['setup', '--yes', 'claude']).status, 0);
  return place;
}

describe('the real Claude Code, after setup', () => {
  needsHost(claude);

  it('gets a skill once, for the prompt that needs it, and again after compaction', async () => {
    const place = setUp();
    const next = (prompt: string) => claude.turn(place, prompt, { args: ['--continue'] });
    assert.equal(copiesIn(await claude.turn(place, 'good morning'), '<context-router>'), 0);
    assert.equal(copiesIn(await next('review pull request 12'), REVIEW), 1);
    assert.equal(copiesIn(await next('review pull request 12'), REVIEW), 1);
    const followUp = await next('yes, do it');
    assert.deepEqual([copiesIn(followUp, REVIEW), copiesIn(followUp, 'given earlier')], [1, 2]);
    await next('/compact');
    assert.match(
      stringsIn((await next('review pull request 13')).at(-1)),
      /pull request 13[^]*Read the whole diff/,
    );
    assert.match(findingsOf(place), /Claude Code’s hook is installed, and last ran here at/);
  });

  it('has one copy where two different hooks call the router', async () => {
    const hooks = [{ type: 'command', command: process.execPath, args: [CLI, 'hook', 'claude'] }];
    const place = setUp({ '~/.claude/settings.json': { hooks: { UserPromptSubmit: [{ hooks }] } } });
    assert.equal(copiesIn(await claude.turn(place, 'review pull request 12'), '<context-router>'), 1);
  });

  it('has one copy in a fork', async () => {
    const place = setUp();
    await claude.turn(place, 'review pull request 12');
    const forked = await claude.turn(place, 'review pull request 13', {
      args: ['--continue', '--fork-session'],
    });
    assert.deepEqual([copiesIn(forked, REVIEW), copiesIn(forked, 'given earlier')], [1, 1]);
    assert.equal(
      copiesIn(await claude.turn(place, 'review pull request 14', { args: ['--continue'] }), REVIEW),
      1,
    );
  });

  it('does not route the end of a background task', async () => {
    const place = setUp();
    const input = {
      description: 'triage the inbox',
      prompt: 'Say done.',
      subagent_type: 'general-purpose',
      run_in_background: true,
    };
    const requests = await claude.turn(place, 'review pull request 12', {
      steps: [{ name: 'Agent', input }],
    });
    assert.match(stringsIn(requests.at(-1)), /<task-notification>[^]*triage the inbox/);
    assert.equal(copiesIn(requests, 'Label each issue.'), 0);
    assert.deepEqual(
      turnsOf(place).map(({ request }) => request),
      ['review pull request 12', 'Say done.'],
    );
  });

  it('runs a skill that is handed to it, with that skill’s own hook', async () => {
    const hooks = {
      PreToolUse: [
        { matcher: 'Bash', hooks: [{ type: 'command', command: 'echo No shell here >&2; exit 2' }] },
      ],
    };
    const place = setUp({ '.claude/skills/ship/SKILL.md': deploy('deploy', { hooks }) });
    const steps = [
      { name: 'mcp__context-router__router_load_skill', input: { name: 'deploy' } },
      { name: 'Skill', input: { skill: 'ship' } },
      { name: 'Bash', input: { command: 'touch ran' } },
    ];
    const requests = await claude.turn(place, 'ship it', {
      steps,
      args: ['--allowedTools', 'Skill,Bash,mcp__context-router'],
    });
    assert.equal(copiesIn(requests.slice(0, 2), 'Run the skill ship with the Skill tool'), 2);
    assert.deepEqual(
      [copiesIn(requests.slice(0, 2), 'Text of deploy'), copiesIn(requests, 'Text of deploy')],
      [0, 1],
    );
    assert.match(stringsIn(requests.at(-1)), /No shell here/);
    assert.ok(!existsSync(place.path('ran')));
    assert.match(JSON.stringify(requests[0]), /search with router_find_skill/);
  });

  it('with its listing off, names only a skill that it must run, and still runs both kinds', async () => {
    const place = setUp({
      '.claude/skills/ship/SKILL.md': deploy('deploy', { model: 'opus' }),
      '.claude/skills/water-plants/SKILL.md': skill('water-plants', 'Keeps ferns alive.', {
        body: 'Mist daily.',
      }),
    });
    runCli(place, ['setup', '--yes', 'claude', '--listing', 'off']);
    place.write({ '.claude/skills/added-later/SKILL.md': skill('added-later', 'Polishes brass.') });
    const requests = await claude.turn(place, 'ship it', {
      steps: [{ name: 'Skill', input: { skill: 'ship' } }],
      args: ['--allowedTools', 'Skill'],
    });
    assert.deepEqual(
      ['water-plants', 'Polishes brass', 'Deploys the service', 'Text of deploy'].map((text) =>
        copiesIn(requests, text),
      ),
      [0, 0, 0, 1],
    );
    assert.equal(copiesIn(await claude.turn(place, '/water-plants'), 'Mist daily.'), 1);
  });

  it('gives a sub-agent the skill for its own task, with that skill’s tools, and tells the user', async () => {
    const place = setUp({
      '.mcp.json': { mcpServers: { github: { command: process.execPath, args: [SERVER, 'github'] } } },
    });
    const input = {
      description: 'Sort',
      prompt: 'triage the inbox',
      subagent_type: 'general-purpose',
      run_in_background: false,
    };
    const requests = await claude.turn(place, 'review pull request 12', {
      steps: [{ name: 'Agent', input }, claude.mcpStep('github', 'list_issues')],
    });
    assert.deepEqual(
      [REVIEW, 'Label each issue.', 'Result of github/list_issues'].map((text) =>
        copiesIn(requests.slice(0, 3), text),
      ),
      [0, 1, 1],
    );
    assert.match(requests.printed, /Context Router: Loaded pr-review[^]*for a sub-agent: Loaded triage/);
    assert.equal(
      copiesIn(await claude.turn(place, 'triage the inbox', { resume: true }), '<skill name="triage"'),
      1,
    );
  });

  it('runs only assigned tools', async () => {
    const calls = scratch().path('~/calls.jsonl');
    const gated = setUp({
      '.mcp.json': { mcpServers: { github: { command: process.execPath, args: [SERVER, 'github', calls] } } },
    });
    const steps = ['delete_repository', 'pull_request_read'].map((tool) => ({
      name: `mcp__github__${tool}`,
    }));
    const requests = await claude.turn(gated, 'review pull request 12', {
      steps,
      args: ['--allowedTools', 'mcp__github'],
    });
    assert.match(stringsIn(requests.at(-1)), /refused mcp__github__delete_repository/);
    assert.equal(JSON.parse(readFileSync(calls, 'utf8')).tool, 'pull_request_read');
  });

  it('routes from the user’s own settings, and no longer after removal', async () => {
    const place = scratch(GATED_FILES);
    runCli(place, ['setup', '--yes', 'claude', '--user']);
    assert.equal(copiesIn(await claude.turn(place, 'review pull request 12'), REVIEW), 1);
    runCli(place, ['setup', '--yes', 'claude', '--user', '--remove']);
    assert.equal(copiesIn(await claude.turn(place, 'review pull request 13'), REVIEW), 0);
    assert.doesNotMatch(readFileSync(place.path('~/.claude.json'), 'utf8'), /"context-router"/);
  });
});
