import fc from 'fast-check';
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { pairsOf } from '../../../src/base/collections';
import { Refusal } from '../../../src/base/errors';
import { loadedIn, mcpTool, routerOver, triggered } from '../../support/router';

const SKILLS = {
  origami: { words: 2_000, conflicts: ['pottery'] },
  pottery: { words: 1_000, unload_after: 'session' },
  weaving: { words: 3_000, unload_after: 'session', conflicts: ['baking', 'origami'] },
  baking: { words: 500, unload_after: 'never' },
  sailing: { words: 4_000 },
};
const NAMES = Object.keys(SKILLS);
const tools = [...NAMES, 'nobody'].map((name) =>
  mcpTool(`mcp_${name}_run`, `Runs ${name}. ${'detail '.repeat(100)}`),
);

const name = fc.constantFrom(...NAMES);
const conversation = fc.constantFrom('one', 'two');
const step = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      conversation,
      text: fc.oneof(
        fc.constantFrom('yes, do it', 'A', 'run nobody'),
        fc.uniqueArray(name, { maxLength: 3 }).map((names) => names.join(' and ')),
      ),
      wantsSkill: fc.option(name),
      wantsTool: fc.option(fc.constantFrom(...tools.map((tool) => tool.name))),
      outcome: fc.constantFrom('answered', 'cancelled', 'failed'),
    }),
  },
  {
    weight: 2,
    arbitrary: fc.record({ conversation, action: fc.constantFrom('load', 'load', 'unload', 'reset'), name }),
  },
);

async function isGranted(attempt: () => unknown) {
  try {
    await attempt();
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

describe('any sequence of requests, loads, unloads, resets and cancellations', () => {
  it('keeps the budget, the conflicts, the pins and the gate', async () => {
    const files = NAMES.map((each) => triggered(each, { ...SKILLS[each], mcp_tools: [`${each}/*`] }));
    const session = await routerOver(
      Object.assign({ '.context-router.yml': 'tools: { gating: strict }' }, ...files),
      { tools, window: 6_000 },
    );
    const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 25 }), async (steps) => {
      rmSync(session.store.folder, { recursive: true, force: true });
      let pins: string[] = [];
      for (const each of steps) {
        if ('action' in each) {
          if (!(await isGranted(() => session.command(`/${each.action} ${each.name}`, each.conversation))))
            continue;
          pins = pins.filter((pin) =>
            each.action === 'reset' ? SKILLS[pin].unload_after === 'never' : pin !== each.name,
          );
          if (each.action === 'load') pins.push(each.name);
          continue;
        }
        const turn = await session.begin(each.text, { conversation: each.conversation });
        if (each.wantsSkill) await isGranted(() => turn.loadSkill(each.wantsSkill, 2));
        if (each.wantsTool) await isGranted(() => turn.requestTool(each.wantsTool));
        const { decision } = turn.end(each.outcome);
        const loaded = loadedIn(decision);

        const sizes = [...decision.skills, ...decision.tools.map((tool) => turn.toolbox.get(tool))].map(
          ({ tokens }) => tokens,
        );
        assert.equal(
          decision.budget.used,
          sizes.reduce((total, size) => total + size, 0),
        );
        assert.ok(decision.budget.used <= decision.budget.available);
        for (const [a, b] of pairsOf(loaded))
          assert.ok(!SKILLS[a].conflicts?.includes(b) && !SKILLS[b].conflicts?.includes(a), `${a} with ${b}`);
        for (const pin of pins) assert.ok(loaded.includes(pin), `the pin ${pin}`);
        for (const tool of decision.tools)
          assert.ok(loaded.includes(tool.split('_')[1]), `${tool} beside ${loaded}`);
      }
    });
    await fc.assert(property, { seed: 11, numRuns: 60 });
  });
});
