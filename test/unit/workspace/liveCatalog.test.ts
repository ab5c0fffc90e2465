import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { LiveCatalog, NotReady } from '../../../src/workspace/liveCatalog';
import { WorkspacePool } from '../../../src/workspace/pool';
import type { Catalog } from '../../../src/routing/catalog';
import { type Files, type Scratch, scratch, skill } from '../../support/scratch';
import { HOST_RULES } from '../../../src/hosts/rules';

const bake = (description = 'Bakes bread.', frontMatter = {}) => skill('bake', description, { frontMatter });
const BAKE = '.claude/skills/bake/SKILL.md';
/** A file that is this new at a scan is looked at again, whatever its times say. */
const SETTLED_MS = 40;
/** By then a large library's folders are watched. */
const WATCHED_MS = 800;

async function live(files: Files) {
  const place = scratch(files);
  const options = { roots: [place.workspace], trusted: true, folders: place.folders, hostRules: HOST_RULES };
  const catalog = new LiveCatalog(
    { ...options, caller: { host: 'claude', files: [] } },
    { onScanned: (_, freshness) => void freshness.watch() },
  );
  const current = (...inPlay: string[]) =>
    catalog.current(
      inPlay.map((file) => place.path(file)),
      Date.now() + 60_000,
    );
  await pause(SETTLED_MS);
  return { place, catalog, current };
}

describe('a live catalog', () => {
  const CHANGES: Record<string, [change: (place: Scratch) => unknown, shows: (catalog: Catalog) => unknown]> =
    {
      'an edit of the same length': [
        (place) => place.write({ [BAKE]: bake('Bakes cakes.') }),
        (now) => now.skill('bake')?.description === 'Bakes cakes.',
      ],
      'a removal': [(place) => place.remove(BAKE), (now) => !now.skill('bake')],
      'a folder that did not exist': [
        (place) => place.write({ '~/.claude/skills/fry/SKILL.md': skill('fry', 'Fries.') }),
        (now) => now.skill('fry'),
      ],
      'a first manifest': [
        (place) => place.write({ 'web/package.json': { dependencies: { react: '19' } } }),
        (now) => now.registry.stack.technologies.includes('react'),
      ],
      'a new config': [
        (place) => place.write({ '.context-router.yaml': 'always_on: [bake]' }),
        (now) => now.skill('bake')?.alwaysOn,
      ],
      'a host’s switch': [
        (place) => place.write({ '~/.claude/settings.json': { skillOverrides: { bake: 'off' } } }),
        (now) => !now.skill('bake'),
      ],
      'new trigger tests': [
        (place) => place.write({ '.claude/skills/bake/evals/a.json': [{ query: 'a loaf' }] }),
        (now) => now.skill('bake')?.examples.length,
      ],
      'a link that leads elsewhere': [
        (place) => [place.remove('.claude/skills/linked'), place.link('.claude/skills/linked', '~/two')],
        (now) => now.skill('two'),
      ],
    };
  for (const [what, [change, shows]] of Object.entries(CHANGES))
    it(`shows ${what} at once`, async () => {
      const { place, current } = await live({
        [BAKE]: bake(),
        '~/one/SKILL.md': skill('one', 'One.'),
        '~/two/SKILL.md': skill('two', 'Two.'),
      });
      place.link('.claude/skills/linked', '~/one');
      await pause(SETTLED_MS);
      assert.ok(!shows(await current()));
      change(place);
      assert.ok(shows(await current()));
    });

  it('is kept while nothing that counts has changed', async () => {
    const { place, current } = await live({ [BAKE]: bake(), '~/.claude.json': { numStartups: 1 } });
    const first = await current();
    place.write({ '~/.claude.json': { numStartups: 2 } });
    assert.equal(await current('src/a.ts'), first);
    place.write({ '~/.claude.json': { mcpServers: { github: {} } } });
    assert.deepEqual((await current()).registry.servers, [{ name: 'github' }]);
  });

  it('follows the files in play, also for callers that ask at once', async () => {
    const { current } = await live({
      [BAKE]: bake('Bakes bread.', { paths: ['*.dough'] }),
      'web/.claude/skills/fry/SKILL.md': skill('fry', 'Fries.'),
    });
    const catalogs = await Promise.all([
      current(),
      current('rye.dough'),
      current('web/a.ts'),
      current('b.ts'),
    ]);
    assert.deepEqual(
      catalogs.map(({ skills }) => skills.map(({ name }) => name).join()),
      ['', 'bake', 'fry', ''],
    );
  });

  it('goes on with a large library past the deadline, and then hears of an edit at once', async () => {
    const many = Array.from({ length: 300 }, (_, at) => [
      `skills/s${at}/SKILL.md`,
      skill(`s${at}`, 'One of many.'),
    ]);
    const { place, catalog, current } = await live(Object.fromEntries(many));
    await assert.rejects(catalog.current([], Date.now()), NotReady);
    const first = await current();
    await pause(WATCHED_MS);
    assert.equal(await current(), first);
    place.write({ 'skills/s7/SKILL.md': skill('s7', 'One of few.') });
    assert.equal((await current()).skill('s7')?.description, 'One of few.');
    catalog.close();
  });

  it('answers from the last scan of a very large library, without the edited skill, but waits for settings', async () => {
    const many = Array.from({ length: 3_001 }, (_, at) => [
      `skills/s${at}/SKILL.md`,
      `---\nname: s${at}\ndescription: Many.\n---`,
    ]);
    const { place, catalog, current } = await live({
      ...Object.fromEntries(many),
      [BAKE]: bake('Bakes.', { paths: ['*.dough'] }),
    });
    assert.ok((await current('rye.dough')).skill('bake'));
    assert.equal((await catalog.current([], Date.now())).skill('bake'), undefined);
    await catalog.current();
    place.write({ 'skills/s7/SKILL.md': skill('s7', 'Few.'), 'skills/new/SKILL.md': skill('new', 'New.') });
    const interim = await current();
    assert.deepEqual([interim.skills.length, interim.skill('s7')], [3_000, undefined]);
    assert.equal((await catalog.current()).skill('s7')?.description, 'Few.');
    place.write({ '.context-router.yml': 'exclude: s8' });
    assert.equal((await current()).skill('s8'), undefined);
    catalog.close();
  });
});

describe('the pool of workspaces', () => {
  it('drops a workspace that is unused, deleted or crowded out', async () => {
    const place = scratch(
      Object.fromEntries(Array.from({ length: 14 }, (_, at) => [`w${at}/${BAKE}`, bake()])),
    );
    const pool = new WorkspacePool({ hostRules: HOST_RULES, runtimeFolder: 'dist', isResident: true });
    for (let at = 0; at < 14; at++) {
      const need = { roots: [place.path(`w${at}`)], folders: place.folders, deadline: Date.now() + 60_000 };
      await pool.use(need, ({ catalog }) => catalog());
      await pause(2);
    }
    place.remove('w13');
    pool.dropUnused();
    assert.deepEqual([pool.status().length, pool.status()[0]?.root], [11, place.path('w2')]);
    pool.dropUnused(Date.now() + 3_600_000);
    assert.deepEqual(pool.status(), []);
  });
});
