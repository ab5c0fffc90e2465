// Set-up, the user's edits, moves, links and removal, in random order.
import fc from 'fast-check';
import { parse as parseJson } from 'jsonc-parser';
import assert from 'node:assert/strict';
import {
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { parse as parseToml, stringify } from 'smol-toml';
import { Refusal } from '../../../src/base/errors';
import { RUNTIME_FILES } from '../../../src/features/setup/runtime';
import { Setup } from '../../../src/features/setup/setup';
import { isSetUp, settingsFor } from '../../../src/features/setup/targets';
import { Uninstall } from '../../../src/features/setup/uninstall';
import { ADAPTERS } from '../../../src/hosts/table';
import { deploy, filesOf } from '../../support/hooks';
import { scratch } from '../../support/scratch';

const OURS =
  /context-router['"/\\. ]|context-router$|include_instructions|skillListingBudgetFraction|"enabled": ?false|"deploy"|"notes"/m;
const KINDS = [
  'install',
  'install',
  'hide-listing',
  'show-listing',
  'remove',
  'add',
  'add',
  'tune',
  'move',
  'link',
  'hard link',
  'lose record',
] as const;
const actions = fc.array(
  fc.record({
    kind: fc.constantFrom(...KINDS),
    scope: fc.constantFrom('workspace', 'workspace', 'user', 'team'),
    pick: fc.nat(5),
  }),
  { minLength: 4, maxLength: 12 },
);

for (const adapter of ADAPTERS)
  it(`set-up of ${adapter.name}, in any order, keeps all of the user’s entries and leaves none of its own`, async () => {
    const play = async (steps, endsWithUninstall: boolean) => {
      const place = scratch({
        ...Object.fromEntries(RUNTIME_FILES.map((name) => [`~/dist/${name}`, ''])),
        '.claude/skills/deploy/SKILL.md': deploy(),
        '~/.claude/skills/notes/SKILL.md': deploy().replace('deploy', 'notes'),
      });
      const { folders } = place;
      let root = place.workspace;
      const { entries } = await place.scan({ caller: { host: adapter.name } });
      const targetIn = (scope: string) => ({
        adapter,
        folders,
        hosts: ADAPTERS,
        root: scope === 'user' ? undefined : root,
        isTeam: scope === 'team',
      });
      const run = (scope: string, kind) =>
        new Setup(targetIn(scope), { kind, entries }).apply(place.path('~/dist'), 'node');
      const marks: string[] = [];
      const links: string[] = [];

      for (const [at, { kind, scope, pick }] of steps.entries()) {
        const files = Object.entries(settingsFor(targetIn(scope)));
        const [path, wanted] = files[pick % files.length]!;
        const isToml = path.endsWith('.toml');
        const edit = (change: (settings) => void) => {
          const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
          const settings = (isToml ? parseToml(text) : parseJson(text)) ?? {};
          change(settings);
          mkdirSync(dirname(path), { recursive: true });
          writeFileSync(path, isToml ? stringify(settings) : JSON.stringify(settings, null, pick));
        };
        const mark = `mine-${at}.`;
        if (kind === 'add' && !wanted.source && !path.endsWith('plugin.json')) {
          marks.push(mark);
          edit((settings) => {
            const table = ['mcpServers', 'mcp_servers'].find((key) => key in wanted);
            if (table && pick < 3) return void ((settings[table] ??= {})[`s${at}`] = { command: mark });
            const groups = ((settings.hooks ??= {})[
              Object.keys(wanted.hooks ?? { UserPromptSubmit: [] })[0]!
            ] ??= []);
            const hook = { type: 'command', command: mark };
            if (groups[0]?.hooks && pick % 2) groups[0].hooks.unshift(hook);
            else groups.push(adapter.name === 'copilot' ? hook : { hooks: [hook] });
          });
        } else if (kind === 'tune' && existsSync(path) && wanted.source) {
          if (readFileSync(path, 'utf8').includes('timeout'))
            writeFileSync(path, readFileSync(path, 'utf8').replace('30000', '5000'));
        } else if (kind === 'tune' && existsSync(path)) {
          edit(({ hooks = {}, mcpServers, mcp_servers }) => {
            for (const group of Object.values(hooks).flat()) (group.hooks?.at(-1) ?? group).timeout = 5;
            Object.assign((mcpServers ?? mcp_servers)?.['context-router'] ?? {}, { env: { A: '1' } });
          });
        } else if (kind === 'move') {
          renameSync(root, (root = `${root}-`));
        } else if (
          kind.endsWith('link') &&
          lstatSync(path, { throwIfNoEntry: false })?.nlink === 1 &&
          lstatSync(path).isFile()
        ) {
          const kept = place.write({ '~/dotfiles/keep': '' }).path(`~/dotfiles/${at}`);
          renameSync(path, kept);
          (kind === 'link' ? symlinkSync : linkSync)(kept, path);
          links.push(`${kept}\n${path.replace(root, '<root>')}`);
        } else if (kind === 'lose record') {
          rmSync(join(folders.data, 'setup.json'), { force: true });
        } else if (['install', 'remove'].includes(kind) || (kind.endsWith('listing') && scope !== 'team')) {
          const isDone = await run(scope, kind).catch((error) =>
            assert.ok(error instanceof Refusal && kind !== 'remove', error),
          );
          if (isDone && !kind.endsWith('listing')) assert.equal(isSetUp(targetIn(scope)), kind === 'install');
        }
        const needsLauncher = ['workspace', 'user'].some((each) => isSetUp(targetIn(each)));
        if (needsLauncher) assert.ok(existsSync(join(folders.data, 'runtime', 'context-router')));
      }

      if (endsWithUninstall)
        await new Uninstall({
          folders,
          roots: [root],
          hosts: ADAPTERS,
          deletesData: false,
          toDeleteData: '',
        }).apply(async () => {});
      else for (const scope of ['user', 'team', 'workspace']) await run(scope, 'remove');
      const left = Object.entries(filesOf(place)).filter(([path]) => !path.endsWith('SKILL.md'));
      assert.deepEqual(
        left.filter(([, text]) => OURS.test(text)),
        [],
      );
      assert.deepEqual(
        marks.filter((mark) => !left.some(([, text]) => text.includes(mark))),
        [],
      );
      for (const [kept, path] of links.map((link) => link.replace('<root>', root).split('\n')))
        assert.equal(readFileSync(path, 'utf8'), readFileSync(kept, 'utf8'));
      place.remove();
    };
    await fc.assert(fc.asyncProperty(actions, fc.boolean(), play), { seed: 19, numRuns: 15 });
  });
