import assert from 'node:assert/strict';
import { pairsOf } from '../../../src/base/collections';
import { conflictBetween } from '../../../src/routing/loading/conflicts/between';
import { conflictMap } from '../../../src/routing/loading/conflicts/map';
import { loadedIn, routerOver, triggered } from '../../support/router';
import { skill } from '../../support/scratch';

const LIBRARY = {
  ...triggered('postgres-tuning', { on: 'postgres', description: 'Tune PostgreSQL indexes and plans.' }),
  ...triggered('mongo-modelling', { on: 'mongodb', description: 'Model documents for MongoDB.' }),
  ...triggered('utility-styles', { description: 'Style pages with Tailwind.' }),
  ...triggered('scoped-styles', { description: 'Scope classes with CSS Modules.' }),
  ...triggered('code-review', { description: 'Find defects in a change.' }),
  ...triggered('python-code-review', { description: 'Check typing and packaging habits.' }),
  ...triggered('invoice', { description: 'Draft an invoice from timesheets, rates, expenses and taxes.' }),
  ...triggered('billing', { description: 'Draft the invoice from timesheets, rates, expenses, and taxes' }),
  ...triggered('origami', { conflicts: ['pottery'] }),
  ...triggered('pottery'),
};

describe('conflicts', () => {
  it('finds declared ones and infers the four kinds', async () => {
    const { catalog } = (await routerOver(LIBRARY)).status();
    const found = conflictMap(catalog).map(
      ({ first, second, kind }) => `${kind}: ${[first, second].sort().join(' ')}`,
    );
    assert.deepEqual(found.sort(), [
      'database: mongo-modelling postgres-tuning',
      'declared: origami pottery',
      'duplicate: billing invoice',
      'styling: scoped-styles utility-styles',
      'variant: code-review python-code-review',
    ]);
    assert.equal(
      pairsOf(catalog.skills).filter(([a, b]) => conflictBetween(catalog, a, b)).length,
      found.length,
    );
  });

  it('takes the conflicts of a skill in the config’s map from that map alone', async () => {
    const { catalog } = (
      await routerOver({ ...LIBRARY, '.context-router.yml': 'conflicts: [[origami, invoice]]' })
    ).status();
    const rivalsOf = (name) =>
      catalog.skills
        .filter((other) => conflictBetween(catalog, catalog.skill(name), other))
        .map((other) => other.name);
    assert.deepEqual(rivalsOf('origami'), ['invoice']);
    assert.deepEqual(rivalsOf('invoice'), ['origami']);
  });

  it('loads one side of a declared conflict, and logs both scores', async () => {
    const decision = await (await routerOver(LIBRARY)).route('fold some origami and glaze the pottery');
    assert.equal(decision.skills.length, 1);
    const [{ winner, winnerScore, loserScore }] = decision.conflicts;
    assert.equal(winner, decision.skills[0].name);
    assert.ok(winnerScore >= loserScore && loserScore > 0);
  });

  it('lets a pin beat any score, and says so only to a user who named the loser', async () => {
    const { route, command } = await routerOver({
      ...LIBRARY,
      ...triggered('origami', { on: 'paper crane', conflicts: ['pottery'] }),
    });
    await command('/load pottery');
    const quiet = await route('fold a paper crane');
    assert.deepEqual(
      [loadedIn(quiet), quiet.conflicts[0].loser, quiet.notices],
      [['pottery'], 'origami', []],
    );
    assert.match(
      (await route('use the origami skill')).notices[0],
      /origami was not loaded: it conflicts with pottery/,
    );
  });

  it('loads both rivals, with no pin, for a request that names both', async () => {
    const { route } = await routerOver(LIBRARY);
    for (const request of ['migrate from MongoDB to Postgres', 'move our postgres data into mongodb'])
      assert.deepEqual(loadedIn(await route(request)).sort(), ['mongo-modelling', 'postgres-tuning']);
  });

  it('yields an inferred conflict where the request needs both sides', async () => {
    const { route, command } = await routerOver(LIBRARY);
    await command('/load postgres-tuning');
    assert.deepEqual(loadedIn(await route('migrate from MongoDB to Postgres')), [
      'mongo-modelling',
      'postgres-tuning',
    ]);
    assert.deepEqual(loadedIn(await route('model the orders in MongoDB')), ['postgres-tuning']);
  });

  it('lets a pinned plugin skill keep out the one that shadows it', async () => {
    const { route, command } = await routerOver({
      ...triggered('origami'),
      '~/.copilot/installed-plugins/market/kit/skills/origami/SKILL.md': skill('origami', 'Folds cranes.'),
      '~/.copilot/installed-plugins/market/kit/plugin.json': { name: 'kit' },
    });
    await command('/load kit:origami');
    assert.deepEqual(loadedIn(await route('origami')), ['kit:origami']);
  });
});
