import assert from 'node:assert/strict';
import { pickedBy } from '../../../src/state/question';
import { replyToPlan } from '../../../src/chat/orchestrator/reply';

const [DESIGN, REVIEW] = ['design-system', 'accessibility-review'];
const picks = (reply: string, options = [DESIGN, REVIEW]) =>
  pickedBy(reply, { request: '', options })?.skills;

describe('an answer to a question', () => {
  for (const [skills, replies] of [
    [
      [DESIGN],
      [
        'a',
        'A.',
        '1',
        'the first one',
        'the former',
        'option a please',
        'the design one',
        'Design-System',
        'not b',
        'design, not accessibility',
      ],
    ],
    [
      [REVIEW],
      [
        'b',
        'the second one',
        'the latter',
        'go with b',
        "let's go with the 2nd",
        'not the design one',
        'anything but design',
        'a review',
        'no, the last one',
      ],
    ],
    [
      [DESIGN, REVIEW],
      ['both', 'a and b', 'both of them please'],
    ],
    [[], ['c', 'neither', 'none of them', 'no skill', 'not a or b']],
    [
      undefined,
      [
        'fix the footer spacing',
        'B-tree lookups are slow',
        '1.5 seconds is too long',
        'second thoughts about the design',
        'ok',
        '',
      ],
    ],
  ])
    it(`picks ${skills === undefined ? 'nothing' : `[${skills}]`}`, () => {
      for (const reply of replies) assert.deepEqual(picks(reply), skills, reply);
    });

  it('takes no word that the names share for a pick', () => {
    assert.equal(picks('the design one', ['tailwind-design', 'css-design']), undefined);
  });

  it('keeps the words after a letter', () => {
    assert.deepEqual(pickedBy('b, and check the focus', { request: '', options: [DESIGN, REVIEW] }), {
      skills: [REVIEW],
      rest: 'and check the focus',
    });
  });
});

describe('a reply to a plan', () => {
  for (const [meaning, replies] of [
    [
      'run',
      [
        'yes',
        'run it',
        'approved',
        'OK!',
        'lgtm',
        'sounds good, go ahead',
        'continue',
        'retry the failed step',
        'retry step 2',
      ],
    ],
    [
      'revise',
      [
        'yes but skip the audit',
        'skip the audit',
        'run step 2',
        'swap the last two steps',
        'ok, only the API though',
      ],
    ],
    [
      undefined,
      [
        'no',
        'cancel the plan',
        'run the tests',
        'what does step 2 do?',
        'write a test plan for login',
        'drop the users table',
        'thanks',
        '',
      ],
    ],
  ])
    it(`means ${meaning ?? 'something else'}`, () => {
      for (const reply of replies) assert.equal(replyToPlan(reply), meaning, reply);
    });
});
