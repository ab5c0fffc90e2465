import assert from 'node:assert/strict';
import { DEFAULT_CONFIG } from '../../../src/library/config/schema';
import { allowanceOf } from '../../../src/routing/loading/budget';
import { loadedIn, mcpTool, routerOver, triggered } from '../../support/router';

const SKILLS = {
  ...triggered('origami', { words: 3_000 }),
  ...triggered('pottery', { words: 6_000 }),
  ...triggered('weaving', { words: 2_000, unload_after: 'session' }),
};
const withRoom = (total: number) =>
  routerOver({
    ...SKILLS,
    '.context-router.yml': `budget: { total: ${total}, reserved_for_output: 0, reserved_for_router: 0, reserved_for_conversation: 0 }`,
  });
const both = { choice: { skills: ['pottery', 'origami'] } };
const stepsOf = ({ budget }) => budget.steps.map(({ step, name }) => `${step} ${name}`);

describe('the budget', () => {
  it('is the window less the reserves, whose defaults shrink on a small model', () => {
    assert.equal(allowanceOf(DEFAULT_CONFIG).available, 169_000);
    assert.equal(allowanceOf(DEFAULT_CONFIG, 1_000_000).available, 969_000);
    assert.equal(allowanceOf(DEFAULT_CONFIG, 20_000).available, 16_900);
    assert.equal(
      allowanceOf({ ...DEFAULT_CONFIG, budget: { reserved_for_output: 5_000 } }, 20_000).available,
      12_900,
    );
  });

  it('reduces the lightest skill first, and only as far as needed', async () => {
    const decision = await (await withRoom(8_000)).route('go', both);
    assert.deepEqual(
      decision.skills.map(({ level }) => level),
      [2, 1],
    );
    assert.deepEqual(stepsOf(decision), ['reduced origami']);
    assert.ok(decision.budget.steps[0].saved > 2_000);
    assert.equal(decision.budget.used, decision.skills[0].tokens + decision.skills[1].tokens);
  });

  it('then unloads what earlier turns left, then drops the lowest score', async () => {
    const { route } = await withRoom(800);
    await route('weaving');
    const decision = await route('go', both);
    assert.deepEqual(stepsOf(decision), [
      'reduced weaving',
      'reduced origami',
      'reduced pottery',
      'unloaded weaving',
      'dropped origami',
    ]);
    assert.deepEqual(loadedIn(decision), ['pottery']);
    assert.deepEqual(
      decision.skipped.find(({ name }) => name === 'origami').reason,
      'does not fit the budget',
    );
  });

  it('counts tool schemas', async () => {
    const { route } = await routerOver(triggered('origami', { mcp_tools: ['paper/*'] }));
    const { budget, skills } = await route('origami', {
      tools: [mcpTool('mcp_paper_fold', 'fold '.repeat(400))],
    });
    assert.ok(budget.toolTokens > 400);
    assert.equal(budget.used, skills[0].tokens + budget.toolTokens);
  });

  it('refuses a pin that cannot fit, with the figures, and never drops one', async () => {
    const { route, command } = await withRoom(3_500);
    await assert.rejects(
      command('/load pottery'),
      /pottery needs 6,\d{3} tokens, and 3,500 of 3,500 are free. Level 1 would fit/,
    );
    await command('/load origami');
    const decision = await route('pottery', { window: 100 });
    assert.deepEqual(loadedIn(decision), ['origami']);
    assert.match(decision.notices[0], /Pins take/);
  });
});
