import assert from 'node:assert/strict';
import { fitLogit } from '../../../bench/routing/logit';
import { regressions } from '../../../bench/routing/regressions';

describe('the routing benchmark', () => {
  it('fits the log odds that the cases have', () => {
    const cases = [
      { rows: [[1, 0]], right: [0], weight: 100 },
      { rows: [[1, 0]], right: [], weight: 300 },
      { rows: [[1, 1]], right: [0], weight: 300 },
      { rows: [[1, 1]], right: [], weight: 100 },
    ];
    assert.deepEqual(
      fitLogit(cases, [0, 0], [0, 1]).map((weight) => weight.toFixed(1)),
      ['-1.1', '2.2'],
    );
  });

  it('reports only what is more than a point worse', () => {
    const committed = {
      suite: { words: { hitAt1: 78.4, rightLoad: 70, falseLoad: 2, asks: 9 }, model: { hitAt1: 80 } },
    };
    const current = { suite: { words: { hitAt1: 77.4, rightLoad: 68.9, falseLoad: 3.1, asks: 1 } } };
    assert.deepEqual(regressions(committed, current), [
      'suite, words: rightLoad went from 70 to 68.9',
      'suite, words: falseLoad went from 2 to 3.1',
    ]);
  });
});
