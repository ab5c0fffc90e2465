import assert from 'node:assert/strict';
import { passagesOf } from '../../../src/language/passages';
import { buildIndex, countIn, FIELDS, postingsOf, termsOf } from '../../../src/language/termIndex';
import { wordsOf } from '../../../src/language/words';

const stems = (text: string) => wordsOf(text).map(({ stem }) => stem);

describe('words', () => {
  for (const [typed, written] of [
    ['optimise', 'optimization'],
    ['analysed', 'analyze'],
    ['simplify', 'simplification'],
    ['k8s', 'Kubernetes'],
    ['PRs', 'pull requests'],
    ['the café', 'Cafe'],
  ]) {
    it(`reads “${typed}” as “${written}”`, () => assert.deepEqual(stems(typed), stems(written)));
  }

  it('counts an identifier whole and in its parts', () => {
    assert.deepEqual(
      wordsOf('parseHTMLTable').map(({ text }) => text),
      ['parsehtmltable', 'parse', 'html', 'table'],
    );
  });

  it('finds a word’s documents with its count in each field', () => {
    const index = buildIndex([
      termsOf({ name: 'pear' }),
      termsOf({ name: 'apple', body: 'apples, apple, pear' }),
    ]);
    const [document, counts, ...more] = postingsOf(index, wordsOf('apple')[0].stemTerm);
    assert.deepEqual([document, more], [1, []]);
    assert.deepEqual(
      FIELDS.map((_, field) => countIn(counts, field)),
      [1, 0, 0, 2, 0],
    );
  });

  it('makes a passage of the name and of each sentence', () => {
    assert.deepEqual(passagesOf('git_showLog', 'Shows\nthe log, e.g. by date. Use it often.'), [
      'git show Log',
      'Shows the log, e.g. by date.',
      'Use it often.',
    ]);
  });
});
