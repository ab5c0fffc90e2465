import { buildSync } from 'esbuild';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { RegistryWatcher, relevanceTo } from '../../../src/library/watcher';
import { type Scratch, scratch, skill } from '../../support/scratch';

const text = (description: string) => skill(description, description);

describe('the watcher', () => {
  let watcher: RegistryWatcher | undefined;
  afterEach(() => watcher?.close());

  /** Gives a function that waits until the watcher is at rest with just these descriptions in the registry. */
  async function watching(place: Scratch) {
    const scanner = place.scanner();
    let seen = '';
    let scannedAt = Infinity;
    const rescan = async () => {
      const registry = await scanner.scan();
      seen = registry.entries.map(({ description }) => description).join();
      await watcher?.follow(registry);
    };
    const onChange = () => void rescan().then(() => (scannedAt = Date.now()));
    watcher = new RegistryWatcher(onChange, assert.ifError);
    await rescan();
    const settlesOn = async (expected: string) => {
      // A new watcher scans once when it is ready, which would hide an event that it missed.
      const isSettled = () => seen === expected && Date.now() - scannedAt > 300;
      for (let tries = 0; tries < 500 && !isSettled(); tries++) await pause(20);
      assert.equal(seen, expected);
    };
    await settlesOn(seen);
    return settlesOn;
  }

  it('watches no folder recursively on macOS', () => {
    const script = `
      import fs from 'node:fs';
      import { syncBuiltinESMExports } from 'node:module';
      Object.defineProperty(process, 'platform', { value: 'darwin' });
      const { watch } = fs;
      fs.watch = (path, options, ...rest) => (console.log(Boolean(options?.recursive)), watch(path, options, ...rest));
      syncBuiltinESMExports();
      const { RegistryWatcher } = await import(process.argv[1]);
      const watcher = new RegistryWatcher(() => watcher.close(), console.error);
      await watcher.follow({ searched: [process.argv[2]], consulted: [] });`;
    const place = scratch();
    const outfile = place.path('watcher.cjs');
    buildSync({
      entryPoints: ['src/library/watcher.ts'],
      outfile,
      bundle: true,
      mainFields: ['module', 'main'],
      platform: 'node',
      format: 'cjs',
    });
    const args = [
      '--input-type=module',
      '-e',
      script,
      pathToFileURL(outfile).href,
      place.path('~/.claude/skills'),
    ];
    assert.match(execFileSync(process.execPath, args, { encoding: 'utf8' }), /^(false\n)+$/);
  });

  it('sees folders that did not exist, edits, atomic saves and deletions', async () => {
    const place = scratch();
    const settlesOn = await watching(place);
    const path = '.claude/skills/group/a/SKILL.md';
    place.write({ '.claude/skills/group/a/notes.txt': '' });
    await pause(600);
    place.write({ [path]: text('new') });
    await settlesOn('new');
    for (const description of ['saved', 'again']) {
      renameSync(place.write({ [`${path}.tmp`]: text(description) }).path(`${path}.tmp`), place.path(path));
      await settlesOn(description);
    }
    place.write({ [path]: text('edited') });
    await settlesOn('edited');
    place.remove('.claude');
    await settlesOn('');
  });

  it('keeps watching after a branch switch replaces the folders', async () => {
    const place = scratch({ 'skills/a/SKILL.md': text('main') });
    const settlesOn = await watching(place);
    place.remove('skills');
    place.write({ 'skills/a/SKILL.md': text('branch') });
    await settlesOn('branch');
    place.write({ 'skills/b/SKILL.md': text('more') });
    await settlesOn('branch,more');
    place.write({ 'skills/a/SKILL.md': text('edited') });
    await settlesOn('edited,more');
  });

  it('sees a plugin installed, and a config that leaves it out', async () => {
    const place = scratch();
    const settlesOn = await watching(place);
    place.write({
      '~/.claude/plugins/cache/m/kit/1/skills/a/SKILL.md': text('kit'),
      '~/.claude/plugins/installed_plugins.json': {
        plugins: { 'kit@m': [{ installPath: 'cache/m/kit/1' }] },
      },
    });
    await settlesOn('kit');
    place.write({ '~/.context-router.yml': 'exclude: kit' });
    await settlesOn('');
  });

  it('sees through links, and sees a link added or removed', async () => {
    const place = scratch({ '~/dotfiles/skills/a/SKILL.md': text('a'), '~/store/c/SKILL.md': text('c') });
    const settlesOn = await watching(place.link('~/.claude', '~/dotfiles'));
    place.write({ '~/dotfiles/skills/b/SKILL.md': text('b') });
    await settlesOn('a,b');
    place.link('~/dotfiles/skills/c', '~/store/c');
    await settlesOn('a,b,c');
    place.write({ '~/store/c/SKILL.md': text('edited') });
    await settlesOn('a,b,edited');
    place.remove('~/dotfiles/skills/c');
    await settlesOn('a,b');
  });

  it('does not crawl the home folder, the source, node_modules or a skill’s bundle', async () => {
    const place = scratch({ 'skills/a/SKILL.md': text('a') });
    const { searched, consulted } = await place.scan();
    const isRelevant = relevanceTo([...searched, ...consulted]);
    const paths = [
      '~/Documents',
      '~/.claude/projects',
      'src',
      'node_modules',
      'skills/node_modules',
      'skills/a/assets',
    ];
    assert.deepEqual(
      [...paths, 'skills/b'].filter((path) => isRelevant(place.path(path))),
      ['skills/b'],
    );
  });
});
