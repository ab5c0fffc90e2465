import assert from 'node:assert/strict';
import { diagnose } from '../../../src/features/doctor/doctor';
import { Catalog } from '../../../src/routing/catalog';
import { faultsPathIn, readFaults, recordFault } from '../../../src/state/faults';
import { type Files, scratch, skill } from '../../support/scratch';

const REVIEW = 'Reviews pull requests for bugs, style, missing tests and unclear naming.';

async function diagnosis(files: Files) {
  const place = scratch({ 'skills/a/SKILL.md': skill('a', REVIEW), ...files });
  return { place, found: diagnose(new Catalog(await place.scan()), []) };
}

describe('the doctor', () => {
  it('finds nothing wrong with skills that differ', async () => {
    const { found } = await diagnosis({ 'skills/b/SKILL.md': skill('b', 'Plans database migrations.') });
    assert.deepEqual(found, []);
  });

  it('points once at the description of each skill that no request can tell from another', async () => {
    const { place, found } = await diagnosis({
      'skills/b/SKILL.md': skill('b', REVIEW.replace('bugs, style', 'style, bugs')),
      'skills/c/SKILL.md': skill('c', REVIEW),
    });
    assert.deepEqual(
      found.map(({ path, line, message }) => [path, line, message.split(' that ')[0]]),
      ['b', 'c'].map((name) => [
        place.path(`skills/${name}/SKILL.md`),
        3,
        `“${name}” is described so like “a”`,
      ]),
    );
  });

  for (const frontMatter of [
    { triggers: ['audit'] },
    { paths: ['*.py'] },
    { 'disable-model-invocation': true },
  ]) {
    it(`lets like skills be when one has ${Object.keys(frontMatter)}`, async () => {
      assert.deepEqual(
        (await diagnosis({ 'skills/b/SKILL.md': skill('b', REVIEW, { frontMatter }) })).found,
        [],
      );
    });
  }

  for (const [setting, cause] of [
    ['budget: {total: 8000, reserved_for_output: 9000}', /reserves take up all 8,000 tokens/],
    ['routing: {auto_load_threshold: 40}', /\(40\) is under disambiguation_threshold \(50\)/],
    ['routing: {disambiguation_threshold: 90}', /\(80\) is under disambiguation_threshold \(90\)/],
    ['always_on: [a, b]', /“a” and “b” conflict/],
  ] as const) {
    it(`points at ${setting}, which cannot work`, async () => {
      const { place, found } = await diagnosis({
        'skills/b/SKILL.md': skill('b', 'Plans database migrations.'),
        '.context-router.yml': 'routing: {mode: ask}',
        '~/.context-router.yml': `conflicts: [a, b]\n${setting}`,
      });
      assert.deepEqual(
        found.map(({ path, line }) => [path, line]),
        [[place.path('~/.context-router.yml'), 2]],
      );
      assert.match(found[0]!.message, cause);
    });
  }

  it('lists errors first, and includes what a hook kept from its host', async () => {
    const place = scratch({ 'skills/a.md': 'Loose.', 'skills/z/SKILL.md': '' });
    recordFault(place.folders.state, 'hook claude', 'No space left.');
    const found = diagnose(new Catalog(await place.scan()), readFaults(place.folders.state));
    assert.deepEqual(
      found.map(({ severity, path }) => [severity, path]),
      [
        ['error', place.path('skills/z/SKILL.md')],
        ['warning', faultsPathIn(place.folders.state)],
        ['info', place.path('skills/a.md')],
      ],
    );
    assert.match(found[1]!.message, /^hook claude failed at .* UTC: No space left\.$/);
  });
});
