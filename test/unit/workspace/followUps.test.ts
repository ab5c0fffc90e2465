import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { agentFile, CREW } from '../../support/agents';
import { loadedIn, mcpTool, routerOver, triggered } from '../../support/router';
import { skillFile } from '../routing/dispatching';

const BILLING = {
  ...agentFile('biller', 'Keeps the books.', { tools: ['read', 'edit'] }),
  ...triggered('ledger'),
  'docs/billing.md': 'Invoices never change.',
  '.context-router.yml': stringify({
    dispatch: {
      routes: {
        billing: {
          triggers: ['invoice'],
          agent: 'biller',
          skills: ['ledger'],
          docs: ['docs/billing.md'],
          notes: 'Round half up.',
          tools: ['till/refund'],
        },
      },
    },
  }),
};

describe('a follow-up', () => {
  it('keeps all that the route brought, until the subject changes', async () => {
    const { route } = await routerOver(BILLING, { tools: [mcpTool('mcp_till_refund')] });
    const brought = async (text: string) => {
      const { dispatch, tools, skills } = await route(text);
      return [dispatch.agent, ...dispatch.docs, ...dispatch.notes, ...tools, ...loadedIn({ skills })];
    };
    const all = ['biller', 'docs/billing.md', 'Round half up.', 'mcp_till_refund', 'ledger'];
    for (const text of ['fix the invoice total', 'yes, do it', 'go on'])
      assert.deepEqual(await brought(text), all);
    assert.deepEqual(await brought('what is the capital of Peru?'), [null]);
  });

  it('keeps both sides of a conflict that yielded', async () => {
    const { route } = await routerOver({
      ...skillFile('postgres-expert', 'Designs and tunes PostgreSQL databases.'),
      ...skillFile('mongodb-expert', 'Models documents and indexes in MongoDB.'),
    });
    for (const text of ['migrate from MongoDB to Postgres', 'yes, do it'])
      assert.deepEqual(loadedIn(await route(text)).sort(), ['mongodb-expert', 'postgres-expert']);
  });

  it('gives way to a sure match, but not to a stray word after a yes', async () => {
    const { route } = await routerOver({
      ...triggered('origami'),
      ...triggered('weaving'),
      ...skillFile('glaze-mixing', 'Mixes a glaze for a kiln.'),
      '.context-router.yml': 'routing: { disambiguation_threshold: 10, auto_load_threshold: 100 }',
    });
    assert.deepEqual(
      (await route('yes, with the glaze from the old kiln', { conversation: 'two' })).assumed,
      ['glaze-mixing'],
    );
    await route('origami');
    assert.deepEqual(loadedIn(await route('yes, with the glaze from the old kiln')), ['origami']);
    assert.deepEqual(loadedIn(await route('yes, and then some weaving')), ['weaving']);
  });

  it('leaves an agent that it rules out, or that cannot make its edits', async () => {
    const { route } = await routerOver(CREW);
    const agentAfter = async (first: string, second: string) => {
      assert.notEqual((await route(first)).dispatch.agent, null);
      return (await route(second)).dispatch.agent;
    };
    assert.equal(await agentAfter('audit this for XSS', 'go on'), 'heron');
    assert.equal(await agentAfter('audit this for XSS', 'fix it'), null);
    assert.equal(await agentAfter('fix this crash', "yes, but don't use magpie"), null);
    assert.equal(await agentAfter('fix this crash', 'do it again without agents'), null);
  });

  it('does not hand a route’s tools to another agent', async () => {
    const { route } = await routerOver({ ...BILLING, ...CREW }, { tools: [mcpTool('mcp_till_refund')] });
    await route('fix the invoice total');
    const { signals, dispatch, tools } = await route('yes, and audit it for XSS');
    assert.deepEqual([signals.followUp, dispatch.agent, tools], [true, 'heron', []]);
  });

  it('does not pile up ranked tools', async () => {
    const topics = ['weather', 'stock', 'calendar'];
    const tools = topics.flatMap((topic) =>
      [...'bcdfghjk'].map((letter) => mcpTool(`mcp_${topic}_${letter}x`, `Gets ${topic} figures.`)),
    );
    const { route } = await routerOver({}, { tools });
    await route('get the weather');
    const { signals, tools: exposed } = await route('yes, also the stock');
    assert.deepEqual([signals.followUp, exposed.length, exposed[0]], [true, 8, 'mcp_stock_bx']);
  });

  it('gets the tools that its own words call for', async () => {
    const tools = [
      mcpTool('mcp_sky_get_forecast', 'Get the weather forecast.'),
      mcpTool('mcp_paper_fold', 'Fold a sheet.'),
    ];
    const { route } = await routerOver({}, { tools });
    await route('hello');
    assert.deepEqual((await route('weather forecast')).tools, ['mcp_sky_get_forecast']);
  });
});

describe('the choice of no skill', () => {
  it('holds against a route’s skills too', async () => {
    const { route } = await routerOver(BILLING);
    assert.deepEqual(loadedIn(await route('fix the invoice total', { choice: { skills: [] } })), []);
  });
});
