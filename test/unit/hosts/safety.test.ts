import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../../src/base/files';
import { applyChanges } from '../../../src/workspace/configChanges';
import { backupPathOf } from '../../../src/features/setup/changes';
import { launchersIn } from '../../../src/features/setup/launch';
import { MODEL } from '../../../src/language/encoder/model';
import {
  CLI,
  deploy,
  findingsOf,
  GATED_FILES,
  git,
  hooksIn,
  runCli,
  snapshotOf,
  storeOf,
  turnsOf,
} from '../../support/hooks';
import { type Scratch, scratch } from '../../support/scratch';
import { copilotFolders } from '../../../src/hosts/copilot/folders';

const read = (place: Scratch, path: string) => readFileSync(place.path(path), 'utf8');

/** No file can grow past `blocks` of 512 bytes, as on a disk that is nearly full. */
function runLimited(place: Scratch, blocks: number, args: string[], input?: object) {
  const script = `trap '' XFSZ; ulimit -f ${blocks}; exec "$@"`;
  return spawnSync('sh', ['-c', script, 'sh', process.execPath, CLI, ...args], {
    cwd: place.workspace,
    env: place.env,
    input: JSON.stringify(input),
    encoding: 'utf8',
  });
}

describe('on a full disk', () => {
  before(function () {
    if (process.platform === 'win32') this.skip();
  });

  it('set-up leaves a large file whole, and fails', () => {
    const settings = JSON.stringify({ history: 'x'.repeat(300_000) });
    const place = scratch({ '~/.claude.json': settings });
    // The command line's copy is then in place, so that the settings are what does not fit.
    runCli(place, ['setup', '--yes', 'copilot']);
    const { status, stderr } = runLimited(place, 200, ['setup', '--yes', 'claude', '--user']);
    assert.deepEqual([status, read(place, '~/.claude.json') === settings], [1, true]);
    assert.match(stderr, /\.claude\.json could not be written/);
    assert.deepEqual(
      Object.keys(snapshotOf(place)).filter((path) => path.endsWith('.draft')),
      [],
    );
  });

  it('a hook gives the new subject’s skill, and the old gate refuses nothing', () => {
    const place = scratch(GATED_FILES);
    const event = (hook_event_name: string, fields: object) => ({
      hook_event_name,
      session_id: 'one',
      ...fields,
    });
    const call = event('PreToolUse', { tool_name: 'mcp__github__list_issues' });
    runCli(place, ['hook', 'claude'], event('UserPromptSubmit', { prompt: 'review this' }));
    assert.match(runCli(place, ['hook', 'claude'], call).stdout, /deny/);
    assert.equal(runLimited(place, 0, ['hook', 'claude'], call).stdout, '{}\n');
    const prompt = event('UserPromptSubmit', { prompt: 'triage the inbox' });
    assert.match(runLimited(place, 0, ['hook', 'claude'], prompt).stdout, /Label each issue/);
    assert.equal(runCli(place, ['hook', 'claude'], call).stdout, '{}\n');
  });
});

describe('a write', () => {
  it('goes through the user’s own link, and keeps the file’s mode', () => {
    const place = scratch();
    writeAtomically(place.path('~/dotfiles/a'), 'one', { mode: 0o600 });
    const { mode } = statSync(place.path('~/dotfiles/a'));
    writeAtomically(place.link('~/a', '~/dotfiles/a').path('~/a'), 'two', { mode: 0o644 });
    assert.deepEqual([read(place, '~/dotfiles/a'), statSync(place.path('~/a')).mode], ['two', mode]);
  });

  for (const [link, target] of [
    ['.mcp.json', '~/own/mine.json'],
    ['.mcp.json', '~/own/new.json'],
    ['.claude', '~/own'],
  ] as const)
    it(`of set-up does not follow ${link} to ${target}`, () => {
      const place = scratch({ '~/own/mine.json': {} }).link(link, target);
      const original = snapshotOf(place);
      const { status, stderr } = runCli(place, ['setup', '--yes', 'claude']);
      assert.deepEqual([status, stderr.includes(place.path(target)), snapshotOf(place)], [1, true, original]);
    });

  it('to a workspace’s config does not follow a link out of it', async () => {
    const place = scratch({ '~/mine.yml': '' }).link('.context-router.yml', '~/mine.yml');
    const configs = { roots: [place.workspace], home: place.home, refresh: () => assert.fail() };
    const edit = { kind: 'add' as const, keys: ['exclude'], item: 'a' };
    await assert.rejects(
      applyChanges(configs, [{ path: place.path('.context-router.yml'), edit }]),
      /mine\.yml/,
    );
  });
});

describe('set-up', () => {
  it('keeps a backup from before its first change, until the file is as it was', () => {
    const place = scratch({
      '~/.claude/settings.json': '{ "model": "opus" }',
      '~/.claude/skills/deploy/SKILL.md': deploy(),
    });
    const backup = backupPathOf(place.path('~/.claude/settings.json'), place.folders.data);
    runCli(place, ['setup', '--yes', 'claude', '--user']);
    runCli(place, ['setup', '--yes', 'claude', '--user', '--listing', 'off']);
    assert.equal(read(place, backup), '{ "model": "opus" }');
    runCli(place, ['setup', '--yes', 'claude', '--user', '--remove']);
    assert.ok(!existsSync(backup));
  });

  for (const host of ['claude', 'copilot'])
    for (const scope of [[], ['--user']])
      it(`of ${[host, ...scope].join(' ')} keeps a workspace’s local settings out of git, until it is removed`, () => {
        const place = scratch(GATED_FILES);
        git(place, 'init');
        const original = snapshotOf(place);
        runCli(place, ['setup', '--yes', host, ...scope]);
        runCli(place, ['setup', '--yes', host, '--listing', 'off']);
        assert.match(
          git(place, 'status', '--porcelain', '-uall', '--ignored'),
          /^!! .*settings\.local\.json$/m,
        );
        runCli(place, ['setup', '--yes', host, ...scope, '--remove']);
        assert.deepEqual(snapshotOf(place), original);
      });

  it('turns Copilot’s listing off in this workspace alone, and states the limit', () => {
    const place = scratch(GATED_FILES);
    runCli(place, ['setup', '--yes', 'copilot']);
    assert.match(
      runCli(place, ['setup', '--yes', 'copilot', '--listing', 'off']).stderr,
      /copilot -p does not read/,
    );
    assert.deepEqual(JSON.parse(read(place, '.github/copilot/settings.local.json')), {
      disabledSkills: ['pr-review', 'triage'],
    });
    assert.ok(!existsSync(place.path('~/.copilot/settings.json')));
    place.write({ '~/.copilot/settings.json': { disabledSkills: ['triage'] } });
    assert.deepEqual(runCli(place, ['list']).stdout.match(/pr-review|triage/g), ['pr-review']);
  });

  it('tells VS Code of the plugin, and has Copilot start the tool hook only where it matters', () => {
    const place = scratch();
    const editor = copilotFolders(place.folders).editors[0]!;
    mkdirSync(editor, { recursive: true });
    runCli(place, ['setup', '--yes', 'copilot']);
    assert.deepEqual(JSON.parse(read(place, join(editor, 'settings.json'))), {
      'chat.pluginLocations': { [place.path('~/.copilot/installed-plugins/local/context-router')]: true },
    });
    const [{ matcher }] = JSON.parse(read(place, '.github/hooks/context-router.json')).hooks.preToolUse;
    const tools = ['skill', 'github-list_issues', 'view', 'bash', 'skills_list'];
    assert.deepEqual(
      tools.filter((tool) => new RegExp(`^(?:${matcher})$`).test(tool)),
      tools.slice(0, 2),
    );
  });

  it('and doctor say what a worktree lacks, and that mcp_tools alone gates no hook', () => {
    const place = scratch({
      '.context-router.yml': 'mcp_tools: { deploy: [run] }',
      'skills/deploy/SKILL.md': deploy(),
    });
    git(place, 'init');
    git(place, 'commit', '--allow-empty', '-m', 'Start');
    assert.match(
      runCli(place, ['setup', '--yes', 'copilot']).stderr,
      /A git worktree will lack the hooks[^]*strict in @router only/,
    );
    assert.match(findingsOf(place), /strict in @router only/);
    git(place, 'worktree', 'add', '../tree');
    assert.match(
      findingsOf(place, '--cwd', '../tree'),
      /^warning tree Copilot is set up in .* this worktree lacks/,
    );
  });
});

describe('doctor', () => {
  it('says whether a hook is installed, has run, is current and can run', () => {
    const place = scratch(GATED_FILES);
    assert.match(runCli(place, ['doctor']).stderr, /No hook is set up here for .*Claude Code/);
    runCli(place, ['setup', '--yes', 'claude']);
    assert.match(findingsOf(place), /Claude Code’s hook is installed, and has not run here yet/);
    hooksIn(place).claude('good morning');
    assert.match(findingsOf(place), /last ran here at \d{4}-/);
    assert.doesNotMatch(findingsOf(place), /Run setup again|out of date/);
    const copy = join(place.folders.data, 'runtime', 'main.cjs');
    place.write({ [copy]: `${read(place, copy)}\n`, '.mcp.json': {} });
    assert.match(findingsOf(place), /^warning context-router The hooks run an older copy/m);
    assert.match(findingsOf(place), /^warning \.mcp\.json .* Run: context-router setup claude$/m);
    place.remove(launchersIn(place.folders.data).sh);
    assert.match(findingsOf(place), /^error context-router The hooks cannot run/);
  });

  it('names each damaged file of the router’s own, with the remedy', () => {
    const place = scratch();
    const { tokenizer } = MODEL.files;
    place.write({
      [join(storeOf(place).folder, 'pins.json')]: '{"version":1,"pi',
      [join(place.folders.data, 'setup.json')]: '{',
      [join(place.folders.model, tokenizer.path)]: Buffer.alloc(tokenizer.bytes),
    });
    const findings = findingsOf(place);
    assert.match(findings, /pins\.json This file is damaged.* Mend it or delete it/);
    assert.match(findings, /setup\.json .* delete it to start afresh/);
    assert.match(findings, /tokenizer\.json .* Run: context-router model install/);
  });
});

describe('with request storage off', () => {
  it('no word of a request is stored, and the turn still is', () => {
    const place = scratch({
      ...GATED_FILES,
      '.claude/agents/ops.md': '---\nname: ops\ndescription: Runs clusters and databases.\n---',
    });
    storeOf(place).setStoresRequests(false);
    const prompt = 'review and deploy charts/api.yaml to postgres on kubernetes, not mysql';
    hooksIn(place).claude(prompt);
    runCli(place, ['route', prompt]);
    const stored = readdirSync(place.folders.state, { recursive: true, withFileTypes: true })
      .filter((item) => item.isFile())
      .map(({ parentPath, name }) => read(place, join(parentPath, name)));
    assert.deepEqual(stored.join().match(/.{0,30}(?:deploy|charts|postgres|kubernetes|mysql)/gi), null);
    assert.equal(turnsOf(place).length, 2);
  });
});
