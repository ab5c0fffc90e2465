import fc from 'fast-check';
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { writeCacheFile } from '../../../src/base/cacheFile';
import { type Scratch, scratch, skill } from '../../support/scratch';
import { chunk } from 'es-toolkit';
import { buildSegment, joinSegments, postingsOf, termsOf } from '../../../src/language/termIndex';
import { wordsOf } from '../../../src/language/words';
import type { Registry } from '../../../src/library/types';

const twoSkills = () =>
  scratch({
    'skills/a/SKILL.md': skill('a', 'First.'),
    '~/.claude/skills/b/SKILL.md': skill('b', 'Second.'),
  });

async function filesParsedIn(place: Scratch, options = {}) {
  const scanner = place.scanner(options);
  await scanner.scan();
  return scanner.cache.filesParsed;
}

/** The same entries may lie in other segments, so the index is compared by what it answers. */
function comparable({ index, entries, ...rest }: Registry) {
  const terms = wordsOf('first second tests ships code bare').map(({ stemTerm }) => stemTerm);
  return {
    ...rest,
    entries: entries.map((entry) => ({ ...entry, size: [entry.size.tokens, entry.size.coreTokens] })),
    lengths: [index.filled, ...index.lengths],
    postings: terms.map((term) => chunk(postingsOf(index, term), 2).map(String).sort()),
  };
}

describe('the index cache', () => {
  it('spares a later process every file but the one that was edited', async () => {
    const place = twoSkills();
    assert.equal(await filesParsedIn(place), 2);
    assert.equal(await filesParsedIn(place), 0);
    assert.equal(await filesParsedIn(place.write({ 'skills/a/SKILL.md': skill('a', 'Edited.') })), 1);
    assert.equal(await filesParsedIn(place.write({ '.context-router.yml': 'always_on: a' })), 0);
  });

  it('spares a new workspace the personal skills', async () => {
    const place = twoSkills().write({ '../other/skills/c/SKILL.md': skill('c', 'Third.') });
    await place.scan();
    assert.equal(await filesParsedIn(place, { roots: [place.path('../other')] }), 1);
    assert.equal(await filesParsedIn(place), 0);
  });

  it('spares a second worktree everything, whichever workspace was opened last', async () => {
    const place = twoSkills().write({
      '../other/skills/c/SKILL.md': skill('c', 'Third.'),
      '../twin/skills/a/SKILL.md': skill('a', 'First.'),
    });
    await place.scan();
    await place.scan({ roots: [place.path('../other')] });
    assert.equal(await filesParsedIn(place, { roots: [place.path('../twin')] }), 0);
  });

  it('indexes two files of the same content as two entries', () => {
    const [first, second] = [termsOf({ name: 'first' }), termsOf({ name: 'second' })];
    const segment = buildSegment([first, second]);
    const index = joinSegments([{ segment, at: 0 }, undefined, { segment, at: 0 }]);
    const documentsWith = (word: string) =>
      chunk(postingsOf(index, wordsOf(word)[0].stemTerm), 2).map(([at]) => at);
    assert.deepEqual([documentsWith('first'), documentsWith('second'), index.filled], [[0, 2], [], 2]);
  });

  it('counts an entry’s tokens only when asked, and then keeps the count', async () => {
    const place = twoSkills();
    const counts = join(place.folders.cache, 'sizes');
    const [entry] = (await place.scan()).entries;
    assert.equal(existsSync(counts), false);
    const { tokens } = entry.size;
    const [again] = (await place.scan()).entries;
    place.remove('skills');
    assert.deepEqual([tokens, again.size.tokens], [5, 5]);
  });

  it('is passed over after it is cleared', async () => {
    const scanner = twoSkills().scanner();
    await scanner.scan();
    scanner.cache.clear();
    await scanner.scan();
    assert.equal(scanner.cache.filesParsed, 4);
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
  for (const [fault, cause] of Object.entries(faults))
    for (const part of ['index', 'segments']) {
      it(`costs only time when a file of its ${part} is ${fault}`, async () => {
        const place = twoSkills();
        const expected = comparable(await place.scan());
        const folder = join(place.folders.cache, part);
        cause(place, join(folder, readdirSync(folder)[0]!));
        const scanner = place.scanner();
        assert.deepEqual([comparable(await scanner.scan()), scanner.cache.filesParsed], [expected, 2]);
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
          assert.deepEqual(comparable(await scanner.scan()), comparable(await place.scan({ folders })));
        }
        place.remove();
      }),
      { seed: 4, numRuns: 20 },
    );
  });
});
