// The forms that each host gives its prompts, skills and switches.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { statSync, utimesSync } from 'node:fs';
import { recallFrom } from '../../../src/hosts/gemini/recall';
import { typedIn } from '../../../src/delivery/hooks/typedText';
import { entitiesIn } from '../../../src/routing/request/entities';
import { CLI, deploy, findingsOf, GATED_FILES, hooksIn, runCli, setUp, turnsOf } from '../../support/hooks';
import { type Files, scratch, skill } from '../../support/scratch';

const DEPLOY = '.claude/skills/deploy/SKILL.md';
const PASTED = /Text of deploy/;
const over = (files: Files) => hooksIn(scratch(files));

describe('what a host puts around a prompt', () => {
  it('is not the request in its middle either', () => {
    assert.equal(typedIn('what is <ide_selection>ship it</ide_selection>this').text, 'what is this');
  });

  for (const [host, around] of [
    ['claude', '<ide_selection file="a.ts">a </ide_selection> ship it</ide_selection>\n*'],
    ['gemini', '<hook_context>Remember: ship it</hook_context>\n\n*'],
    [
      'claude',
      '<ide_selection>The user selected the lines 1 to 2 from src/a.ts:\nship it</ide_selection>\n*',
    ],
    [
      'claude',
      '<ide_opened_file>The user opened the file ship it.md in the IDE.</ide_opened_file>*<system-reminder>ship it</system-reminder>',
    ],
    [
      'codex',
      '# Context from my IDE setup:\n\n## Active selection of the file:\nship it\n## My request for Codex:\n*',
    ],
  ] as const)
    it(`is not the request: ${around.slice(0, 18)}`, () => {
      const place = scratch({ ...GATED_FILES, [DEPLOY]: deploy() });
      const prompt = hooksIn(place)[host];
      const answers = ['good morning', 'review this', 'yes, do it'].map((typed) =>
        prompt(around.replace('*', typed)),
      );
      assert.doesNotMatch(answers.join(), PASTED);
      assert.match(answers[2]!, /pr-review/);
      assert.deepEqual(
        turnsOf(place).map(({ request }) => request),
        ['good morning', 'review this', 'yes, do it'],
      );
    });

  it('names files in play', () => {
    const place = scratch({ [DEPLOY]: deploy('deploy', { paths: 'charts/**' }) });
    const opened = `<ide_opened_file>The user opened the file ${place.path('charts/a b.yaml')} in the IDE.</ide_opened_file>`;
    assert.match(hooksIn(place).claude(`${opened}\nship it`), PASTED);
    hooksIn(place).codex(
      '# Context from my IDE setup:\n\n## Active file: lib/home.dart\n\n## My request for Codex:\nwhy?',
    );
    assert.match(JSON.stringify(turnsOf(place)[1]!.decision.signals), /dart/);
  });

  it('leaves a person’s own markup', () => {
    assert.match(over({ [DEPLOY]: deploy() }).claude('<my-note>ship it</my-note>'), PASTED);
  });
});

describe('Codex', () => {
  const plugin = (config = '') => ({
    '~/.codex/plugins/cache/market/kit/1.0.0/skills/deploy/SKILL.md': deploy(),
    '~/.codex/config.toml': `[plugins."kit@market"]\nenabled = true\n${config}`,
  });

  it('calls a plugin’s skill plugin:name, in its switches and its mentions', () => {
    assert.match(over(plugin()).codex('ship it'), PASTED);
    assert.equal(over(plugin()).codex('ship it with $kit:deploy'), '');
    assert.equal(
      over(plugin('[[skills.config]]\nname = "kit:deploy"\nenabled = false')).codex('ship it'),
      '',
    );
  });

  it('alone has its built-in skills, unless they are off, and doctor passes over them', () => {
    const place = scratch({
      '~/.codex/skills/.system/deploy/SKILL.md': deploy('deploy', { trigers: 'x' }, ' [a](gone.md)'),
    });
    assert.match(hooksIn(place).codex('ship it'), PASTED);
    assert.deepEqual([hooksIn(place).claude('ship it'), findingsOf(place)], ['', '']);
    assert.equal(
      hooksIn(place.write({ '~/.codex/config.toml': '[skills.bundled]\nenabled = false' })).codex('ship it'),
      '',
    );
  });

  it('and OpenCode find a skill inside another', () => {
    const hooks = over({
      '.agents/skills/ops/SKILL.md': skill('ops', 'Runs things.'),
      '.agents/skills/ops/deploy/SKILL.md': deploy(),
    });
    assert.deepEqual(
      ['codex', 'opencode', 'gemini'].map((host) => PASTED.test(hooks[host]('ship it'))),
      [true, true, false],
    );
  });
});

describe('Claude Code', () => {
  const KIT = { '~/.claude/skills/kit/.claude-plugin/plugin.json': { name: 'kit' } };

  it('takes a folder with a manifest among its skills for a plugin', () => {
    const files = {
      ...KIT,
      '~/.claude/skills/kit/skills/deploy/SKILL.md': deploy('deploy', { hooks: { Stop: ['x'] } }),
    };
    assert.match(over(files).claude('ship it'), /Run the skill kit:deploy with the Skill tool/);
    assert.equal(
      over({
        ...files,
        '~/.claude/skills/kit/SKILL.md': deploy(),
        '~/.claude/settings.json': { enabledPlugins: { 'kit@skills-dir': false } },
      }).claude('ship it'),
      '',
    );
  });

  it('obeys an administrator’s drop-in files, the last one first', async () => {
    const place = scratch({
      [DEPLOY]: deploy(),
      '~/.claude/plugins/installed_plugins.json': { plugins: { 'kit@market': [{ installPath: '~/kit' }] } },
      '~/kit/skills/lint/SKILL.md': skill('lint', 'Lints.'),
      '~/managed/.claude/skills/audit/SKILL.md': skill('audit', 'Audits.'),
    });
    const usableWith = async (files: Files) => {
      const folders = { ...place.folders, hosts: { claude: { managed: place.path('~/managed') } } };
      return (await place.write(files).scan({ folders, caller: { host: 'claude' } })).entries.map(
        ({ name }) => name,
      );
    };
    const [first, last] = ['10', '20'].map((name) => `~/managed/managed-settings.d/${name}.json`);
    assert.deepEqual(await usableWith({ [first]: { skillOverrides: { deploy: 'off' } } }), ['audit', 'lint']);
    assert.deepEqual(await usableWith({ [last]: { skillOverrides: { deploy: 'on' } } }), [
      'audit',
      'deploy',
      'lint',
    ]);
    for (const lock of [true, ['skills']])
      assert.deepEqual(
        await usableWith({
          [last]: { skillOverrides: { deploy: 'on' }, strictPluginOnlyCustomization: lock },
        }),
        ['audit', 'lint'],
      );
  });

  it('gets a plugin’s skill that is asked for by its full name, beside a personal one', () => {
    const { claude } = over({
      '~/.claude/plugins/installed_plugins.json': { plugins: { 'kit@market': [{ installPath: '~/kit' }] } },
      '~/kit/skills/tdd/SKILL.md': skill('tdd', 'Writes the test first.', { body: 'The plugin’s.' }),
      '~/.claude/skills/tdd/SKILL.md': skill('tdd', 'Works test first, by tdd.', {
        body: 'The personal one.',
      }),
    });
    assert.deepEqual(claude('use kit:tdd').match(/The (plugin|personal)/g), ['The plugin']);
  });

  it('has /name for a command, even where a folder has that name', () => {
    const hooks = over({
      [DEPLOY]: deploy(),
      '.claude/skills/tmp/SKILL.md': skill('tmp', 'Tidies.', { body: 'Text of tmp.' }),
    });
    assert.equal(hooks.claude('/tmp ship it'), '');
    assert.match(hooks.gemini('/tmp now'), /Text of tmp/);
    assert.match(over({ [DEPLOY]: deploy() }).claude('/tmp is full, ship it'), PASTED);
  });

  it('gets a skill again once an older file is copied over it, and not for a mere touch', () => {
    const place = scratch({ [DEPLOY]: deploy() });
    const { claude } = hooksIn(place);
    const { mtime } = statSync(place.path(DEPLOY));
    claude('ship it');
    utimesSync(place.write({ [DEPLOY]: deploy('older') }).path(DEPLOY), mtime, mtime);
    assert.match(claude('ship it'), /Text of older/);
    assert.match((place.write({ [DEPLOY]: deploy('older') }), claude('ship it')), /given earlier/);
  });
});

describe('OpenCode', () => {
  const denial = { permission: { skill: { deploy: 'deny' } } };

  for (const [path, content] of [
    ['opencode.json', { agent: { plan: denial } }],
    [
      'opencode.json',
      { agents: { plan: { permissions: [{ action: 'skill', resource: 'deploy', effect: 'deny' }] } } },
    ],
    ['.opencode/agents/plan.md', skill('plan', 'Plans.', { frontMatter: denial })],
  ] as const)
    it(`keeps a skill from the one agent that is denied it, in ${path}`, () => {
      const place = scratch({ [DEPLOY]: deploy(), [path]: content });
      assert.match(hooksIn(place).opencode('ship it', { agent: 'build' }), PASTED);
      assert.equal(hooksIn(place).opencode('ship it', { agent: 'plan', session: 'one' }), '');
      const load = {
        event: 'before-tool',
        session: 'one',
        tool: 'context-router_router_load_skill',
        input: { name: 'deploy' },
      };
      assert.match(runCli(place, ['hook', 'opencode'], load).stdout, /may not load/);
    });

  it('follows its environment', () => {
    const place = scratch({
      '~/more/skills/deploy/SKILL.md': deploy(),
      '.agents/skills/triage/SKILL.md': GATED_FILES['.github/skills/triage/SKILL.md'],
    });
    Object.assign(place.env, {
      OPENCODE_CONFIG_DIR: place.path('~/more'),
      OPENCODE_DISABLE_EXTERNAL_SKILLS: 'true',
    });
    assert.match(hooksIn(place).opencode('ship it'), PASTED);
    assert.equal(hooksIn(place).opencode('use the triage skill'), '');
    assert.match(hooksIn(place).codex('use the triage skill'), /Label each issue/);
  });

  it('has flat skills, and its own word for manual-only', () => {
    assert.match(over({ '.opencode/skills/deploy.md': deploy() }).opencode('ship it'), PASTED);
    const manual = deploy('deploy', { metadata: { 'opencode/autoinvoke': false } });
    assert.doesNotMatch(over({ [DEPLOY]: manual }).opencode('ship it'), PASTED);
  });
});

describe('Copilot', () => {
  it('has Claude Code’s commands taken out of its listing, and still gets them', () => {
    const place = scratch({ '.claude/commands/deploy.md': deploy() });
    for (const step of [[], ['--listing', 'off']]) setUp(place, 'copilot', ...step);
    assert.deepEqual(JSON.parse(place.read('.github/copilot/settings.local.json')), {
      disabledSkills: ['deploy'],
    });
    assert.match(hooksIn(place).copilot('ship it'), PASTED);
  });

  it('is given a line for the user before the answer', () => {
    const event = { sessionId: 'one', prompt: 'ship it', transformedPrompt: 'ship it' };
    const [line] = runCli(scratch({ [DEPLOY]: deploy() }), ['hook', 'copilot'], event).stdout.split('\n');
    assert.match(line!, /^\{"type":"progress","message":"Context Router: Loaded deploy/);
  });
});

describe('Gemini CLI’s transcript', () => {
  it('is read without going over the earlier messages for each new one', () => {
    const lines = Array.from({ length: 2_000 }, (_, id) =>
      JSON.stringify({ id: String(id), content: [{ text: 'a' }] }),
    );
    const path = scratch({ 'chat.jsonl': lines.join('\n') }).path('chat.jsonl');
    const { filter } = Array.prototype;
    let visited = 0;
    Array.prototype.filter = function (...args) {
      visited += this.length;
      return filter.apply(this, args);
    };
    try {
      assert.equal(recallFrom(path).length, lines.length);
    } finally {
      Array.prototype.filter = filter;
    }
    assert.ok(visited < 10 * lines.length);
  });
});

describe('a hook', () => {
  const event = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 'one', prompt: 'ship it' });

  it('is switched off by any word for no', () => {
    const place = scratch({ [DEPLOY]: deploy() });
    for (const word of ['0', 'false', 'OFF']) {
      place.env.CONTEXT_ROUTER_HOOKS = word;
      assert.equal(hooksIn(place).claude('ship it'), '');
    }
  });

  it('and a command name the Node that they need', () => {
    const place = scratch({
      'old.cjs': "Object.defineProperty(process.versions, 'node', { value: '18.20.0' });",
    });
    const run = (...args: string[]) =>
      spawnSync(process.execPath, ['-r', place.path('old.cjs'), CLI, ...args], {
        env: place.env,
        input: event,
        encoding: 'utf8',
      });
    const [hook, command] = [run('hook', 'claude'), run('list')];
    assert.deepEqual([hook.status, hook.stdout, command.status], [0, '{}\n', 1]);
    for (const { stderr } of [hook, command]) assert.match(stderr, /needs Node 20\.19 or later/);
  });

  it('knows a file by its folder or its ending', () => {
    const files =
      'lib/home.dart main.ex app/view.zig a.css a.html a.sh a.sql a.scss a.mjs a.ipynb a.tf a.vue a.kt a.php a.svelte a.jsx';
    assert.deepEqual(
      entitiesIn(`${files} but not user.name, example.com or next.js`, '').paths,
      files.split(' '),
    );
  });
});

describe('what a host is told outside its usual folders', () => {
  it('counts: OpenCode’s config from its environment', () => {
    const denial = JSON.stringify({ permission: { skill: { deploy: 'deny' } } });
    const place = scratch({ [DEPLOY]: deploy(), '~/oc.json': denial });
    const answerWith = (env: object) =>
      hooksIn({ ...place, env: { ...place.env, ...env } }).opencode('ship it');
    assert.match(answerWith({}), /Text of deploy/);
    for (const env of [{ OPENCODE_CONFIG: place.path('~/oc.json') }, { OPENCODE_CONFIG_CONTENT: denial }])
      assert.doesNotMatch(answerWith(env), /Text of deploy/);
  });

  it('counts: a skill that Codex finds in another skill’s scripts', () => {
    const place = scratch({
      '.agents/skills/ops/SKILL.md': skill('ops', 'Runs the fleet.'),
      '.agents/skills/ops/scripts/deploy/SKILL.md': deploy(),
    });
    assert.match(hooksIn(place).codex('ship it'), /Text of deploy/);
  });
});
