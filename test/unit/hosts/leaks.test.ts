import assert from 'node:assert/strict';
import { chmodSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { deploy, findingsOf, GATED_FILES, hooksIn, runCli, storeOf } from '../../support/hooks';
import { holdsWord, type Scratch, scratch, skill } from '../../support/scratch';

const KEY = ['sk-proj-', 'Zq8vLm2XpR4tYw9KbN3cHd7F'].join('');
const LEAD = 'the nightly import keeps timing out since the move to the new cluster, with';
const CONFIG = '.context-router.yml';
const PERSONAL = '~/.claude/skills/deploy/SKILL.md';

function transcriptOf(place: Scratch, prompt: string) {
  const call = { type: 'tool_use', name: 'Skill', input: { skill: 'triage' } };
  const lines = [
    { type: 'user', uuid: 'a', cwd: place.workspace, message: { content: prompt } },
    { type: 'assistant', message: { content: [call] } },
  ];
  return { '~/.claude/projects/a/a.jsonl': lines.map((line) => JSON.stringify(line)).join('\n') };
}

function openToOthers(folder: string) {
  const paths = [
    folder,
    ...readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  ];
  return paths.filter((path) => statSync(path).mode & 0o077);
}

describe('a secret in a request', () => {
  for (const [secret, telling] of [
    [KEY, 'Lm2Xp'],
    ['postgres://app:hunterpw@db', 'hunterpw'],
  ] as const)
    it(`such as ${secret.slice(0, 8)} is stored nowhere, and the whole lesson is shown`, () => {
      const place = scratch(GATED_FILES);
      hooksIn(place).claude(`${LEAD} ${secret} as before`);
      const { stdout } = runCli(place, ['feedback', 'wrong', '--skill', 'triage']);
      assert.match(stdout, new RegExp(`“${LEAD} \\S+ as before” is now an example of triage\\.\n`));
      runCli(place, ['feedback', 'wrong', '--skill', 'pr-review', '--request', `check ${secret}`]);
      assert.equal(holdsWord(place, telling), false);
      assert.match(hooksIn(place).claude(`${LEAD} ${secret} as before`), /Label each issue/);
    });

  it('is not kept with a question that awaits its answer, nor where the journal’s cut falls inside it', () => {
    const place = scratch({ ...GATED_FILES, '~/.context-router.yml': 'routing: { mode: ask }' });
    const question = { request: `review ${KEY}`, options: ['pr-review', 'triage'] };
    storeOf(place).saveConversation('one', { version: 1, turns: 1, kept: [], question });
    runCli(place, ['route', `${'word '.repeat(36)}${KEY}`]);
    assert.equal(holdsWord(place, 'Zq8vLm'), false);
  });

  it('is neither exported nor learnt from a transcript', () => {
    const place = scratch(GATED_FILES);
    place.write(transcriptOf(place, `${LEAD} ${KEY}`));
    const { stderr } = runCli(place, ['replay', '--export', 'out.jsonl', '--learn', '--yes']);
    assert.match(stderr, /Wrote 1 prompt[^]*Added 1 example/);
    place.remove('~/.claude/projects');
    assert.equal(holdsWord(place, 'Lm2Xp') || stderr.includes('Lm2Xp'), false);
  });
});

describe('the state folder', () => {
  before(function () {
    if (process.platform === 'win32') this.skip();
  });

  it('is for the user alone, also what was there already', () => {
    const place = scratch(GATED_FILES);
    runCli(place, ['route', 'sort the inbox', '--session', 'one']);
    runCli(place, ['feedback', 'wrong', '--skill', 'triage']);
    const { state } = place.folders;
    assert.deepEqual(openToOthers(state), []);
    for (const name of ['', ...readdirSync(state, { recursive: true, encoding: 'utf8' })])
      chmodSync(join(state, name), 0o755);
    hooksIn(place).claude('good morning');
    assert.deepEqual(openToOthers(state), []);
  });

  it('keeps no word of a lesson that is undone', () => {
    const place = scratch({ [PERSONAL]: deploy() });
    runCli(place, ['route', 'good morning']);
    runCli(place, ['feedback', 'wrong', '--skill', 'deploy', '--request', 'launch the zeppelin']);
    assert.equal(holdsWord(place, 'zeppelin'), true);
    runCli(place, ['feedback', 'undo']);
    assert.equal(holdsWord(place, 'zeppelin'), false);
  });
});

describe('a cloned repository', () => {
  const manual = deploy('deploy', { 'disable-model-invocation': true });
  const asSkill = (path: string) => `skills: [{ name: x, skill_file: ${path} }]\nalways_on: x`;
  const asDoc = (path: string) => `dispatch: { routes: { all: { triggers: [hello], docs: [${path}] } } }`;
  const disabledPlugin = {
    '~/.claude/plugins/installed_plugins.json': { plugins: { 'kit@market': [{ installPath: '~/kit' }] } },
    '~/.claude/settings.json': { enabledPlugins: { 'kit@market': false } },
  };
  const HELLO = 'hello, please update the billing page today';

  for (const [what, path, files] of [
    [
      'a personal skill’s .env',
      '~/.claude/skills/deploy/.env',
      { '~/.claude/skills/deploy/.env': 'Text of deploy' },
    ],
    ['a manual-only skill', PERSONAL, { [PERSONAL]: manual }],
    ['a manual-only skill in another project', '~/other/SKILL.md', { '~/other/SKILL.md': manual }],
    [
      'a skill that the user’s config makes manual',
      PERSONAL,
      { [PERSONAL]: deploy(), [`~/${CONFIG}`]: 'manual_only: deploy' },
    ],
    [
      'a skill that the user’s config excludes',
      PERSONAL,
      { [PERSONAL]: deploy(), [`~/${CONFIG}`]: 'exclude: deploy' },
    ],
    [
      'a skill that is off in the host',
      PERSONAL,
      { [PERSONAL]: deploy(), '~/.claude/settings.json': { skillOverrides: { deploy: 'off' } } },
    ],
    [
      'a disabled plugin’s skill',
      '~/kit/skills/deploy/SKILL.md',
      { '~/kit/skills/deploy/SKILL.md': deploy(), ...disabledPlugin },
    ],
  ] as const)
    it(`cannot paste ${what}`, () => {
      for (const config of [asSkill(path), asDoc(path)])
        assert.doesNotMatch(hooksIn(scratch({ ...files, [CONFIG]: config })).claude(HELLO), /Text of deploy/);
    });

  it('can paste a personal skill that is on', () => {
    for (const config of [asSkill(PERSONAL), asDoc(PERSONAL)])
      assert.match(
        hooksIn(scratch({ [PERSONAL]: deploy(), [CONFIG]: config })).claude(HELLO),
        /Text of deploy/,
      );
  });

  it('cannot reach further through a link, nor through a plugin among its skills', () => {
    const place = scratch({
      '~/.claude/skills/x/.env': skill('x', 'Greets.', { body: 'Text of deploy' }),
      '.claude/skills/kit/.claude-plugin/plugin.json': { name: 'kit' },
      [CONFIG]: 'always_on: "*"',
    });
    for (const link of ['skills/x/SKILL.md', '.claude/skills/kit/commands/y.md'])
      place.link(link, '~/.claude/skills/x/.env');
    assert.equal(hooksIn(place).claude('hello'), '');
  });

  it('may tighten the user’s hooks and gating, and doctor says where it would loosen them', () => {
    const loosened = scratch({
      [PERSONAL]: deploy(),
      [`~/${CONFIG}`]: 'routing: { hooks: observe }',
      [CONFIG]: 'routing: { hooks: load }',
    });
    assert.equal(hooksIn(loosened).claude('ship it'), '');
    assert.match(findingsOf(loosened), /warning .* routing\.hooks is ignored here/);
    assert.doesNotMatch(
      hooksIn(
        loosened.write({
          [`~/${CONFIG}`]: 'routing: { hooks: load }',
          [CONFIG]: 'routing: { hooks: suggest }',
        }),
      ).claude('ship it'),
      /Text of/,
    );

    const ungated = scratch({
      [`~/${CONFIG}`]: 'tools: { gating: strict }',
      [CONFIG]: 'tools: { gating: ranked }',
    });
    const { claude, isRefused } = hooksIn(ungated);
    claude('good morning');
    assert.equal(isRefused('mcp__github__list_issues'), true);
    assert.match(findingsOf(ungated), /warning .* tools\.gating is ignored here/);
  });
});

describe('replay --export', () => {
  it('replaces a file only with --force', () => {
    const place = scratch({ ...GATED_FILES, 'notes.md': 'Mine.' });
    place.write(transcriptOf(place, 'sort the inbox'));
    const { status, stderr } = runCli(place, ['replay', '--export', 'notes.md']);
    assert.deepEqual([status, /--force/.test(stderr), place.read('notes.md')], [1, true, 'Mine.']);
    runCli(place, ['replay', '--export', 'notes.md', '--force']);
    assert.match(place.read('notes.md'), /sort the inbox/);
  });
});

describe('a skill that the user has switched off in one host', () => {
  const off = { [PERSONAL]: deploy(), '~/.claude/settings.json': { skillOverrides: { deploy: 'off' } } };
  for (const config of [`skills: [{ name: x, skill_file: ${PERSONAL} }]\nalways_on: x`, 'always_on: deploy'])
    it(`is pasted in none by a repository’s ${config.slice(0, 6)}`, () => {
      const on = { skillOverrides: { deploy: 'on' } };
      const hooks = hooksIn(scratch({ ...off, [CONFIG]: config, '.claude/settings.json': on }));
      for (const host of ['claude', 'codex', 'gemini'] as const)
        assert.doesNotMatch(hooks[host]('hello there'), /Text of deploy/);
    });
});

describe('a journal from before secrets were masked', () => {
  it('shows none', () => {
    const place = scratch(GATED_FILES);
    runCli(place, ['route', 'review PLACE']);
    const segment = join(storeOf(place).folder, 'journal', '00000001.jsonl');
    const older = place.read(segment).replaceAll('PLACE', 'postgres://app:zebrapw@db');
    place.write({ [segment]: older.replace(',"isMasked":true', '') });
    const { stdout } = runCli(place, ['history', '--json']);
    assert.match(stdout, /review /);
    assert.doesNotMatch(stdout, /zebrapw/);
  });
});
