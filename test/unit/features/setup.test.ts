import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { powerShellQuoted } from '../../../src/features/setup/launch';
import { refreshRuntime } from '../../../src/features/setup/runtime';
import type { SetupStep } from '../../../src/features/setup/plan';
import { Setup } from '../../../src/features/setup/setup';
import { adapterNamed, ADAPTERS, HOST_NAMES } from '../../../src/hosts/table';
import { deploy, findingsOf, GATED_FILES, hooksIn, runCli, snapshotOf } from '../../support/hooks';
import { type Files, scratch, skill } from '../../support/scratch';

const SERVERS = '\uFEFF{\r\n\t// mine\r\n\t"mcpServers": {"db": {"env": {"KEY": "hunter2"}}}, // last\r\n}';
const SETTINGS = {
  '.mcp.json': SERVERS,
  '.claude/settings.local.json': '{"hooks":{"PreToolUse":[{"hooks":[]}],"SessionStart":[ ]}}',
  '~/.claude/settings.json': '// nothing yet',
  '~/.copilot/settings.json': '{ "disabledSkills": ["triage"] }',
  '~/.copilot/mcp-config.json': '',
  '.codex/config.toml':
    '\uFEFF# mine\r\n[skills] # here\r\nother = 1\r\n\r\n[mcp_servers.db]\r\ncommand = "run"',
  '~/.codex/config.toml': 'model = "m"\n\n[[skills.config]]\nname = "old"\nenabled = false\n',
  '.gemini/settings.json': '{ "skills": { "disabled": [] } /* mine */ }',
};

const PERSONAL = { '~/.claude/skills/notes/SKILL.md': skill('notes', 'Keeps notes.') };

function placeWith(files: Files) {
  const dist = Object.fromEntries(readdirSync('dist').map((name) => [`dist/${name}`, 'one']));
  const place = scratch({ ...GATED_FILES, ...dist, ...PERSONAL, ...files });
  const setupOf = (host: string, step: SetupStep, isUser = false) =>
    new Setup(
      {
        adapter: adapterNamed(host),
        root: isUser ? undefined : place.workspace,
        folders: place.folders,
        hosts: ADAPTERS,
      },
      step,
    );
  const run = (...args: Parameters<typeof setupOf>) =>
    setupOf(...args).apply(place.path('dist'), process.execPath);
  return { place, setupOf, run, read: (name: string) => readFileSync(place.path(name), 'utf8') };
}

describe('set-up', () => {
  for (const host of HOST_NAMES)
    for (const isUser of [false, true])
      for (const files of [{}, SETTINGS])
        it(`of ${host}${isUser ? ' --user' : ''} over ${files === SETTINGS ? '' : 'no '}settings runs twice and restores every byte`, async () => {
          const { place, setupOf, run } = placeWith(files);
          const original = snapshotOf(place);
          await run(host, { kind: 'install' }, isUser);
          const installed = snapshotOf(place);
          assert.notDeepEqual(installed, original);
          assert.equal(setupOf(host, { kind: 'install' }, isUser).preview(), undefined);
          const { entries } = await place.scan();
          const hide = { kind: 'hide-listing', entries } as const;
          await run(host, hide, isUser);
          assert.notDeepEqual(snapshotOf(place), installed);
          assert.deepEqual((await place.scan()).entries, entries);
          await run(host, { kind: 'show-listing' }, isUser);
          assert.deepEqual(snapshotOf(place), installed);
          await run(host, hide, isUser);
          await run(host, { kind: 'remove' }, isUser);
          assert.deepEqual(snapshotOf(place), original);
          assert.ok(!existsSync(join(place.folders.data, 'runtime')));
        });

  it('keeps a shared server for the other host, later edits for the user, and no secret', async () => {
    const { place, setupOf, run, read } = placeWith(SETTINGS);
    assert.doesNotMatch(setupOf('copilot', { kind: 'install' }).preview()!, /hunter2/);
    await run('copilot', { kind: 'install' });
    await run('claude', { kind: 'install' });
    assert.doesNotMatch(read(join(place.folders.data, 'setup.json')), /hunter2/);
    place.write({ '.mcp.json': read('.mcp.json').replace('// mine', '"later": 1,') });
    await run('copilot', { kind: 'remove' });
    assert.match(read('.mcp.json'), /"context-router"/);
    await run('claude', { kind: 'remove' });
    assert.equal(read('.mcp.json'), SERVERS.replace('// mine', '"later": 1,'));
  });

  it('changes nothing where one file cannot be edited', async () => {
    const causes = [
      ['{\n"mcpServers": {', /\.mcp\.json cannot be edited\. Line 2/],
      ['{"mcpServers": []}', /“mcpServers” is not an object/],
      ['{"db": {"command": "run"}}', /Move its servers under “mcpServers”/],
      [Buffer.from('\uFEFF{}', 'utf16le'), /UTF-8/],
    ] as const;
    for (const [content, cause] of causes) {
      const { place, run } = placeWith({ '.mcp.json': content });
      const original = snapshotOf(place);
      await assert.rejects(run('copilot', { kind: 'install' }), cause);
      assert.deepEqual(snapshotOf(place), original);
    }
  });

  it('leaves a value that is there, and says so', async () => {
    const { run } = placeWith({ '.mcp.json': { mcpServers: { 'context-router': { command: 'mine' } } } });
    assert.match(
      (await run('claude', { kind: 'install' })).join(),
      /keeps its own value for mcpServers\.context-router/,
    );
  });

  it('turns no listing off where the router is not set up', async () => {
    await assert.rejects(placeWith({}).run('claude', { kind: 'hide-listing', entries: [] }), /up first/);
  });

  it('turns the listing off for a workspace’s skills only in that workspace, until the user’s set-up goes', async () => {
    const { place, run, read } = placeWith({ '.claude/skills/ship/SKILL.md': deploy() });
    const original = snapshotOf(place);
    const hide = { kind: 'hide-listing', entries: (await place.scan()).entries } as const;
    const hiddenIn = (name: string) => Object.keys(JSON.parse(read(name)).skillOverrides);
    await run('claude', { kind: 'install' }, true);
    await run('claude', hide, true);
    await run('claude', hide);
    assert.deepEqual(hiddenIn('~/.claude/settings.json'), ['notes']);
    assert.deepEqual(hiddenIn('.claude/settings.local.json'), ['ship', 'notes']);
    await run('claude', { kind: 'remove' }, true);
    assert.deepEqual(snapshotOf(place), original);
  });

  for (const host of HOST_NAMES) {
    it(`of ${host} knows its entries once its record is gone, also after a second run`, async () => {
      for (const kinds of [['remove'], ['install', 'remove']] as const) {
        const { place, run } = placeWith({ '.mcp.json': SERVERS });
        const filesIn = () => Object.entries(snapshotOf(place)).filter(([, bytes]) => bytes !== null);
        const original = filesIn();
        await run(host, { kind: 'install' });
        place.remove(place.folders.data);
        for (const kind of kinds) await run(host, { kind });
        assert.deepEqual(filesIn(), original);
      }
    });
  }

  for (const host of HOST_NAMES)
    it(`of ${host} --team comes out again for a teammate, and leaves their own`, () => {
      const place = scratch();
      const filesIn = () => Object.entries(snapshotOf(place)).filter(([, bytes]) => bytes !== null);
      runCli(place, ['setup', '--yes', host, '--team']);
      place.remove(place.folders.data);
      assert.match(findingsOf(place), /^info \S+ .*hook is installed[^\n]*$/);
      runCli(place, ['setup', '--yes', host]);
      runCli(place, ['setup', '--yes', host, '--team', '--remove']);
      assert.match(findingsOf(place), /^info \S+ .*hook is installed[^\n]*$/);
      runCli(place, ['setup', '--yes', host, '--remove']);
      assert.deepEqual(filesIn(), []);
    });

  it('tells a Codex user to trust the hook, and so does doctor until it has run', () => {
    const place = scratch();
    assert.match(runCli(place, ['setup', '--yes', 'codex']).stderr, /Hooks need review/);
    assert.match(findingsOf(place), /Hooks need review/);
  });

  it('has doctor say when skills have come into a listing that is off', () => {
    const place = scratch({ ...PERSONAL, '.claude/skills/ship/SKILL.md': deploy() });
    for (const step of [[], ['--listing', 'off']])
      runCli(place, ['setup', '--yes', 'claude', '--user', ...step]);
    assert.match(findingsOf(place), /still lists this workspace’s own skills/);
    runCli(place, ['setup', '--yes', 'claude', '--listing', 'off']);
    assert.doesNotMatch(findingsOf(place), /listing/);
    place.write({ '.claude/skills/ship/SKILL.md': deploy('deploy', { model: 'opus' }) });
    assert.match(findingsOf(place), /warning .*Skills have changed.*setup claude --listing off/);
    assert.doesNotMatch(hooksIn(place).claude('ship it'), /Skill tool|Text of/);
    runCli(place, ['setup', '--yes', 'claude', '--listing', 'off']);
    assert.match(hooksIn(place).claude('ship it'), /Run the skill ship with the Skill tool/);
  });

  it('turns a listing off where only a package routes', () => {
    const place = scratch(GATED_FILES);
    hooksIn(place).claude('review this');
    assert.equal(runCli(place, ['setup', '--yes', 'claude', '--listing', 'off']).status, 0);
  });

  it('comes out of a project that has moved', async () => {
    const { place, run, read } = placeWith({ '.mcp.json': SERVERS });
    await run('claude', { kind: 'install' });
    const root = place.path('../moved');
    renameSync(place.workspace, root);
    await new Setup(
      { adapter: adapterNamed('claude'), root, folders: place.folders, hosts: ADAPTERS },
      { kind: 'remove' },
    ).apply('', '');
    assert.equal(read('../moved/.mcp.json'), SERVERS);
    assert.ok(!existsSync(join(root, '.claude/settings.local.json')));
  });

  it('of claude hides no server from Copilot, and keeps a file that it creates private', async () => {
    const { place, run, read } = placeWith({ '.github/mcp.json': SERVERS });
    await run('claude', { kind: 'install' });
    assert.ok(!existsSync(place.path('.mcp.json')));
    assert.match(read('~/.claude.json'), /"context-router"/);
    if (process.platform !== 'win32')
      assert.equal(statSync(place.path('~/.claude.json')).mode & 0o777, 0o600);
  });

  it('points to --user in the home folder', () => {
    const place = scratch();
    assert.match(
      runCli(place, ['setup', '--yes', 'claude', '--dry-run', '--cwd', place.home]).stderr,
      /add --user/,
    );
  });

  it('refreshes its copy after an update, but makes none and keeps a newer one', async () => {
    const { place, run, read } = placeWith({});
    const copy = (name: string) => join(place.folders.data, 'runtime', name);
    const updateTo = (text: string) =>
      refreshRuntime(place.write({ 'dist/main.cjs': text }).path('dist'), place.folders.data, 'node');
    updateTo('one');
    assert.ok(!existsSync(copy('')));
    await run('claude', { kind: 'install' });
    updateTo('two');
    place.write({ [copy('package.json')]: { version: '99.0.0', node: process.execPath } });
    updateTo('three');
    assert.equal(read(copy('main.cjs')), 'two');
  });

  it('only shows with --dry-run, and its plugin is silent where it was not set up', () => {
    const place = scratch(GATED_FILES);
    const original = snapshotOf(place);
    assert.match(
      runCli(place, ['setup', '--yes', 'copilot', '--dry-run']).stdout,
      /Create .*context-router\.json/,
    );
    assert.deepEqual(snapshotOf(place), original);
    const event = { sessionId: 'one', prompt: 'review this', transformedPrompt: 'review this' };
    assert.equal(runCli(place, ['hook', 'copilot', '--where-set-up'], event).stdout, '{}\n');
    assert.match(runCli(place, ['hook', 'copilot'], event).stdout, /whole diff/);
  });

  it('quotes for PowerShell', () => {
    assert.equal(powerShellQuoted("C:\\O'B’s $x"), "'C:\\O''B’’s $x'");
  });
});
