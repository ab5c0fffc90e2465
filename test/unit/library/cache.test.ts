import fc from 'fast-check';
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { writeCacheFile } from '../../../src/base/cacheFile';
import { type Scratch, scratch, skill } from '../../support/scratch';

const twoSkills = () =>
  scratch({
    'skills/a/SKILL.md': skill('a', 'First.'),
    '~/.claude/skills/b/SKILL.md': skill('b', 'Second.'),
  });

async function filesReadIn(place: Scratch, options = {}) {
  const scanner = place.scanner(options);
  await scanner.scan();
  return scanner.filesRead;
}

describe('the index cache', () => {
  it('spares a later process every file but the one that was edited', async () => {
    const place = twoSkills();
    assert.equal(await filesReadIn(place), 2);
    assert.equal(await filesReadIn(place), 0);
    assert.equal(await filesReadIn(place.write({ 'skills/a/SKILL.md': skill('a', 'Edited.') })), 1);
    assert.equal(await filesReadIn(place.write({ '.context-router.yml': 'always_on: a' })), 0);
  });

  it('spares a new workspace the personal skills', async () => {
    const place = twoSkills().write({ '../other/skills/c/SKILL.md': skill('c', 'Third.') });
    await place.scan();
    assert.equal(await filesReadIn(place, { roots: [place.path('../other')] }), 1);
    assert.equal(await filesReadIn(place), 0);
  });

  it('is passed over after forget()', async () => {
    const scanner = twoSkills().scanner();
    await scanner.scan();
    scanner.forget();
    await scanner.scan();
    assert.equal(scanner.filesRead, 4);
  });

  it('sees a swapped file of the same size and date', async () => {
    const place = twoSkills().write({ 'other.md': skill('a', 'Other.') });
    for (const path of ['skills/a/SKILL.md', 'other.md']) utimesSync(place.path(path), 1, 1);
    await place.scan();
    renameSync(place.path('other.md'), place.path('skills/a/SKILL.md'));
    assert.equal((await place.scan()).entries[0]?.description, 'Other.');
  });

  const faults: Record<string, (place: Scratch, path: string) => unknown> = {
    empty: (place, path) => place.write({ [path]: '' }),
    'cut short': (place, path) => place.write({ [path]: readFileSync(path).subarray(0, -4) }),
    'changed by a bit': (place, path) =>
      place.write({
        [path]: readFileSync(path).map((byte, at, all) => byte ^ Number(at === all.length - 1)),
      }),
    outdated: (_, path) => writeCacheFile(path, { version: 0, records: [] }, []),
    unwritable: (place) => {
      place.remove(place.folders.cache);
      place.write({ [place.folders.cache]: 'A file in the folder’s place.' });
    },
  };
  for (const [fault, cause] of Object.entries(faults)) {
    it(`costs only time when it is ${fault}`, async () => {
      const place = twoSkills();
      const expected = await place.scan();
      const folder = join(place.folders.cache, 'index');
      cause(place, join(folder, readdirSync(folder)[0]!));
      const scanner = place.scanner();
      assert.deepEqual([await scanner.scan(), scanner.filesRead], [expected, 2]);
    });
  }

  it('gives after any edits what a fresh scan gives', async () => {
    const paths = fc.constantFrom(
      'skills/a/SKILL.md',
      'skills/b/SKILL.md',
      '.claude/agents/a.md',
      '~/.claude/skills/a/SKILL.md',
    );
    const texts = fc.constantFrom(
      skill('a', 'Tests.'),
      skill('b', 'Tests.'),
      skill('a', 'Ships code.'),
      'Bare.',
      '---',
    );
    const configs = fc.constantFrom('', 'exclude: a', 'skills: [{name: c, skill_file: skills/a/SKILL.md}]');
    const edits = fc.oneof(
      fc.record({ write: paths, text: texts }),
      fc.record({ write: fc.constant('.context-router.yml'), text: configs }),
      fc.record({ remove: paths }),
      fc.record({ from: paths, to: paths }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(edits, fc.boolean()), { minLength: 6 }), async (steps) => {
        const place = scratch();
        let scanner = place.scanner();
        for (const [time, [edit, restart]] of steps.entries()) {
          if ('write' in edit) {
            // Edits follow one another faster than some file systems' clocks tick.
            utimesSync(place.write({ [edit.write]: edit.text }).path(edit.write), time, time);
          } else if ('remove' in edit) place.remove(edit.remove);
          else if ([edit.from, edit.to].map((path) => place.path(path)).every(existsSync)) {
            renameSync(place.path(edit.from), place.path(edit.to));
          }
          if (restart) scanner = place.scanner();
          const folders = { ...place.folders, cache: place.path(`../fresh-${time}`) };
          assert.deepEqual(await scanner.scan(), await place.scan({ folders }));
        }
        place.remove();
      }),
      { seed: 4, numRuns: 20 },
    );
  });
});
