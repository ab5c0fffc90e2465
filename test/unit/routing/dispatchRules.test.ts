import assert from 'node:assert/strict';
import { agentFile, CREW } from '../../support/agents';
import { COMPLEX, dispatcher, skillFile, SLOW_QUERY } from './dispatching';

describe('binding routes to what is installed', () => {
  it('reports complexity and nothing else where there is no agent', async () => {
    const dispatch = await dispatcher(skillFile('debugging', 'Finds the root cause of an error.'));
    const { complexity, agent, orchestrate, routes } = dispatch(COMPLEX);
    assert.deepEqual([complexity, agent, orchestrate, routes], ['complex', null, false, []]);
    assert.deepEqual(dispatch('fix this error').skills, []);
  });

  it('passes over an agent that only mentions the work', async () => {
    const dispatch = await dispatcher(
      agentFile('code-reviewer', 'Reviews finished changes for style, naming, clarity and bugs.'),
    );
    assert.equal(dispatch('fix this error in login.ts').agent, null);
  });

  it('passes over an agent whose name uses the role’s word for something else', async () => {
    const dispatch = await dispatcher(agentFile('landscape-architect', 'Lays out gardens and parks.'));
    assert.equal(dispatch('design the architecture').agent, null);
  });

  it('gives a specialist only work in its own technology', async () => {
    const dispatch = await dispatcher(agentFile('rust-debugger', 'Debugs panics and borrow errors.'));
    assert.equal(dispatch('fix this crash in main.rs').agent, 'rust-debugger');
    assert.equal(dispatch('fix this crash in main.py').agent, null);
  });

  it('offers an agent that cannot edit, for a request that needs edits', async () => {
    const dispatch = await dispatcher(CREW);
    for (const request of [
      'fix this XSS vulnerability',
      'audit this for XSS and fix it',
      'audit this for XSS then patch it',
      'sanitize this against the XSS vulnerability',
    ]) {
      const { agent, suggested, reason, routes } = dispatch(request);
      assert.equal(routes[0]!.band, 'offered');
      assert.deepEqual([agent, suggested[0], reason], [null, 'heron', 'heron cannot edit files']);
    }
  });

  it('runs a manual-only agent only when the request hands it the work', async () => {
    const dispatch = await dispatcher(
      agentFile('debugger', 'Finds root causes.', { 'disable-model-invocation': true }),
    );
    assert.equal(dispatch('fix this error').agent, null);
    assert.equal(dispatch('use the debugger agent on this error').agent, 'debugger');
  });

  it('leaves skills to the ranker, unless the user’s route names them', async () => {
    const general = skillFile('systematic-debugging', 'A method for finding a root cause.');
    const { agent, skills } = (await dispatcher({ ...CREW, ...general }))('fix this error');
    assert.deepEqual([agent, skills], ['magpie', []]);
  });

  it('lets an installed coordinator lead a complex request', async () => {
    const dispatch = await dispatcher({
      ...CREW,
      ...agentFile('goose', 'Coordinates other agents on large features.'),
    });
    assert.deepEqual([dispatch(COMPLEX).agent, dispatch(COMPLEX).orchestrate], ['goose', true]);
  });

  it('obeys a button', async () => {
    const dispatch = await dispatcher(CREW);
    const chosen = dispatch(COMPLEX, { chosenAgent: 'finch' });
    assert.deepEqual([chosen.agent, chosen.orchestrate], ['finch', false]);
    const none = dispatch(COMPLEX, { chosenAgent: null });
    assert.deepEqual([none.agent, none.orchestrate, none.suggested], [null, false, []]);
    assert.equal(dispatch(COMPLEX, { chosenAgent: 'gone' }).reason, 'gone is not installed');
  });
});

describe('complexity', () => {
  const padded = (request: string, words: number) =>
    `${request} ${'soon '.repeat(words - request.split(' ').length)}`;

  it('rises one step with length, and never to complex', async () => {
    const dispatch = await dispatcher({});
    const at = (request: string, lengths: number[]) =>
      lengths.map((words) => dispatch(padded(request, words)).complexity);
    assert.deepEqual(at('add an endpoint', [9, 10, 80]), ['simple', 'medium', 'medium']);
    assert.deepEqual(at('add an endpoint with SQL', [29, 30]), ['medium', 'high']);
    assert.deepEqual(at('add an endpoint with SQL and CSS', [200]), ['high']);
  });

  it('is simple for a short request about one named file, and not for a merely active one', async () => {
    const dispatch = await dispatcher({});
    assert.equal(dispatch(`${SLOW_QUERY} in orders.ts`).complexity, 'simple');
    assert.equal(dispatch(SLOW_QUERY, { files: ['src/orders.ts'] }).complexity, 'medium');
  });

  it('counts a feature only where it is to be built', async () => {
    const dispatch = await dispatcher({});
    assert.deepEqual(dispatch('add a login').domains, ['security', 'backend']);
    assert.deepEqual(dispatch('rename the login').domains, []);
  });

  it('takes its limits from the config', async () => {
    const levelWith = async (complexity_thresholds: object) =>
      (await dispatcher({}, { complexity_thresholds }))(SLOW_QUERY).complexity;
    assert.equal(await levelWith({ simple: { max_domains: 2 } }), 'simple');
    assert.equal(await levelWith({ medium: { max_words: 3 } }), 'high');
    assert.equal(await levelWith({ high: { min_domains: 2 } }), 'high');
    assert.equal(await levelWith({ complex: { min_domains: 2 } }), 'complex');
  });
});
