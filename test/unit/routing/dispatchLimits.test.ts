import assert from 'node:assert/strict';
import { agentFile, CREW } from '../../support/agents';
import { dispatcher } from './dispatching';

const CRASH = 'fix this crash in the parser';

describe('what keeps an agent out', () => {
  it('is a question or a word of thanks, but not a polite task', async () => {
    const dispatch = await dispatcher(CREW);
    const agentsFor = (...texts: string[]) => texts.map((text) => dispatch(text).agent);
    assert.deepEqual(
      agentsFor('Did the crash get fixed?', 'Will this crash on null?', 'thanks, the error is gone now'),
      [null, null, null],
    );
    assert.deepEqual(
      agentsFor(
        'Can you fix this crash?',
        'thanks, now fix this crash',
        'thanks, but it still shows an error',
      ),
      ['magpie', 'magpie', 'magpie'],
    );
  });

  it('is none of the ways to ask nicely, nor a user agent', async () => {
    const dispatch = await dispatcher(CREW);
    for (const text of [
      'Thanks! Can you debug the crash in the parser?',
      'The parser crashes with an exception. Can anyone debug it?',
      'debug the crash on requests without a user agent header',
    ])
      assert.equal(dispatch(text).agent, 'magpie', text);
  });

  it('is a negative trigger, on a built-in route and on the user’s', async () => {
    const files = agentFile('debugger', 'Finds bugs.', { negative_triggers: ['error message'] });
    const routes = { wording: { triggers: ['typo'], agent: 'debugger' } };
    for (const dispatch of [await dispatcher(files), await dispatcher(files, { routes })]) {
      assert.equal(dispatch('fix the typo that causes this error').agent, 'debugger');
      assert.equal(dispatch('fix the typo in the error message').agent, null);
    }
  });

  it('is the request’s own word, or a skip keyword that is a negation', async () => {
    const dispatch = await dispatcher(CREW, { auto_detect_config: { skip_keywords: ["don't dispatch"] } });
    assert.equal(dispatch(CRASH).agent, 'magpie');
    for (const words of ["don't use magpie", 'without agents', "don't dispatch"])
      assert.equal(dispatch(`${CRASH}, ${words}`).agent, null, words);
  });

  it('is a rival that a context rule or priority_order prefers', async () => {
    const dispatch = await dispatcher({
      ...agentFile('debugger', 'Finds the root cause of a bug.'),
      ...agentFile('night-debugger', 'Finds the root cause of a bug.'),
      ...agentFile('stern-debugger', 'Finds the root cause of a bug.'),
      '.context-router.yml': `routing:
        priority_order: [night-debugger]
        context_rules: [{ file_pattern: "legacy/**", prefer: [stern-debugger] }]`,
    });
    assert.equal(dispatch(CRASH).agent, 'night-debugger');
    assert.equal(dispatch(CRASH, { files: ['legacy/a.c'] }).agent, 'stern-debugger');
  });

  it('is not the loss of a tool that only edits notebooks', async () => {
    const dispatch = await dispatcher(
      agentFile('debugger', 'Finds bugs.', { disallowedTools: 'NotebookEdit' }),
    );
    assert.equal(dispatch(CRASH).agent, 'debugger');
  });
});
