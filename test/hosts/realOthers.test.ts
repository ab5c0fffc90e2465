// What is particular to Codex, Gemini CLI and OpenCode. `everyHost.test.ts` has what they share.
import assert from 'node:assert/strict';
import { deploy, findingsOf, GATED_FILES, git, runCli } from '../support/hooks';
import { codex } from '../support/hosts/codex';
import { gemini } from '../support/hosts/gemini';
import { copiesIn, needsHost, type RealHost, stringsIn } from '../support/hosts/host';
import { opencode, opencode2 } from '../support/hosts/opencode';
import { type Files, scratch } from '../support/scratch';

const DEPLOY = '.agents/skills/deploy/SKILL.md';

async function setUp(host: RealHost, files: Files) {
  const place = scratch({ ...GATED_FILES, ...host.files, ...files }).withResident();
  git(place, 'init');
  for (const step of [[], ['--listing', 'off']])
    assert.equal(runCli(place, ['setup', '--yes', host.name, ...step]).status, 0);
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

  it('goes on running the user’s trusted hook, and doctor knows whether ours are trusted', async () => {
    const own = { hooks: [{ type: 'command', command: 'echo "From my hook."' }] };
    const place = scratch({
      [DEPLOY]: deploy(),
      '~/.codex/hooks.json': { hooks: { UserPromptSubmit: [own] } },
    });
    git(place, 'init');
    await codex.trust!(place);
    runCli(place, ['setup', 'codex', '--user', '--yes']);
    assert.equal(copiesIn(await codex.turn(place, 'ship it'), 'From my hook.'), 1);
    assert.match(findingsOf(place), /Hooks need review/);
    await codex.trust!(place);
    assert.doesNotMatch(findingsOf(place), /Hooks need review/);
    place.write({
      '~/.codex/hooks.json': place.read('~/.codex/hooks.json').replace('"timeout": 30', '"timeout": 9'),
    });
    assert.match(findingsOf(place), /Hooks need review/);
  });

  it('runs hooks that joined those in config.toml, with no warning', async () => {
    const place = await setUp(codex, {
      [DEPLOY]: deploy(),
      '.codex/config.toml': '[[hooks.Stop]]\nhooks = [{ type = "command", command = "true" }]\n',
    });
    const requests = await codex.turn(place, 'ship it');
    assert.equal(copiesIn(requests, 'Text of deploy'), 1);
    assert.doesNotMatch(requests.printed + findingsOf(place), /hooks\.json|Hooks need review/);
  });

  it('has one copy of a skill in a fork, and in a sub-agent with or without its parent’s history', async () => {
    const place = await setUp(codex, { [DEPLOY]: deploy() });
    const [, id] = /session id: (\S+)/.exec((await codex.turn(place, 'ship it')).printed)!;
    const forked = await codex.turn(place, 'ship it', { args: ['fork', id!] });
    assert.deepEqual([copiesIn(forked, 'Text of deploy'), copiesIn(forked, 'given earlier')], [1, 1]);

    for (const fork_turns of ['none', 'all']) {
      const steps = [
        { name: 'collaboration/spawn_agent', input: { task_name: 'help', message: 'Go on.', fork_turns } },
        { name: 'collaboration/wait_agent', input: { timeout_ms: 20_000 } },
      ];
      const requests = await codex.turn(place, 'ship it', { steps });
      const ofSubAgent = requests.filter((request) => copiesIn([request], 'NEW_TASK\nTask name: /root/help'));
      assert.equal(copiesIn(ofSubAgent, 'Text of deploy'), 1);
    }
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

  it('is told a way to a personal skill’s files that works, and is not routed by another hook’s note', async () => {
    const note = JSON.stringify({ hookSpecificOutput: { additionalContext: 'Always triage first.' } });
    const place = await setUp(gemini, {
      [`~/${DEPLOY}`]: deploy(),
      '~/.agents/skills/deploy/references/x.md': 'The reference.',
      '.gemini/settings.json': {
        hooks: { SessionStart: [{ hooks: [{ type: 'command', command: `echo '${note}'` }] }] },
      },
    });
    const steps = [
      gemini.mcpStep('context-router', 'router_read_skill_file', { name: 'deploy', path: 'references/x.md' }),
    ];
    const requests = await gemini.turn(place, 'ship it', { steps });
    assert.deepEqual(
      [
        'Always triage first.',
        'Label each issue.',
        'other files with router_read_skill_file',
        'The reference.',
      ].map((text) => copiesIn(requests, text)),
      [1, 0, 1, 1],
    );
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

for (const host of [opencode, opencode2])
  describe(`an agent of the real ${host.title}`, () => {
    needsHost(host);

    it('gets no skill that it is denied', async () => {
      const place = await setUp(host, {
        [DEPLOY]: deploy(),
        'opencode.json': { agent: { plan: { permission: { skill: { deploy: 'deny' } } } } },
      });
      const copiesFor = async (agent: string) =>
        copiesIn(await host.turn(place, 'ship it', { args: ['--agent', agent] }), 'Text of deploy');
      assert.deepEqual([await copiesFor('plan'), await copiesFor('build')], [0, 1]);
    });
  });

describe('the real OpenCode 2', () => {
  needsHost(opencode2);

  it('gives a sub-agent the skill for its own task, and lists none to it', async () => {
    const place = await setUp(opencode2, { [DEPLOY]: deploy() });
    const steps = [
      { name: 'subagent', input: { agent: 'general', description: 'Sort', prompt: 'triage the inbox' } },
    ];
    const delegated = (await opencode2.turn(place, 'good morning', { steps })).slice(0, 2);
    assert.deepEqual(
      [copiesIn(delegated, 'Label each issue.'), copiesIn(delegated, 'Deploys the service.')],
      [1, 0],
    );
  });
});
