import assert from 'node:assert/strict';
import { SessionStore } from '../../../src/state/store';
import { loadedIn, mcpTool, routerOver, triggered } from '../../support/router';

const SKILLS = {
  ...triggered('origami', { mcp_tools: ['paper/*'] }),
  ...triggered('weaving', { unload_after: 'session' }),
  ...triggered('etiquette', { unload_after: 'never' }),
  ...triggered('pottery', { conflicts: ['weaving'] }),
  ...triggered('demolition', { 'disable-model-invocation': true }),
};
const tools = [mcpTool('mcp_paper_fold')];

describe('a conversation', () => {
  it('releases single-use skills, keeps session skills, and shares neither', async () => {
    const { route, status } = await routerOver(SKILLS);
    await route('weaving');
    assert.deepEqual(loadedIn(await route('origami')), ['origami', 'weaving']);
    assert.deepEqual(
      status().lastTurn.unloaded.map(({ name }) => name),
      ['origami'],
    );
    assert.deepEqual(loadedIn(await route('what is the capital of Peru?')), ['weaving']);
    assert.deepEqual(loadedIn(await route('yes, do it', { conversation: 'two' })), []);
  });

  it('loads the same skills and tools for a follow-up, and not for a new subject', async () => {
    const { route } = await routerOver(SKILLS, { tools });
    await route('origami');
    for (const reply of ['yes, go ahead', 'London']) {
      const decision = await route(reply);
      assert.deepEqual(
        [decision.action, loadedIn(decision), decision.tools],
        ['load', ['origami'], ['mcp_paper_fold']],
      );
    }
    const changed = await route('what is the capital of Peru?');
    assert.deepEqual([loadedIn(changed), changed.tools], [[], []]);
  });

  it('cleans up after a failure or a cancellation too', async () => {
    const { begin, status } = await routerOver(SKILLS);
    for (const outcome of ['failed', 'cancelled'] as const) {
      (await begin('origami')).end(outcome);
      assert.deepEqual([status().loaded, status().lastTurn.outcome], [[], outcome]);
    }
  });

  it('does not bring back a skill that was unloaded while a turn ran', async () => {
    const { route, begin, command, status } = await routerOver(SKILLS);
    await route('weaving');
    const running = await begin('origami');
    await command('/unload weaving');
    running.end('answered');
    assert.deepEqual(status().loaded, []);
  });

  it('lets a new skill displace a kept one that it conflicts with', async () => {
    const { route, status } = await routerOver(SKILLS);
    await route('weaving');
    assert.deepEqual(loadedIn(await route('pottery')), ['pottery']);
    assert.deepEqual(status().loaded, []);
  });

  it('shares pins between conversations and processes, until they are released', async () => {
    const { route, command, place } = await routerOver(SKILLS);
    assert.deepEqual(loadedIn(await route('demolition')), []);
    assert.match(await command('/load `Demolition` 1'), /Pinned demolition at level 1: \d+ tokens/);
    assert.deepEqual(loadedIn(await route('hello', { conversation: 'two' })), ['demolition']);
    assert.deepEqual(new SessionStore(place.folders.state, [place.workspace]).pins(), [
      { name: 'demolition', level: 1 },
    ]);
    assert.match(await command('/unload demolition'), /Unloaded demolition: \d+ tokens freed/);
    assert.deepEqual(loadedIn(await route('yes, do it', { conversation: 'two' })), []);
  });

  it('refuses a mistyped name with suggestions, a wrong level, and a pin against a pin', async () => {
    const { command } = await routerOver(SKILLS);
    await assert.rejects(command('/load orgami'), /Did you mean “origami”/);
    await assert.rejects(command('/load origami 7'), /The level is 1/);
    await assert.rejects(command('/load'), /Give a name/);
    await assert.rejects(command('/unload origami'), /“origami” is not loaded/);
    await command('/load weaving');
    await assert.rejects(command('/load pottery'), /conflicts with the pinned weaving/);
  });

  it('resets to the always_on and never skills', async () => {
    const { route, command } = await routerOver({
      ...SKILLS,
      ...triggered('manners'),
      '.context-router.yml': 'always_on: manners',
    });
    await route('etiquette');
    await route('weaving');
    await command('/load origami');
    assert.match(
      await command('/reset'),
      /Unloaded origami and weaving.*Still loaded: manners and etiquette/,
    );
    assert.deepEqual(loadedIn(await route('yes, do it')), ['manners', 'etiquette']);
    await assert.rejects(command('/unload manners'), /always on/);
  });

  it('goes on where the state folder cannot be written, and says so', async () => {
    const { route, place } = await routerOver(SKILLS);
    place.write({ [place.folders.state]: 'a file in the folder’s place' });
    assert.match((await route('weaving')).notices[0], /could not be stored/);
    assert.deepEqual(loadedIn(await route('hello')), ['weaving']);
  });
});

describe('a question', () => {
  const RIVALS = {
    ...triggered('kiln', { on: 'vase', description: 'Fire clay in an oven, with glaze.' }),
    ...triggered('sketch', { on: 'vase', description: 'Draw a still life in charcoal.' }),
    ...triggered('origami'),
  };
  const asked = async () => {
    const session = await routerOver(RIVALS);
    const { action, options } = await session.route('help me with the vase');
    assert.equal(action, 'ask');
    return { ...session, options };
  };

  for (const reply of ['b', 'B.', '(b)', 'option B', 'b please', 'B, thanks!', '2']) {
    it(`resumes the request on “${reply}”`, async () => {
      const { begin, options } = await asked();
      const turn = await begin(reply);
      assert.deepEqual([turn.request.text, loadedIn(turn.decision)], ['help me with the vase', [options[1]]]);
    });
  }

  it('resumes on a name or more words, and with no skill on the last letter', async () => {
    const { begin } = await asked();
    assert.deepEqual(loadedIn((await begin('sketch')).decision), ['sketch']);
    const worded = await begin('draw it in charcoal');
    assert.deepEqual(
      [worded.request.text, loadedIn(worded.decision)],
      ['help me with the vase\ndraw it in charcoal', ['sketch']],
    );
    const { request, decision } = await begin('C');
    assert.deepEqual([request.text, decision.action], ['help me with the vase', 'none']);
  });

  it('keeps the words that follow a letter', async () => {
    const { begin, options } = await asked();
    const { request, decision } = await begin('b, and be quick');
    assert.deepEqual(
      [request.text, loadedIn(decision)],
      ['help me with the vase\nand be quick', [options[1]]],
    );
  });

  it('is settled by the scores where nobody can be asked', async () => {
    const turn = await (await routerOver(RIVALS)).begin('help me with the vase');
    const [best] = turn.decision.options;
    turn.reconsider({});
    assert.deepEqual(
      turn.decision.skills.map(({ name, cause }) => [name, cause]),
      [[best, 'matched']],
    );
  });

  it('is dropped on a new subject', async () => {
    const { begin, route } = await asked();
    for (const text of [
      'a recipe for lentil soup',
      'B-trees are slow',
      '1.5 seconds is slow',
      '1. boil lentils',
      'C code crashes',
    ])
      assert.equal((await begin(text)).resumed, false, text);
    assert.deepEqual(loadedIn(await route('fold some origami')), ['origami']);
    assert.equal((await begin('A')).resumed, false);
  });
});

describe('a skill that was reduced for one turn', () => {
  for (const level of [1, 3])
    it(`is back at default_level ${level} on the next`, async () => {
      const config = { '.context-router.yml': `routing: { default_level: ${level} }` };
      const { begin, route } = await routerOver({ ...triggered('pottery'), ...config });
      const turn = await begin('pottery');
      turn.reduce({ pottery: 0 });
      assert.equal(turn.end('routed').decision.budget.used, 0);
      assert.equal((await route('yes, do it')).skills[0]?.level, level);
    });
});
