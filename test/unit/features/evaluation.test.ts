import assert from 'node:assert/strict';
import { hasPassed, parsePrompts, scoresOf } from '../../../src/features/eval/evaluation';

const outcome = (labels: object, ranked: string, loaded: string, confidence?: number, asked = false) => ({
  prompt: { query: '', ...labels },
  ranked: [...ranked],
  loaded: [...loaded],
  confidence,
  asked,
});

describe('evaluation', () => {
  const outcomes = [
    outcome({ expect: ['a'] }, 'ab', 'a', 90),
    outcome({ expect: ['b', 'z'], reject: ['a'] }, 'ab', 'ab', 85),
    outcome({ expect: ['c'] }, 'ab', 'a', 60),
    outcome({ expect: ['a'] }, 'ab', '', undefined, true),
    outcome({ expect: [] }, 'a', 'a', 80),
    outcome({ expect: [] }, '', ''),
    outcome({ reject: ['b'] }, 'a', 'a', 99),
  ];

  it('scores each measure over the prompts that it applies to', () => {
    assert.deepEqual(scoresOf(outcomes), {
      hitAt1: 50,
      recallAt5: 62.5,
      rightLoad: 50,
      wrongLoad: 25,
      falseLoad: 50,
      asks: 14.3,
      precisionAt80: 33.3,
      perLoad: 1.2,
    });
  });

  it('passes a prompt that loads what it expects and nothing that it rejects', () => {
    assert.deepEqual(outcomes.map(hasPassed), [true, false, false, false, false, true, true]);
  });

  it('reads CRLF, blank lines and a lone name, and names a bad line', () => {
    assert.deepEqual(parsePrompts('{"query":"q","expect":"a"}\r\n\r\n'), [{ query: 'q', expect: ['a'] }]);
    assert.throws(() => parsePrompts('\n{"query":"q"}'), /Line 2/);
  });
});
