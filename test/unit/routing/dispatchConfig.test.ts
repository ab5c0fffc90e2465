import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { Catalog } from '../../../src/routing/catalog';
import { dispatchRequest } from '../../../src/routing/dispatch/dispatch';
import { Toolbox } from '../../../src/routing/toolbox';
import { CREW } from '../../support/agents';
import { type Files, scan } from '../../support/scratch';
import { readingOf } from '../../support/reading';
import { COMPLEX, dispatcher, skillFile, SLOW_QUERY } from './dispatching';

describe('a user’s routes', () => {
  const billing = { triggers: ['invoice', 'refund'], agent: 'badger' };
  const withRoute = (route: object, files: Files = {}) =>
    dispatcher({ ...CREW, ...files }, { routes: { billing: { ...billing, ...route } } });

  it('are read from routing-matrix.json, and bring all that they name', async () => {
    const route = {
      ...billing,
      optional_agents: ['heron', 'gone'],
      skills: ['money', 'gone'],
      tools: ['stripe/*'],
      docs: ['docs/money.md', 'gone.md'],
      notes: 'Use cents.',
    };
    const files = {
      ...CREW,
      ...skillFile('money', 'Rounds amounts.'),
      'docs/money.md': '# Money',
      'routing-matrix.json': { routes: { billing: route } },
    };
    const { agent, suggested, skills, tools, docs, notes, domains } = (await dispatcher(files))(
      'add refunds',
    );
    assert.deepEqual(
      { agent, suggested, skills, tools, docs, notes, domains },
      {
        agent: 'badger',
        suggested: ['heron'],
        skills: ['money'],
        tools: ['stripe/*'],
        docs: ['docs/money.md'],
        notes: ['Use cents.'],
        domains: ['billing'],
      },
    );
  });

  it('favour their plugins and assign those plugins’ servers', async () => {
    const registry = await scan({
      '.context-router.yml': stringify({
        dispatch: { routes: { billing: { triggers: ['refund'], plugins: ['Pay@market'] } } },
      }),
    });
    const catalog = new Catalog({
      ...registry,
      servers: [{ name: 'stripe', plugin: 'pay' }, { name: 'github' }],
    });
    const { plugins, tools } = dispatchRequest(catalog, readingOf('add refunds', [], catalog), {
      toolbox: new Toolbox([]),
    });
    assert.deepEqual([plugins, tools], [['pay'], ['stripe/*']]);
  });

  for (const agent of [null, 'gone']) {
    it(`still gather where the agent is ${agent}`, async () => {
      const result = (await withRoute({ agent, notes: 'Use cents.' }))('add refunds');
      assert.deepEqual([result.agent, result.notes], [null, ['Use cents.']]);
    });
  }

  it('take tools from the primary route alone, which priority picks', async () => {
    const routes = {
      first: { ...billing, priority: 'low', tools: ['a/*'], notes: 'A' },
      second: { ...billing, agent: 'otter', priority: 'critical', tools: ['b/*'], notes: 'B' },
      unmatched: { triggers: ['zebra'], agent: 'wren', priority: 'critical' },
    };
    const { agent, suggested, tools, notes } = (await dispatcher(CREW, { routes }))('add refunds');
    assert.deepEqual([agent, suggested, tools, notes], ['otter', ['badger'], ['b/*'], ['B', 'A']]);
  });

  it('are no weaker for a long list of triggers', async () => {
    const triggers = [...billing.triggers, ...Array.from({ length: 50 }, (_, at) => `word${at}`)];
    assert.deepEqual(
      (await withRoute({ triggers }))('add refunds').routes,
      (await withRoute({}))('add refunds').routes,
    );
  });

  it('honour strict_mode, min_keywords and intent', async () => {
    for (const route of [{ strict_mode: true }, { min_keywords: 2 }]) {
      const dispatch = await withRoute(route);
      assert.deepEqual(
        [dispatch('add a refund, two refunds').agent, dispatch('add a refund to the invoice').agent],
        [null, 'badger'],
      );
    }
    const intent = 'Ledger reconciliation';
    assert.deepEqual((await withRoute({ intent }))('add ledger reconciliation').suggested, ['badger']);
    assert.deepEqual(
      (await withRoute({ intent, strict_mode: true }))('add ledger reconciliation').routes,
      [],
    );
  });

  it('honour weight_multiplier and complexity', async () => {
    const routeWith = async (route: object) => (await withRoute(route))('add refunds').routes[0]!;
    const [whole, lowered] = [
      await routeWith({}),
      await routeWith({ weight_multiplier: 0.4, complexity: 'high' }),
    ];
    assert.equal(lowered.factors.strength, Math.round(0.4 * whole.factors.strength));
    assert.deepEqual([whole.factors.fit, lowered.factors.fit], [100, 70]);
    assert.deepEqual([whole.band, lowered.band], ['dispatched', 'offered']);
  });

  it('override a built-in route key by key, in either spelling', async () => {
    const dispatch = await dispatcher(CREW, {
      routes: { backend_api: { agent: 'wren' }, 'complex-feature': { agent: null } },
    });
    assert.equal(dispatch('add an endpoint').agent, 'wren');
    assert.equal(dispatch(COMPLEX).orchestrate, false);
  });
});

describe('the dispatch settings', () => {
  it('turn dispatch off', async () => {
    const { agent, routes } = (await dispatcher(CREW, { enabled: false }))(SLOW_QUERY);
    assert.deepEqual([agent, routes], [null, []]);
  });

  it('move the gate', async () => {
    const agentWith = async (auto_detect_config: object, request: string) =>
      (await dispatcher(CREW, { auto_detect_config }))(request).agent;
    assert.equal(await agentWith({}, 'frob the SQL'), null);
    assert.equal(await agentWith({ action_verbs: ['frob'] }, 'frob the SQL'), 'otter');
    assert.equal(await agentWith({ min_word_count: 3 }, 'frob the SQL'), 'otter');
    assert.equal(await agentWith({ skip_keywords: ['quickly'] }, `${SLOW_QUERY} quickly`), null);
  });

  it('move the bands', async () => {
    const bandWith = async (confidence_config: object) =>
      (await dispatcher(CREW, { confidence_config }))('add an endpoint').routes[0]!.band;
    assert.equal(await bandWith({}), 'dispatched');
    assert.equal(await bandWith({ auto_dispatch_threshold: 99 }), 'offered');
    assert.equal(await bandWith({ auto_dispatch_threshold: 99, suggest_threshold: 99 }), 'alternative');
    assert.equal(
      await bandWith({ auto_dispatch_threshold: 99, suggest_threshold: 99, show_threshold: 99 }),
      'filtered',
    );
    assert.equal(await bandWith({ filter_threshold: 99 }), 'filtered');
  });

  it('shape the announcement, which gives a reason only under 90', async () => {
    const said = async (weight_multiplier: number, confidence_config = {}) => {
      const routes = { billing: { triggers: ['refund'], agent: 'badger', weight_multiplier } };
      return (await dispatcher(CREW, { routes, confidence_config }))('add refunds').announcement;
    };
    assert.match(await said(0.7), /^Handing this to badger \(8\d%\): the route billing matches “refund”\.$/);
    assert.equal(await said(0.7, { show_reasoning: false, show_score: false }), 'Handing this to badger.');
    assert.match(await said(1), /^Handing this to badger \((9\d|100)%\)\.$/);
  });

  for (const medium of [{ auto_dispatch: false }, { requires_confirmation: true }]) {
    it(`only offer the agent with ${Object.keys(medium)}`, async () => {
      const { agent, suggested } = (await dispatcher(CREW, { complexity_thresholds: { medium } }))(
        SLOW_QUERY,
      );
      assert.deepEqual([agent, suggested], [null, ['otter']]);
    });
  }

  it('suggest a memory skill or tool, and nothing about a computer’s memory', async () => {
    const settings = { auto_detect_config: { always_check_memory: true } };
    const leaks = skillFile('memory-analysis', 'Finds leaks in a heap dump.');
    const notes = { ...leaks, ...skillFile('project-memory', 'Keeps past decisions.') };
    const toolbox = new Toolbox(
      ['mcp_memory_create', 'mcp_memory_search'].map((name) => ({
        name,
        description: '',
        isMcp: true,
        tokens: 1,
      })),
    );
    assert.equal((await dispatcher(notes, settings))(SLOW_QUERY).memory, 'project-memory');
    assert.equal((await dispatcher(leaks, settings))(SLOW_QUERY, { toolbox }).memory, 'mcp_memory_search');
    assert.equal((await dispatcher(notes))(SLOW_QUERY).memory, undefined);
  });
});
