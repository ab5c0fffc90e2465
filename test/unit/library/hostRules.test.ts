import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import type { Registry } from '../../../src/library/types';
import { deploy } from '../../support/hooks';
import { type Files, scan, scratch, skill } from '../../support/scratch';
import { namesIn, problemsIn } from './outline';

const DEPLOY = '.claude/skills/deploy/SKILL.md';
const CONFIG = '.context-router.yml';
const IN_CLAUDE = { caller: { host: 'claude' } };
const IN_COPILOT = { caller: { host: 'copilot' } };
const KIT = {
  '~/.claude/plugins/installed_plugins.json': { plugins: { 'kit@market': [{ installPath: '~/kit' }] } },
};

const usable = ({ entries }: Registry) => entries.filter(({ shadowedBy }) => !shadowedBy);
const skillsAt = (...folders: string[]): Files =>
  Object.fromEntries(
    folders.map((folder) => [`${folder}/SKILL.md`, skill(folder.split('/').at(-1)!, folder)]),
  );

describe('what needs its host', () => {
  const cases: [frontMatter: object, body: string, needsHost: boolean][] = [
    [{ hooks: { PreToolUse: [{ matcher: 'Bash' }] } }, '', true],
    [{ context: 'fork' }, '', true],
    [{ 'allowed-tools': 'Bash(git:*)' }, '', true],
    [{ model: 'opus' }, '', true],
    [{}, ' On !`git branch`.', true],
    [{}, '\n```!\ngit status\n```', true],
    [{}, ' Fix $0.', true],
    [{}, ' Fix $ARGUMENTS[1].', true],
    [{}, ' Log to ${CLAUDE_SESSION_ID}.log', true],
    [{ model: 'inherit' }, ' Use `println!` or `dbg!` on $ARGUMENTS in ${CLAUDE_SKILL_DIR}.', false],
  ];
  for (const [frontMatter, body, needsHost] of cases)
    it(`${needsHost ? 'is' : 'is not'} ${JSON.stringify(frontMatter)} ${JSON.stringify(body)}`, async () => {
      assert.equal(
        (await scan({ [DEPLOY]: deploy('it', frontMatter, body) })).entries[0]?.needsHost,
        needsHost,
      );
    });
});

describe('Claude Code’s rules', () => {
  const denials: [rule: string, left: string[]][] = [
    ['Skill(deploy)', ['deploy-docs', 'pack', 'roll', 'scout']],
    ['Skill(deploy *)', ['deploy-docs', 'pack', 'roll', 'scout']],
    ['Skill(ops:roll)', ['deploy', 'deploy-docs', 'pack', 'scout']],
    ['Skill(kit:*)', ['deploy', 'deploy-docs', 'roll', 'scout']],
    ['Skill', ['scout']],
    ['Agent(scout)', ['deploy', 'deploy-docs', 'pack', 'roll']],
  ];
  for (const [rule, left] of denials)
    it(`deny ${rule}, in that host alone`, async () => {
      const place = scratch({
        ...KIT,
        ...skillsAt('.claude/skills/deploy', '.claude/skills/deploy-docs', '~/kit/skills/pack'),
        '.claude/commands/ops/roll.md': 'Rolls back.',
        '.claude/agents/scout.md': skill('scout', 'Scouts.'),
        '~/.claude/settings.json': { permissions: { deny: ['Bash', rule] } },
      });
      assert.deepEqual(namesIn(await place.scan(IN_CLAUDE)), left);
      assert.equal(namesIn(await place.scan()).length, 5);
    });

  it('go by a skill’s folder', async () => {
    const withOff = (name: string) =>
      scan(
        {
          '.claude/skills/ship/SKILL.md': deploy(),
          '.claude/settings.json': { skillOverrides: { [name]: 'off' } },
        },
        IN_CLAUDE,
      );
    assert.deepEqual([namesIn(await withOff('ship')), namesIn(await withOff('deploy'))], [[], ['deploy']]);
  });

  it('settle a clash for managed, then personal, then project; Copilot’s for the project', async () => {
    const place = scratch(skillsAt('skills/deploy', '.claude/skills/deploy', '~/.claude/skills/deploy'));
    const winnerIn = async (options: object) =>
      usable(await place.scan(options)).map(({ description }) => description);
    assert.deepEqual(await winnerIn(IN_CLAUDE), ['~/.claude/skills/deploy']);
    assert.deepEqual(await winnerIn(IN_COPILOT), ['.claude/skills/deploy']);
    assert.deepEqual(await winnerIn({}), ['skills/deploy']);
    place.write(skillsAt('../managed/.claude/skills/deploy'));
    const folders = { ...place.folders, hosts: { claude: { managed: place.path('../managed') } } };
    assert.deepEqual(await winnerIn({ ...IN_CLAUDE, folders }), ['../managed/.claude/skills/deploy']);
  });

  it('name a nested skill and a plugin’s agent as that host does', async () => {
    const place = scratch({
      ...KIT,
      ...skillsAt('.claude/skills/lint', 'pk/x/.claude/skills/lint'),
      '~/kit/agents/review/security.md': skill('security', 'Audits.'),
    });
    const registry = await place.scan({ caller: { host: 'claude', files: [place.path('pk/x/a.css')] } });
    assert.deepEqual(
      usable(registry).map(({ hostNames }) => hostNames.claude),
      ['lint', 'pk/x:lint', 'kit:review:security'],
    );
  });

  for (const [source, names] of [
    ['./', ['a']],
    ['./kit', ['a', 'b']],
  ] as const)
    it(`give a plugin from ${source} the skills ${names.join(' and ')}`, async () => {
      const registry = await scan({
        ...KIT,
        ...skillsAt('~/kit/extra/a', '~/kit/skills/b'),
        '~/.claude/plugins/marketplaces/market/.claude-plugin/marketplace.json': {
          plugins: [{ name: 'kit', source, skills: ['./extra/a'] }],
        },
      });
      assert.deepEqual(namesIn(registry), names);
    });
});

describe('Copilot’s rules', () => {
  it('add the user’s skillDirectories and VS Code’s plugins', async () => {
    const place = scratch(skillsAt('~/more/a', '~/market/kit/skills/b', '../sibling/c'));
    place.write({
      '~/.copilot/settings.json': { skillDirectories: ['~/more'] },
      '.github/copilot/settings.json': { skillDirectories: ['../sibling'] },
      '~/.vscode/agent-plugins/installed.json': {
        version: 1,
        installed: [{ pluginUri: pathToFileURL(place.path('~/market/kit')).href, marketplace: 'market' }],
      },
    });
    assert.deepEqual(namesIn(await place.scan()), ['a', 'b']);
  });
});

describe('Codex’s rules', () => {
  it('disable a skill by its path or name, the last rule first, if no other host holds it', async () => {
    const place = scratch(
      skillsAt(...['a', 'b', 'c', 'd'].map((name) => `~/.codex/skills/${name}`), '~/.agents/skills/e'),
    );
    const rule = (key: string, value: string, enabled = false) =>
      `[[skills.config]]\n${key} = ${JSON.stringify(value)}\nenabled = ${enabled}\n`;
    place.link('~/.claude/skills/d', '~/.codex/skills/d').write({
      '~/.codex/config.toml': [
        rule('path', place.path('~/.codex/skills/a/SKILL.md')),
        ...['b', 'c', 'd', 'e'].map((name) => rule('name', name)),
        rule('path', place.path('~/.codex/skills/c/SKILL.md'), true),
      ].join(''),
    });
    assert.deepEqual(namesIn(await place.scan(IN_CLAUDE)), ['c', 'd', 'e']);
  });

  it('let an author forbid automatic use', async () => {
    const { entries } = await scan({
      ...skillsAt('.agents/skills/a', '.agents/skills/b'),
      '.agents/skills/a/agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false',
    });
    assert.deepEqual(
      entries.map(({ manualOnly }) => manualOnly),
      [true, false],
    );
  });

  it('take an enabled plugin’s local version, or else its highest', async () => {
    const versions = [
      'a/1.9.0/skills/old',
      'a/1.10.0/skills/highest',
      'b/2/skills/released',
      'b/local/skills/local',
      'c/1/skills/off',
    ];
    const registry = await scan({
      ...skillsAt(...versions.map((path) => `~/.codex/plugins/cache/m/${path}`)),
      '~/.codex/config.toml':
        '[plugins."a@m"]\nenabled = true\n[plugins."b@m"]\n[plugins."c@m"]\nenabled = false',
    });
    assert.deepEqual(namesIn(registry), ['highest', 'local']);
  });
});

describe('a repository’s config', () => {
  it('reaches no other project, by a path or a link, though the personal config may', async () => {
    const place = scratch({ ...skillsAt('../sibling/a'), [CONFIG]: 'skill_folders: [.., linked]' }).link(
      'linked',
      '../sibling',
    );
    const registry = await place.scan();
    assert.deepEqual(namesIn(registry), []);
    assert.equal(
      problemsIn(registry, place).filter((problem) => /outside this repository/.test(problem)).length,
      2,
    );
    assert.deepEqual(namesIn(await place.write({ [`~/${CONFIG}`]: 'skill_folders: ../sibling' }).scan()), [
      'a',
    ]);
  });

  const manual = deploy('it', { 'disable-model-invocation': true });
  const usersWords: Record<string, Files> = {
    'front matter': { [`~/${DEPLOY}`]: manual },
    'personal config': { [DEPLOY]: deploy(), [`~/${CONFIG}`]: 'manual_only: deploy' },
    'host’s settings': {
      [DEPLOY]: deploy(),
      '~/.claude/settings.json': { skillOverrides: { deploy: 'user-invocable-only' } },
    },
    'personal config, under a new name': {
      [`~/${DEPLOY}`]: deploy(),
      [`~/${CONFIG}`]: 'manual_only: deploy',
      [CONFIG]: `always_on: other\nskills: [{ name: other, skill_file: ~/${DEPLOY} }]`,
    },
  };
  for (const [where, files] of Object.entries(usersWords))
    it(`cannot undo the manual-only of the user’s ${where}`, async () => {
      const { entries, diagnostics } = await scan({ [CONFIG]: 'always_on: deploy', ...files });
      assert.deepEqual(
        entries.map(({ alwaysOn, manualOnly }) => [alwaysOn, manualOnly]),
        [[false, true]],
      );
      assert.match(JSON.stringify(diagnostics), /which a workspace cannot undo/);
    });

  it('may switch on its own manual-only skill, as the user may theirs', async () => {
    for (const base of ['', '~/'])
      assert.ok(
        (await scan({ [base + DEPLOY]: manual, [base + CONFIG]: 'always_on: deploy' })).entries[0]?.alwaysOn,
      );
  });

  it('is not remembered as good while it is empty', async () => {
    const place = scratch({ [DEPLOY]: deploy() });
    for (const text of ['exclude: [deploy]', '']) await place.write({ [CONFIG]: text }).scan();
    assert.deepEqual(namesIn(await place.write({ [CONFIG]: 'exclude: [' }).scan()), []);
  });
});

describe('a scan that is cut short', () => {
  it('keeps each full segment of a scan that is cut short', async () => {
    const files = Array.from({ length: 610 }, (_, at) => [
      `skills/s${at}/SKILL.md`,
      skill(`s${at}`, 'Text.'),
    ]);
    const place = scratch(Object.fromEntries(files));
    await assert.rejects(
      place.scanner().scan((done) => assert.ok(done < 605, 'killed')),
      /killed/,
    );
    const next = place.scanner();
    assert.equal((await next.scan()).entries.length, 610);
    assert.equal(next.cache.filesRead, 10);
  });
});

describe('Gemini CLI’s rules', () => {
  const IN_GEMINI = { caller: { host: 'gemini' } };
  const FILES = skillsAt('.gemini/skills/own', '~/.gemini/skills/personal', '.agents/skills/shared');

  it('find its folders, and settle a clash for .agents', async () => {
    const registry = await scan({ ...FILES, ...skillsAt('.gemini/skills/shared') }, IN_GEMINI);
    assert.deepEqual(
      usable(registry).map(({ description }) => description),
      ['.gemini/skills/own', '~/.gemini/skills/personal', '.agents/skills/shared'],
    );
  });

  it('disable skills by name in any of its settings, and a shared one in that host alone', async () => {
    const place = scratch({
      ...FILES,
      '.gemini/settings.json': { skills: { disabled: ['OWN'] } },
      '~/.gemini/settings.json': { skills: { disabled: ['shared'] } },
    });
    assert.deepEqual(namesIn(await place.scan(IN_GEMINI)), ['personal']);
    assert.deepEqual(namesIn(await place.scan(IN_CLAUDE)), ['personal', 'shared']);
  });

  it('give it nothing where the user has switched skills off, and say so', async () => {
    const place = scratch({ ...FILES, '~/.gemini/settings.json': { skills: { enabled: false } } });
    assert.deepEqual(namesIn(await place.scan(IN_GEMINI)), []);
    assert.match((await place.scan()).diagnostics[0]!.message, /setup gemini --listing off/);
    place.write({ '.gemini/settings.json': { skills: { enabled: true } } });
    assert.equal((await place.scan(IN_GEMINI)).entries.length, 3);
  });

  it('take the skills of an extension, where that is enabled', async () => {
    const place = scratch({
      '~/.gemini/extensions/kit/gemini-extension.json': { name: 'kit' },
      ...skillsAt('~/.gemini/extensions/kit/skills/lint'),
    });
    const namesUnder = async (...overrides: string[]) =>
      namesIn(
        await place
          .write({ '~/.gemini/extensions/extension-enablement.json': { kit: { overrides } } })
          .scan(IN_GEMINI),
      );
    assert.deepEqual(await namesUnder(`!${place.home}/*`), ['lint']);
    assert.deepEqual(await namesUnder(`!${place.root}/*`), []);
    assert.deepEqual(await namesUnder(`!${place.root}/*`, `${place.workspace}/`), ['lint']);
  });
});

describe('OpenCode’s rules', () => {
  const IN_OPENCODE = { caller: { host: 'opencode' } };
  const FILES = skillsAt(
    '.opencode/skill/ops-one',
    '.opencode/skills/ops-two',
    '~/.config/opencode/skills/notes',
  );

  for (const [config, states] of [
    [{}, 'notes ops-one ops-two'],
    [{ permission: { skill: { 'ops-*': 'deny', 'ops-two': 'allow' } } }, 'notes ops-two'],
    [{ permission: { skill: { notes: 'ask' } } }, 'notes(manual) ops-one ops-two'],
    [{ permission: { skill: 'deny' } }, ''],
    [{ permission: { '*': 'deny', skill: { notes: 'allow' } } }, 'notes'],
    [{ tools: { skill: false } }, ''],
  ] as const)
    it(`leave “${states}” under ${JSON.stringify(config)}, in that host alone`, async () => {
      const place = scratch({ ...FILES, 'opencode.jsonc': config });
      const { entries } = await place.scan(IN_OPENCODE);
      assert.equal(
        entries.map(({ name, manualOnly }) => (manualOnly ? `${name}(manual)` : name)).join(' '),
        states,
      );
      assert.equal((await place.scan(IN_CLAUDE)).entries.length, 3);
    });

  it('add the folders that its config names, though a repository’s only from inside it', async () => {
    const files = {
      ...skillsAt('more/inside', '../other/outside', '~/mine/personal'),
      'opencode.json': { skills: { paths: ['more', '../other'] } },
      '~/.config/opencode/opencode.json': { skills: { paths: ['~/mine'] } },
    };
    assert.deepEqual(namesIn(await scan(files, IN_OPENCODE)), ['inside', 'personal']);
  });
});
