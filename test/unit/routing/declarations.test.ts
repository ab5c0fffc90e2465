import assert from 'node:assert/strict';
import { library, TEAM } from './selecting';

describe('what a request declares', () => {
  const triggeredBy = (...triggers: string[]) => library({ ...TEAM, wren: ['Sings at dawn.', { triggers }] });

  it('fires no trigger that is all that the request rules out', async () => {
    const { loads } = await triggeredBy('ring the bell');
    assert.deepEqual([loads('ring the bell'), loads("don't ring the bell")], [['wren'], []]);
  });

  it('fires a trigger that is itself a negation', async () => {
    const { loads } = await triggeredBy('without downtime', 'skip ci');
    assert.deepEqual(loads('please move the orders table over without downtime'), ['wren']);
    assert.deepEqual(loads('commit all of this and skip ci please'), ['wren']);
  });

  it('tells a trigger from another word of the same stem', async () => {
    const { select } = await triggeredBy('Experiment', 'organization', 'secure');
    const fires = (text: string) =>
      select(text).candidates.some(({ evidence }) => evidence.some(({ signal }) => /trigger/.test(signal)));
    const texts = [
      'two experiments',
      'our organisation',
      'securing it',
      'the user experience',
      'organize my files',
    ];
    assert.deepEqual(texts.map(fires), [true, true, true, false, false]);
  });

  it('takes every skill of a list as asked for', async () => {
    const { select } = await library(TEAM);
    assert.deepEqual(select('use pr-review, `sql-tuning` and the release skill').named, [
      'pr-review',
      'sql-tuning',
      'release',
    ]);
    assert.deepEqual(select('use pr-review and run the release skill').named, ['pr-review', 'release']);
    for (const text of ['run it, pr-review is broken', 'the pr-review skill is slow'])
      assert.deepEqual(select(text).named, []);
  });
});
