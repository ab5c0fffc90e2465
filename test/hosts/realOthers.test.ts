// What is particular to Codex, Gemini CLI and OpenCode. `everyHost.test.ts` has what they share.
import assert from 'node:assert/strict';
import { deploy, GATED_FILES, git, runCli } from '../support/hooks';
import { codex } from '../support/hosts/codex';
import { gemini } from '../support/hosts/gemini';
import { copiesIn, needsHost, type RealHost, stringsIn } from '../support/hosts/host';
import { opencode } from '../support/hosts/opencode';
import { type Files, scratch } from '../support/scratch';

const DEPLOY = '.agents/skills/deploy/SKILL.md';

async function setUp(host: RealHost, files: Files) {
  const place = scratch({ ...GATED_FILES, ...host.files, ...files }).withResident();
  git(place, 'init');
  for (const step of [[], ['--listing', 'off']])
    assert.equal(runCli(place, ['setup', host.name, ...step]).status, 0);
  await host.trust?.(place);
  return place;
}

describe('the real Codex', () => {
  needsHost(codex);

  it('loads a skill for $name by itself, with no rival, and is served one that it does not have', async () => {
    const place = await setUp(codex, { [DEPLOY]: deploy() });
    const own = await codex.turn(place, 'review with $deploy in $HOME');
    assert.deepEqual([copiesIn(own, 'Text of deploy'), copiesIn(own, '<context-router>')], [1, 0]);
    assert.equal(copiesIn(await codex.turn(place, '$triage please'), 'Label each issue.'), 1);
  });

  it('gets a long skill whole', async () => {
    const body = `\n\n${'A step that takes a line to tell.\n'.repeat(900)}`;
    const place = await setUp(codex, { [DEPLOY]: deploy('deploy', {}, body) });
    assert.equal(copiesIn(await codex.turn(place, 'ship it'), 'A step that takes a line to tell.'), 900);
  });
});

describe('the real Gemini CLI', () => {
  needsHost(gemini);
  const CODE = 'const ids: Array<string> = html.replace("&lt;", "<") && ok > 0;';

  it('gets code that decodes exactly as it is told, for /name with its listing off', async () => {
    const place = await setUp(gemini, { [DEPLOY]: deploy('deploy', {}, `\n\n${CODE}`) });
    const requests = await gemini.turn(place, '/deploy staging');
    const sent = stringsIn(requests[0]);
    assert.match(sent, /read &lt; as a less-than sign/);
    assert.ok(sent.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&').includes(CODE));
    assert.match(requests.printed, /Context Router: Loaded deploy/);
    assert.equal(copiesIn(await gemini.turn(place, 'ship it', { resume: true }), 'Text of deploy'), 1);
  });

  it('is routed by the prompt, and not by the files that it attaches', async () => {
    const place = await setUp(gemini, { [DEPLOY]: deploy(), 'notes.txt': 'ship it' });
    const requests = await gemini.turn(place, 'what is in @notes.txt');
    assert.deepEqual([copiesIn(requests, 'ship it'), copiesIn(requests, 'Text of deploy')], [1, 0]);
  });
});

describe('the real OpenCode', () => {
  needsHost(opencode);

  it('runs a skill as a command with no rival, and a sub-agent gets the skill for its own task', async () => {
    const place = await setUp(opencode, { [DEPLOY]: deploy('deploy', {}, ' Then review it.') });
    const input = { description: 'Sort', prompt: 'triage the inbox', subagent_type: 'general' };
    const requests = await opencode.turn(place, 'staging', {
      args: ['--command', 'deploy'],
      steps: [{ name: 'task', input }],
    });
    const [first, delegated] = [requests.slice(0, 1), requests.slice(0, 2)];
    assert.deepEqual([copiesIn(first, 'Text of deploy'), copiesIn(first, '<context-router>')], [1, 0]);
    assert.equal(copiesIn(delegated, 'Label each issue.'), 1);
  });
});
