import assert from 'node:assert/strict';
import { setImmediate as nextTick } from 'node:timers/promises';
import { countAllTokens } from '../../../src/language/tokens';
import { type CallPart, type TextPart, textPart, type TurnHost } from '../../../src/chat/model';
import { makePlan, type Plan, readPlan } from '../../../src/chat/orchestrator/plan';
import { runPlan } from '../../../src/chat/orchestrator/run';
import { CREW } from '../../support/agents';
import { routerOver } from '../../support/router';

type Script = (task: string, prompt: string, round: number) => Promise<TextPart | CallPart>;

async function commissionWith(script: Script, invoke: TurnHost['invoke'] = async () => []) {
  const turn = await (await routerOver(CREW)).begin('Build a dashboard with users and export');
  const host: TurnHost = {
    countTokens: countAllTokens,
    invoke,
    workspaceTools: (['read', 'edit'] as const).map((ability) => ({
      name: ability,
      description: '',
      ability,
    })),
    async *send(messages, _tools, signal) {
      signal.throwIfAborted();
      const texts = messages.flatMap(({ parts }) =>
        parts.flatMap((part) => (part.type === 'text' ? part.text : [])),
      );
      yield await script(texts.at(-1)!, texts.join('\n'), messages.length / 2);
    },
  };
  const controller = new AbortController();
  const output = { answer() {}, progress() {} };
  return {
    turn,
    host,
    output,
    controller,
    signal: controller.signal,
    dialogue: { history: [], attachments: [] },
  };
}

function planOf(...steps: (string | [task: string, ...after: number[]])[]): Plan {
  return {
    steps: steps.map((step) => {
      const [task, ...after] = typeof step === 'string' ? ([step] as const) : step;
      return { title: task, task, agent: null, after };
    }),
  };
}

/** Holds each caller until this many have come. Sub-agents read files first, so they do not arrive together. */
function meetingOf(size: number) {
  let open: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return () => {
    if (--size === 0) open();
    return opened;
  };
}

/** Counts how many jobs are under way at once. */
class Overlap {
  most = 0;
  private now = 0;

  async hold(until?: Promise<void>) {
    this.most = Math.max(this.most, ++this.now);
    await until;
    await nextTick();
    this.now--;
  }
}

describe('reading a plan', () => {
  const step = { title: 'API', task: 'Add it', agent: 'Badger' };

  it('finds it in fences and prose, and gives a made-up agent’s step to no agent', () => {
    const reply = `Here {is} a plan:\n\`\`\`json\n${JSON.stringify({ steps: [step, { ...step, agent: 'wizard', after: [1] }] })}\n\`\`\``;
    assert.deepEqual(readPlan(reply, ['badger']), {
      plan: {
        steps: [
          { ...step, agent: 'badger', after: [] },
          { ...step, agent: null, after: [1] },
        ],
      },
    });
  });

  const MALFORMED = {
    prose: 'First I would build the API.',
    nothing: '',
    'a reply that was cut short': '{"steps": [{"title": "A", "task": "B"}, {"title"',
    'no steps': JSON.stringify({ steps: [] }),
    'too many steps': JSON.stringify({ steps: Array(9).fill(step) }),
    'a step with no task': JSON.stringify({ steps: [{ title: 'A' }] }),
    'a step that waits for itself': JSON.stringify({ steps: [{ ...step, after: [1] }] }),
  };
  for (const [what, reply] of Object.entries(MALFORMED)) {
    it(`refuses ${what}`, () => assert.ok('fault' in readPlan(reply, [])));
  }

  it('tells the planner the request, and which agents cannot edit', async () => {
    let sent = '';
    await makePlan(await commissionWith(async (_, prompt) => textPart((sent = prompt))));
    assert.match(sent, /Build a dashboard[^]*- badger: Builds[^]*- heron \(cannot edit files\)/);
  });
});

describe('running a plan', () => {
  it('runs three sub-agents at a time', async () => {
    const overlap = new Overlap();
    const meet = meetingOf(3);
    const orchestration = await commissionWith(async (task) =>
      overlap.hold(meet()).then(() => textPart(`did ${task}`)),
    );
    const results = await runPlan(orchestration, planOf('a', 'b', 'c', 'd', 'e'), () => {});
    assert.deepEqual(
      results.map(({ report }) => report),
      ['did a', 'did b', 'did c', 'did d', 'did e'],
    );
    assert.equal(overlap.most, 3);
  });

  for (const [name, most] of [
    ['edit', 1],
    ['read', 3],
  ] as const) {
    it(`lets ${most} ${name} at a time`, async () => {
      const overlap = new Overlap();
      const meet = meetingOf(3);
      const orchestration = await commissionWith(
        async (task, _, round) => {
          await meet();
          return round === 1 ? { type: 'call', id: task, name, input: {} } : textPart('done');
        },
        async () => overlap.hold().then(() => []),
      );
      await runPlan(orchestration, planOf('a', 'b', 'c'), () => {});
      assert.equal(overlap.most, most);
    });
  }

  it('hands a step only the results that it waits for, and does not start one that waits for a failure', async () => {
    const prompts = new Map<string, string>();
    const orchestration = await commissionWith(async (task, prompt) => {
      prompts.set(task, prompt);
      if (task === 'b') throw new Error('Over quota.');
      return textPart(`did ${task}`);
    });
    const results = await runPlan(orchestration, planOf('a', 'b', 'c', ['d', 1], ['e', 2]), () => {});
    assert.deepEqual(
      results.map(({ failure }) => failure),
      [undefined, 'Over quota.', undefined, undefined, 'It was not started, since it needs “b”.'],
    );
    assert.deepEqual(prompts.get('d')!.match(/did \w/g), ['did a']);
    assert.ok(!prompts.has('e'));
  });

  it('fails a sub-agent that runs out of tool rounds', async () => {
    const orchestration = await commissionWith(async () => ({
      type: 'call',
      id: '1',
      name: 'read',
      input: {},
    }));
    const [result] = await runPlan(orchestration, planOf('a'), () => {});
    assert.equal(result!.failure, 'It was stopped after 25 tool rounds.');
  });

  it('starts no waiting step or edit after a cancellation', async () => {
    const started: string[] = [];
    const edits: string[] = [];
    const meet = meetingOf(3);
    const orchestration = await commissionWith(
      async (task) => {
        started.push(task);
        await meet();
        return { type: 'call', id: task, name: 'edit', input: {} };
      },
      async ({ id }) => {
        edits.push(id);
        await nextTick();
        orchestration.controller.abort();
        return [];
      },
    );
    await assert.rejects(
      runPlan(orchestration, planOf('a', 'b', 'c', 'd'), () => {}),
      { name: 'AbortError' },
    );
    assert.deepEqual(started.toSorted(), ['a', 'b', 'c']);
    assert.equal(edits.length, 1);
  });
});
