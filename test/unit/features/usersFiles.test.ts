import assert from 'node:assert/strict';
import fs, { existsSync, linkSync, lstatSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { writeAtomically } from '../../../src/base/files';
import { editConfigFile } from '../../../src/library/config/edit';
import { launchersIn } from '../../../src/features/setup/launch';
import { Setup } from '../../../src/features/setup/setup';
import { adapterNamed, ADAPTERS, HOST_NAMES } from '../../../src/hosts/table';
import {
  deploy,
  filesOf,
  findingsOf,
  GATED_FILES,
  git,
  hooksIn,
  runCli,
  setUp,
  snapshotOf,
} from '../../support/hooks';
import { residentOf } from '../../support/resident';
import { type Scratch, scratch } from '../../support/scratch';

const SKILLS = { '.claude/skills/deploy/SKILL.md': deploy(), '.agents/skills/deploy/SKILL.md': deploy() };
const OWN_HOOK = { type: 'command', command: 'my-logger' };
const CODEX_HOOKS = '~/.codex/hooks.json';

function changeJson(place: Scratch, path: string, change: (settings) => void) {
  const settings = JSON.parse(place.read(path));
  change(settings);
  place.write({ [path]: settings });
}

/** Runs `work` while one of `node:fs`'s functions is another. */
async function withFs(name: string, replacement: (real, ...args) => unknown, work: () => unknown) {
  const real = fs[name];
  fs[name] = (...args) => replacement(real, ...args);
  syncBuiltinESMExports();
  try {
    await work();
  } finally {
    fs[name] = real;
    syncBuiltinESMExports();
  }
}

describe('set-up of Codex', () => {
  it('leaves the user’s hooks in their places, and says which to trust again where removal moves one', () => {
    const place = scratch({ [CODEX_HOOKS]: { hooks: { UserPromptSubmit: [{ hooks: [OWN_HOOK] }] } } });
    setUp(place, 'codex', '--user');
    assert.deepEqual(JSON.parse(place.read(CODEX_HOOKS)).hooks.UserPromptSubmit[0].hooks, [OWN_HOOK]);
    changeJson(place, CODEX_HOOKS, ({ hooks }) =>
      hooks.UserPromptSubmit.push({ hooks: [{ ...OWN_HOOK, command: 'later' }] }),
    );
    assert.match(
      setUp(place, 'codex', '--user', '--remove'),
      /have moved up: UserPromptSubmit “later”\. .*trust them again/,
    );
  });

  for (const hooks of [
    '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "my-logger"\n',
    '[hooks]\nUserPromptSubmit = [{ hooks = [{ type = "command", command = "my-logger" }] }]\n',
  ])
    for (const kind of [[], ['--team']])
      it(`${kind.join()} joins hooks that are in config.toml as ${hooks.slice(0, 8)}`, () => {
        const place = scratch({ '.codex/config.toml': hooks });
        const original = snapshotOf(place);
        setUp(place, 'codex', ...kind);
        assert.ok(!existsSync(place.path('.codex/hooks.json')));
        assert.match(
          parseToml(place.read('.codex/config.toml')).hooks.UserPromptSubmit.at(-1).hooks[0].command,
          /hook codex/,
        );
        assert.match(findingsOf(place), /^info config\.toml Codex’s hook is installed[^\n]*$/);
        setUp(place, 'codex', ...kind, '--remove');
        assert.deepEqual(snapshotOf(place), original);
      });

  it('moves its hooks to config.toml once the user has put theirs there', () => {
    const place = scratch();
    setUp(place, 'codex');
    place.write({
      '.codex/config.toml': `${place.read('.codex/config.toml')}\n[[hooks.Stop]]\nhooks = [{ type = "command", command = "mine" }]\n`,
    });
    setUp(place, 'codex');
    assert.deepEqual(
      [existsSync(place.path('.codex/hooks.json')), /hook codex/.test(place.read('.codex/config.toml'))],
      [false, true],
    );
  });
});

describe('set-up', () => {
  it('changes nothing without a terminal’s yes or --yes', () => {
    const place = scratch();
    const { status, stderr } = runCli(place, ['setup', 'claude', '--user']);
    assert.deepEqual([status, /add --yes/.test(stderr), filesOf(place)], [1, true, {}]);
  });

  it('keeps what the host saves while it runs, in the backup too', async () => {
    const place = scratch({ '~/.claude.json': { saves: 0 } });
    let saves = 0;
    const saveMeanwhile = (real, path, content, ...rest) => {
      if (saves < 2 && String(content).includes('"saves"') && String(content).includes('mcpServers'))
        real(place.path('~/.claude.json'), JSON.stringify({ saves: ++saves }));
      return real(path, content, ...rest);
    };
    const setup = new Setup(
      { adapter: adapterNamed('claude'), folders: place.folders, hosts: ADAPTERS },
      { kind: 'install' },
    );
    await withFs('writeFileSync', saveMeanwhile, () => setup.apply('dist', process.execPath));
    assert.match(place.read('~/.claude.json'), /"saves":2[^]*context-router/);
    const backups = join(place.folders.data, 'backups');
    assert.equal(place.read(join(backups, fs.readdirSync(backups)[0]!)), '{"saves":2}');
  });

  it('knows its entries by their command, keeps the user’s changes through an update, and takes out only its own', () => {
    const place = scratch();
    setUp(place, 'claude');
    changeJson(place, '.mcp.json', ({ mcpServers }) => (mcpServers['context-router'].env = { A: '1' }));
    changeJson(place, '.claude/settings.local.json', ({ hooks }) => {
      hooks.UserPromptSubmit[0].hooks[0].timeout = 5;
      hooks.PreToolUse[0].hooks.push(OWN_HOOK);
    });
    assert.match(setUp(place, 'claude'), /No settings need to change/);
    setUp(place, 'claude', '--remove');
    assert.deepEqual(Object.keys(filesOf(place)), [join('workspace', '.claude', 'settings.local.json')]);
    assert.deepEqual(JSON.parse(place.read('.claude/settings.local.json')), {
      hooks: { PreToolUse: [{ matcher: 'mcp__.*|Skill|^Agent$', hooks: [OWN_HOOK] }] },
    });
  });

  it('keeps the launcher while another project may call it, also with its record lost', () => {
    const place = scratch({ '../other/.git/HEAD': '' });
    for (const cwd of ['.', '../other']) setUp(place, 'claude', '--cwd', cwd);
    place.remove(join(place.folders.data, 'setup.json'));
    setUp(place, 'claude', '--remove');
    assert.ok(existsSync(launchersIn(place.folders.data).sh));
  });

  for (const [path, ...args] of [
    ['~/.claude/settings.json', 'claude', '--user'],
    ['.mcp.json', 'claude'],
    ['.opencode/plugins/context-router.js', 'opencode'],
  ])
    it(`empties ${path} where the user has linked it, and leaves the link`, () => {
      const place = scratch({ '~/dotfiles/keep': '' });
      setUp(place, ...args);
      renameSync(place.path(path), place.path('~/dotfiles/file'));
      setUp(place.link(path, '~/dotfiles/file'), ...args, '--remove');
      assert.ok(lstatSync(place.path(path)).isSymbolicLink());
      assert.doesNotMatch(place.read(path), /context-router/);
    });

  it('writes through a dangling link and a hard one', () => {
    const place = scratch({ '~/dotfiles/servers.json': '{ "a": 1 }' }).link(
      '~/.claude/settings.json',
      '~/dotfiles/new.json',
    );
    linkSync(place.path('~/dotfiles/servers.json'), place.path('~/.claude.json'));
    setUp(place, 'claude', '--user');
    for (const name of ['new', 'servers'])
      assert.match(place.read(`~/dotfiles/${name}.json`), /context-router/);
    setUp(place, 'claude', '--user', '--remove');
    assert.deepEqual(
      [place.read('~/dotfiles/servers.json'), statSync(place.path('~/.claude.json')).nlink],
      ['{ "a": 1 }', 2],
    );
  });

  for (const host of ['codex', 'gemini', 'opencode'])
    it(`of ${host} in the home folder is the one for the user`, () => {
      const place = scratch();
      setUp(place, host, '--cwd', place.home);
      setUp(place, host, '--user', '--remove');
      assert.deepEqual(filesOf(place), {});
    });

  it('keeps the bytes of git’s excludes', () => {
    const place = scratch();
    git(place, 'init');
    const latin = Buffer.from('# café\nmüll/\n', 'latin1');
    setUp(place.write({ '.git/info/exclude': latin }), 'claude');
    assert.deepEqual(readFileSync(place.path('.git/info/exclude')).subarray(0, latin.length), latin);
    setUp(place, 'claude', '--remove');
    assert.deepEqual(readFileSync(place.path('.git/info/exclude')), latin);
  });

  it('refuses settings that have a key of its concern twice, and minds no other', () => {
    const twice = '{ "hooks": {}, "hooks": {} }';
    const place = scratch({ '~/.claude/settings.json': twice });
    const { status, stderr } = runCli(place, ['setup', 'claude', '--user', '--yes']);
    assert.deepEqual(
      [status, /“hooks” twice/.test(stderr), place.read('~/.claude/settings.json')],
      [1, true, twice],
    );
    setUp(place.write({ '~/.claude/settings.json': '{ "model": "a", "model": "b" }' }), 'claude', '--user');
  });
});

describe('a listing that is turned off', () => {
  for (const host of HOST_NAMES)
    it(`in ${host} outlives a rename of the project, and comes back`, () => {
      const place = scratch(SKILLS);
      git(place, 'init');
      setUp(place, host);
      const installed = filesOf(place);
      setUp(place, host, '--listing', 'off');
      const moved = { ...place, workspace: place.path('../moved') };
      renameSync(place.workspace, moved.workspace);
      assert.match(hooksIn(moved)[host]('ship it'), /Text of deploy/);
      setUp(moved, host, '--listing', 'on');
      renameSync(moved.workspace, place.workspace);
      assert.deepEqual(filesOf(place), installed);
    });

  for (const host of HOST_NAMES)
    it(`in ${host} is never committed beside a team’s entries`, () => {
      const place = scratch(SKILLS);
      git(place, 'init');
      setUp(place, host, '--team');
      git(place, 'add', '--all');
      const staged = git(place, 'write-tree');
      const { stderr } = runCli(place, ['setup', host, '--listing', 'off', '--yes']);
      assert.match(stderr, host === 'gemini' ? /which your team shares.*--user/ : /Done/);
      git(place, 'add', '--all');
      assert.equal(git(place, 'write-tree'), staged);
    });

  it('keeps a team’s entries out of its file, and stays out of a tracked one', () => {
    const place = scratch({ ...SKILLS, '.codex/config.toml': 'model = "m"\n' });
    git(place, 'init');
    git(place, 'add', '--all');
    for (const args of [['codex'], ['gemini'], ['gemini', '--listing', 'off']]) setUp(place, ...args);
    assert.match(runCli(place, ['setup', 'gemini', '--team', '--yes']).stderr, /First run: .*--listing on/);
    assert.match(
      runCli(place, ['setup', 'codex', '--listing', 'off', '--yes']).stderr,
      /which your team shares/,
    );
  });

  for (const [host, setting, path, content] of [
    ['claude', 'disableAllHooks', '~/.claude/settings.json', { disableAllHooks: true }],
    ['claude', 'disableAllHooks', '.claude/settings.json', { disableAllHooks: true }],
    ['copilot', 'disableAllHooks', '~/.copilot/settings.json', { disableAllHooks: true }],
    ['codex', 'features.hooks', '~/.codex/config.toml', '[features]\nhooks = false'],
    ['gemini', 'hooksConfig.enabled', '~/.gemini/settings.json', { hooksConfig: { enabled: false } }],
  ] as const)
    it(`is refused under ${setting} in ${path}, which doctor names`, () => {
      const place = scratch({ ...SKILLS, [path]: content });
      setUp(place, host);
      const { status, stderr } = runCli(place, ['setup', host, '--listing', 'off', '--yes']);
      assert.deepEqual(
        [status, stderr.includes(setting), findingsOf(place).includes(setting)],
        [1, true, true],
      );
    });

  it('is refused for all workspaces where only one is routed', () => {
    const place = scratch(SKILLS);
    setUp(place, 'gemini');
    hooksIn(place).gemini('ship it');
    assert.match(
      runCli(place, ['setup', 'gemini', '--user', '--listing', 'off', '--yes']).stderr,
      /up first, for all/,
    );
  });
});

describe('uninstall', () => {
  it('undoes every set-up, also in a project that has moved, and stops the resident', async () => {
    const place = scratch({ ...SKILLS, '../other/.git/HEAD': '' }).withResident();
    const original = snapshotOf(place);
    for (const host of HOST_NAMES)
      for (const args of [['--user'], [], ['--listing', 'off']]) setUp(place, host, ...args);
    setUp(place, 'claude', '--cwd', '../other');
    renameSync(place.path('../other'), place.path('../moved'));
    hooksIn(place, place.path('../moved')).claude('good morning');
    assert.equal(runCli(place, ['uninstall']).status, 1);

    assert.match(
      runCli(place, ['uninstall', '--yes']).stderr,
      /Your history, caches and backups stay in .* add --data/,
    );
    renameSync(place.path('../moved'), place.path('../other'));
    assert.deepEqual([snapshotOf(place), await residentOf(place)], [original, undefined]);
    assert.ok(!existsSync(join(place.folders.data, 'runtime')));
    runCli(place, ['uninstall', '--data', '--yes']);
    assert.deepEqual([place.folders.state, place.folders.cache, place.folders.data].filter(existsSync), []);
  });

  it('says what stays: a team’s committed entries, a project that is gone, and a file that it cannot edit', () => {
    const place = scratch({ '../other/.git/HEAD': '' });
    git(place, 'init');
    setUp(place, 'claude', '--team');
    git(place, 'add', '--all');
    for (const args of [
      ['codex', '--cwd', '../other'],
      ['gemini', '--user'],
      ['codex', '--user'],
    ])
      setUp(place, ...args);
    place.remove('../other');
    place.write({ '~/.gemini/settings.json': `${place.read('~/.gemini/settings.json')},` });
    const { status, stderr } = runCli(place, ['uninstall', '--data', '--yes']);
    for (const said of [
      /Gemini CLI stays set up/,
      /settings\.json stay, since they are committed/,
      /other is gone/,
    ])
      assert.match(stderr, said);
    assert.deepEqual(
      [status, existsSync(place.path(CODEX_HOOKS)), existsSync(launchersIn(place.folders.data).sh)],
      [1, false, true],
    );
  });
});

describe('a change of the config', () => {
  const CONFIG = '.context-router.yml';

  it('is refused where it would take the file past its limit', () => {
    const full = `${GATED_FILES[CONFIG]}# ${'x'.repeat(2 ** 20 - GATED_FILES[CONFIG].length - 10)}\n`;
    const place = scratch({ ...GATED_FILES, [CONFIG]: full });
    runCli(place, ['route', 'sort the inbox']);
    const { status, stderr } = runCli(place, ['feedback', 'wrong', '--skill', 'triage']);
    assert.deepEqual([status, /limit of 1 MiB/.test(stderr), place.read(CONFIG) === full], [1, true, true]);
  });

  for (const text of [undefined, '# Mine\n', 'routing:\n  mode: auto\ntools:\n  gating: ranked\n'])
    it(`leaves ${JSON.stringify(text) ?? 'no file'} as it was once it is taken back`, async () => {
      const place = scratch(text === undefined ? {} : { [CONFIG]: text });
      const original = snapshotOf(place);
      const assignment = { keys: ['tools', 'granted', 'deploy'], item: 'run' };
      const lesson = { skill: 'deploy', keys: ['examples'], item: 'ship it' };
      const priorities = { kind: 'set', keys: ['routing', 'priority_order'] };
      for (const [change, back] of [
        [
          { kind: 'add', ...assignment },
          { kind: 'remove', ...assignment },
        ],
        [
          { kind: 'add', ...lesson },
          { kind: 'remove', ...lesson },
        ],
        [
          { ...priorities, value: ['a'] },
          { ...priorities, value: [] },
        ],
      ]) {
        for (const edit of [change, back])
          assert.equal((await editConfigFile(place.path(CONFIG), [edit])).length, 1);
        assert.deepEqual(snapshotOf(place), original);
      }
    });
});

describe('a write', () => {
  it('waits for a file that another program holds, as on Windows', async () => {
    const place = scratch();
    mkdirSync(place.path('a'));
    const codes = ['EPERM', 'EBUSY'];
    const held = (real, ...args) => {
      if (codes.length > 0) throw Object.assign(new Error('held'), { code: codes.pop() });
      return real(...args);
    };
    await withFs('renameSync', held, () => writeAtomically(place.path('a/b'), 'text'));
    assert.deepEqual([place.read('a/b'), codes], ['text', []]);
  });
});

describe('a set-up that has changed since it was made', () => {
  for (const undo of [['uninstall'], ['setup', 'claude', '--user', '--remove']])
    it(`comes off by ${undo[0]} without the variable that named its host’s folder`, () => {
      const place = scratch({ '~/work/skills/deploy/SKILL.md': deploy() });
      const original = filesOf(place);
      const moved = { ...place, env: { ...place.env, CLAUDE_CONFIG_DIR: place.path('~/work') } };
      for (const step of [[], ['--listing', 'off']]) setUp(moved, 'claude', '--user', ...step);
      runCli(place, [...undo, '--yes']);
      assert.deepEqual(filesOf(place), original);
    });

  it('comes off where its hooks were moved into the shared settings', () => {
    const place = scratch(SKILLS);
    const original = filesOf(place);
    setUp(place, 'claude');
    renameSync(place.path('.claude/settings.local.json'), place.path('.claude/settings.json'));
    setUp(place, 'claude', '--remove');
    assert.deepEqual(filesOf(place), original);
  });

  it('keeps what the user added to a hook’s command', () => {
    const place = scratch(SKILLS);
    setUp(place, 'codex', '--user');
    changeJson(place, CODEX_HOOKS, ({ hooks }) => (hooks.UserPromptSubmit[0].hooks[0].command += '; mine'));
    assert.doesNotMatch(findingsOf(place), /out of date/);
    setUp(place, 'codex', '--user');
    assert.match(place.read(CODEX_HOOKS), /; mine/);
  });

  it('is an error once its listing switch has been committed', () => {
    const place = scratch(SKILLS);
    for (const step of [[], ['--listing', 'off']]) setUp(place, 'gemini', ...step);
    git(place, 'init');
    git(place, 'add', '.');
    assert.match(findingsOf(place), /error settings.json This committed file turns/);
  });

  it('puts no listing switch into a committed file behind a link', () => {
    const place = scratch({ ...SKILLS, 'config/gemini/settings.json': {} });
    fs.symlinkSync(place.path('config/gemini'), place.path('.gemini'), 'junction');
    git(place, 'init');
    git(place, 'add', '.');
    setUp(place, 'gemini');
    assert.match(runCli(place, ['setup', 'gemini', '--listing', 'off', '--yes']).stderr, /your team shares/);
  });
});
