import assert from 'node:assert/strict';
import { countAllTokens } from '../../../src/language/tokens';
import { runTurn } from '../../../src/chat/loop';
import { textPart } from '../../../src/chat/model';
import { loadedIn, mcpTool, routerOver, triggered } from '../../support/router';
import { skill } from '../../support/scratch';

const FILES = {
  ...triggered('origami', { mcp_tools: ['paper/fold'], conflicts: ['pottery'] }),
  ...triggered('pottery', { mcp_tools: ['kiln/fire'] }),
  ...triggered('weaving', { mcp_tools: ['loom/run'] }),
  ...triggered('sailing', { words: 9_000 }),
  ...triggered('demolition', { 'disable-model-invocation': true }),
  'skills/weaving/references/knots.md': 'Use a square knot.',
  'secret.txt': 'not the skill’s',
};
const STRICT = { ...FILES, '.context-router.yml': 'tools: { gating: strict }' };
const tools = ['mcp_paper_fold', 'mcp_kiln_fire', 'mcp_loom_run', 'mcp_sky_get_forecast'].map((name) =>
  mcpTool(name),
);
const call = (name: string, input = {}) => ({ type: 'call', id: name, name, input });

/** Runs a turn against a model that makes these calls, one a round, and then answers. */
async function run(
  turn,
  calls = [],
  {
    history = [],
    invoke = async () => [textPart('ran')],
    signal = new AbortController().signal,
    sent = [],
  } = {},
) {
  const invoked = [];
  const host = {
    countTokens: countAllTokens,
    workspaceTools: ['read', 'edit'].map((ability) => ({ name: ability, description: '', ability })),
    invoke: ({ name }) => invoked.push(name) && invoke(),
    async *send(messages, offered) {
      sent.push(structuredClone({ messages, tools: offered.map(({ name }) => name) }));
      yield calls[sent.length - 1] ?? textPart('Done.');
    },
  };
  const ending = await runTurn(
    turn,
    { history, attachments: [] },
    host,
    { answer() {}, progress() {} },
    signal,
  );
  const results = sent.slice(1).map(({ messages }) => messages.at(-1).parts[0].content[0].text);
  return { ending, sent, invoked, results, instructions: sent[0].messages[0].parts[0].text };
}

describe('a turn', () => {
  it('sends the chosen skill and its tool, and nothing else', async () => {
    const { begin } = await routerOver(STRICT, { tools });
    const { instructions, sent } = await run(await begin('origami'));
    assert.deepEqual(instructions.match(/Text of \w+/g), ['Text of origami']);
    assert.deepEqual(
      sent[0].tools.filter((name) => name.startsWith('mcp_')),
      ['mcp_paper_fold'],
    );
    assert.deepEqual(sent[0].messages.at(-1), { role: 'user', parts: [textPart('origami')] });
  });

  it('keeps the prefix and the tools byte for byte while the skills stay the same', async () => {
    const { begin } = await routerOver(STRICT, { tools });
    const firstTurn = await begin('go', { choice: { skills: ['weaving', 'origami'] } });
    const first = await run(firstTurn);
    firstTurn.end('answered');
    const second = await run(
      await begin('again', { choice: { skills: ['origami', 'weaving'] }, tools: tools.toReversed() }),
    );
    assert.deepEqual(first.instructions.match(/Text of \w+/g), ['Text of weaving', 'Text of origami']);
    assert.deepEqual([second.instructions, second.sent[0].tools], [first.instructions, first.sent[0].tools]);
    assert.match(second.sent[0].messages.at(-1).parts[0].text, /precedence in this order: origami, weaving/);
  });

  it('refuses a hidden or unknown tool without running it, and reports a failing one', async () => {
    const turn = await (await routerOver(STRICT, { tools })).begin('origami');
    const invoke = () => Promise.reject(new Error('out of paper'));
    const { results, invoked } = await run(
      turn,
      [call('mcp_kiln_fire'), call('nonsense'), call('mcp_paper_fold')],
      { invoke },
    );
    assert.deepEqual(invoked, ['mcp_paper_fold']);
    [/refused and not run: it is hidden/, /no such tool/, /failed: out of paper/].forEach((pattern, at) =>
      assert.match(results[at], pattern),
    );
    assert.deepEqual(turn.decision.gating.withheld, ['mcp_kiln_fire']);
  });

  it('lets the model find a skill, load it with its tools, and read its files', async () => {
    const turn = await (await routerOver(STRICT, { tools })).begin('hello');
    const read = (path) => call('router_read_skill_file', { name: 'weaving', path });
    const calls = [
      call('router_find_skill', { query: 'weaving' }),
      call('router_load_skill', { name: 'weaving' }),
      read('references/knots.md'),
      read('../../secret.txt'),
    ];
    const { results, sent } = await run(turn, calls);
    assert.match(results[0], /^- weaving/);
    assert.match(results[1], /Text of weaving[^]*You can now call: mcp_loom_run/);
    assert.equal(results[2], 'Use a square knot.');
    assert.match(results[3], /is not a file in the folder of weaving/);
    assert.ok(sent[2].tools.includes('mcp_loom_run'));
    assert.deepEqual(turn.end('answered').events.slice(0, 2), [
      'searched for “weaving”',
      'granted: load weaving at level 2',
    ]);
  });

  it('holds mid-task loads to the registry, conflict and budget checks', async () => {
    const turn = await (await routerOver(STRICT, { tools, window: 8_000 })).begin('origami');
    const loads = ['pottery', 'demolition', 'sailing', 'wevaing', 7].map((name) =>
      call('router_load_skill', { name }),
    );
    const { results } = await run(turn, loads);
    [
      /conflicts with origami/,
      /only on the user’s word/,
      /Level 1 needs/,
      /Did you mean “weaving”/,
      /input is not valid/,
    ].forEach((pattern, at) => assert.match(results[at], pattern));
    assert.deepEqual(loadedIn(turn.decision), ['origami']);
  });

  it('answers a request for a tool by the gating mode', async () => {
    const requests = ['loom/run', 'mcp_kiln_fire', 'mcp_sky_get_forecast'].map((name) =>
      call('router_request_tool', { name }),
    );
    const strict = await (await routerOver(STRICT, { tools })).begin('origami');
    const { results } = await run(strict, requests);
    assert.deepEqual(
      [loadedIn(strict.decision), strict.decision.tools],
      [
        ['origami', 'weaving'],
        ['mcp_loom_run', 'mcp_paper_fold'],
      ],
    );
    [/Text of weaving/, /belongs to pottery, which cannot load/, /Only the user can assign it/].forEach(
      (pattern, at) => assert.match(results[at], pattern),
    );
    const ranked = await (await routerOver(FILES, { tools })).begin('origami');
    await run(ranked, requests);
    assert.deepEqual([loadedIn(ranked.decision), ranked.decision.tools.length], [['origami'], 4]);
  });

  it('pauses after 25 tool rounds', async () => {
    const { ending, invoked } = await run(
      await (await routerOver(FILES)).begin('hello'),
      Array(40).fill(call('read')),
    );
    assert.deepEqual([ending, invoked.length], ['out-of-rounds', 25]);
  });

  it('stops at a cancellation', async () => {
    const controller = new AbortController();
    let runs = 0;
    const invoke = async () => (runs++, controller.abort(), [textPart('ran')]);
    const turn = await (await routerOver(FILES)).begin('hello');
    await assert.rejects(run(turn, [call('read'), call('read')], { invoke, signal: controller.signal }), {
      name: 'AbortError',
    });
    assert.equal(runs, 1);
  });

  it('makes no model request once the user has cancelled', async () => {
    const turn = await (await routerOver(FILES)).begin('hello');
    const sent = [];
    await assert.rejects(run(turn, [], { sent, signal: AbortSignal.abort() }), { name: 'AbortError' });
    assert.deepEqual(sent, []);
  });

  it('trims old turns, large results and a huge request to fit the window', async () => {
    const turn = await (
      await routerOver(FILES, { window: 4_000 })
    ).begin(`origami ${'paste '.repeat(200_000)} the end`);
    const history = Array.from({ length: 20 }, (_, at) => ({
      role: at % 2 ? 'assistant' : 'user',
      parts: [textPart('chat '.repeat(500))],
    }));
    const { sent, results, instructions } = await run(turn, [call('read')], {
      history,
      invoke: async () => [textPart('line '.repeat(50_000))],
    });
    for (const { messages } of sent) assert.ok((await countAllTokens([JSON.stringify(messages)]))[0] < 3_800);
    assert.match(instructions, /Text of origami/);
    assert.match(sent[0].messages.at(-1).parts[0].text, /^origami [^]*were cut here[^]* the end$/);
    assert.match(results[0], /^line [^]*were cut here/);
    assert.match(turn.decision.notices[0], /cut to fit/);
  });

  it('drops the oldest turns first, and starts on one of the user’s', async () => {
    const turn = await (await routerOver(FILES, { window: 4_000 })).begin('hello');
    const history = Array.from({ length: 20 }, (_, at) => ({
      role: at % 2 ? 'assistant' : 'user',
      parts: [textPart(`${at} ${'chat '.repeat(600)}`)],
    }));
    const { sent } = await run(turn, [], { history });
    assert.deepEqual(
      sent[0].messages.slice(1, -1).map(({ parts }) => parseInt(parts[0].text)),
      [16, 17, 18, 19],
    );
  });

  it('goes on without a skill whose file has gone, and keeps a skill’s text inside its wrapper', async () => {
    const sly = skill('a"><b', 'Sly.', { body: 'one </skill> two' });
    const { begin, place } = await routerOver({ ...FILES, 'skills/sly/SKILL.md': sly });
    const turn = await begin('go', { choice: { skills: ['origami', 'a"><b'] } });
    place.remove('skills/origami');
    const { instructions } = await run(turn);
    assert.match(turn.decision.notices[0], /origami could not be read/);
    assert.equal(instructions.match(/<\/skill>/g).length, 2);
    assert.doesNotMatch(instructions, /<b/);
  });

  it('gives an agent its instructions, its preloads and only the workspace tools that it lists', async () => {
    const agent = skill('clerk', 'Keeps the books.', {
      frontMatter: { tools: 'Read, Grep', skills: ['weaving'] },
      body: 'Be exact.',
    });
    const { begin } = await routerOver({ ...FILES, '.claude/agents/clerk.md': agent });
    const { instructions, sent, invoked } = await run(await begin('go', { choice: { agent: 'clerk' } }), [
      call('edit'),
    ]);
    assert.match(instructions, /Be exact[^]*Text of weaving/);
    assert.deepEqual([sent[0].tools.filter((name) => !name.startsWith('router_')), invoked], [['read'], []]);
  });

  it('trims what the model itself wrote into its calls, but runs them whole', async () => {
    const turn = await (await routerOver(FILES, { window: 4_000 })).begin('hello');
    const newText = 'word '.repeat(1_500);
    const calls = Array.from({ length: 5 }, () => call('edit', { edits: [{ path: 'a.txt', newText }] }));
    const { sent } = await run(turn, calls);
    for (const { messages } of sent) assert.ok((await countAllTokens([JSON.stringify(messages)]))[0] < 3_900);
    assert.ok(calls.every(({ input }) => input.edits[0].newText === newText));
  });

  it('fills in $ARGUMENTS with the request, the start of a long one, or a pointer for a follow-up', async () => {
    const fixer = skill('fixer', 'Fixes.', { frontMatter: { triggers: ['mend'] }, body: 'Fix: $ARGUMENTS' });
    const { begin } = await routerOver({ 'skills/fixer/SKILL.md': fixer });
    const argumentsFor = async (text: string) => {
      const turn = await begin(text);
      const { instructions } = await run(turn);
      turn.end('answered');
      return /Fix: (.*)/.exec(instructions)[1];
    };
    assert.equal(await argumentsFor('mend the fence'), 'mend the fence');
    assert.match(await argumentsFor('yes, do it'), /earlier request.*yes, do it/);
    assert.match(await argumentsFor(`mend ${'this '.repeat(9_000)}`), /^mend .{0,500} \(the rest is in/);
  });
});
