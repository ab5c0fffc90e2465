import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addTrigger, grantTool, setManualOnly } from '../../../src/workspace/configChanges';
import { judge } from '../../../src/features/learning/feedback';
import { Gatherer } from '../../../src/workspace/gather';
import { faultOf, phrasingOf, teach, unsureSkillsOf } from '../../../src/features/learning/learning';
import { Router } from '../../../src/workspace/router';
import { Catalog } from '../../../src/routing/catalog';
import { gatingModeOf } from '../../../src/library/config/gating';
import { turnsIn } from '../../../src/state/history';
import { SessionStore } from '../../../src/state/store';
import { unmatchedTopics } from '../../../src/state/unmatched';
import { countAllTokens } from '../../../src/language/tokens';
import { type Files, scratch, skill } from '../../support/scratch';

const EXAMPLE = join(import.meta.dirname, '../../../examples/workspace');
const CONFIG = '.context-router.yml';

async function workspace(files: Files = {}) {
  const place = scratch();
  cpSync(EXAMPLE, place.workspace, { recursive: true });
  place.write(files);
  const scanner = place.scanner();
  let catalog: Catalog;
  const refresh = async () => (catalog = new Catalog(await scanner.scan()));
  await refresh();
  const store = new SessionStore(place.folders.state, [place.workspace]);
  const gatherer = new Gatherer({ compare: async () => ({ state: 'not-installed' }) }, countAllTokens);
  const router = new Router(async () => catalog, gatherer, store);
  const configs = { roots: [place.workspace], home: place.home, refresh };
  const turns = () => turnsIn(store.records());
  const ask = async (text: string) =>
    (await router.begin({ request: { text, files: [] } }, 'cli', 'one')).end('routed');
  return {
    place,
    store,
    configs,
    router,
    turns,
    ask,
    catalog: () => catalog,
    read: (name: string) => readFileSync(place.path(name), 'utf8'),
    async routed(text: string) {
      const { skills, options } = await router.preview({ request: { text, files: [] } });
      return [...skills.map(({ name }) => name), ...options];
    },
    async correct(text: string, wanted: string[]) {
      const turn = await ask(text);
      const request = phrasingOf(turns(), turn);
      return judge({ configs, store, router }, turn, 'wrong', { request, wanted });
    },
  };
}

describe('learning from a correction', () => {
  const wordings = {
    'one word': 'diff',
    'a plain request': 'review this pull request',
    'two jobs': 'review this PR and redesign the button',
    'a skill’s name': 'use the pr-review skill on this',
    'a negation': 'don’t cut a release, just review the diff',
    'a link and a path': 'review https://github.com/acme/shop/pull/12 and src/components/Modal.jsx',
    'a paste': 'review:\n```diff\n+ const total = 1;\n```\nis this diff fine?',
    'only a paste': '```\nthe pull request diff\n```',
    'YAML’s own marks': '- review: "the" #1 diff, [now] & *fast* {x}',
    'another script': 'この diff をレビューして',
    'a long one with a negation': `without deploying, review the diff ${'of the checkout page '.repeat(30)} and cut a release`,
  };
  for (const [kind, text] of Object.entries(wordings)) {
    for (const wanted of [['database-migration'], []]) {
      it(`routes ${kind} to ${wanted[0] ?? 'nothing'} from then on`, async () => {
        const { routed, correct } = await workspace();
        assert.notDeepEqual(await routed(text), wanted);
        assert.doesNotMatch(await correct(text, wanted), /still/);
        assert.deepEqual(await routed(text), wanted);
      });
    }
  }

  it('lets a later correction undo an earlier one, and leaves other requests alone', async () => {
    const { routed, correct } = await workspace();
    await correct('review this pull request', ['release']);
    assert.deepEqual(await routed('look at my diff'), ['pr-review']);
    await correct('Review this pull request!', ['pr-review']);
    assert.deepEqual(await routed('review this pull request'), ['pr-review']);
  });

  it('makes an exception to a negative trigger, which stays in force otherwise', async () => {
    const { routed, correct } = await workspace();
    await correct('release the lock on the hotfix', ['release']);
    assert.deepEqual(await routed('release the lock on the hotfix'), ['release']);
    assert.deepEqual(await routed('hotfix: release the lock'), []);
  });

  it('says so when the request still does not route as taught', async () => {
    const { correct } = await workspace({ [CONFIG]: 'manual_only: [release]' });
    assert.match(await correct('ring the bell', ['release']), /still does not load release/);
  });

  it('keeps comments, and puts a personal skill’s rule in the personal config', async () => {
    const { read, correct } = await workspace({
      '~/.claude/skills/haiku/SKILL.md': skill('haiku', 'Poems.'),
    });
    const comments = (text: string) => text.match(/#.*/g);
    const before = comments(read(CONFIG));
    await correct('summarise this diff', ['haiku']);
    assert.deepEqual(comments(read(CONFIG)), before);
    assert.doesNotMatch(read(CONFIG), /haiku/);
    assert.match(read(`~/${CONFIG}`), /name: haiku\n\s+examples: \[summarise this diff\]/);
  });

  it('learns from typed words where the journal keeps no request', async () => {
    const { place, store, ask, configs, routed } = await workspace();
    store.setStoresRequests(false);
    await ask('review this pull request');
    const [turn] = turnsIn(new SessionStore(place.folders.state, [place.workspace]).records());
    const request = phrasingOf([turn], turn);
    assert.equal(request, '');
    await teach(configs, [{ request: 'review this pull request', wanted: [], unwanted: [] }]);
    assert.deepEqual(await routed('review this pull request'), []);
  });

  it('never overwrites a config that does not parse', async () => {
    const { read, correct } = await workspace({ [CONFIG]: 'skills: [oops\n' });
    await assert.rejects(correct('review this pull request', ['release']), /was not changed. Mend line/);
    assert.equal(read(CONFIG), 'skills: [oops\n');
  });

  it('takes a follow-up’s phrasing from the request that it follows', async () => {
    const { ask, turns } = await workspace();
    await ask('review this pull request');
    const followUp = await ask('yes, do it');
    assert.equal(phrasingOf(turns(), followUp), 'review this pull request');
  });

  it('learns from a new request that was mistaken for a follow-up', async () => {
    const { ask, correct } = await workspace();
    await ask('review this pull request');
    assert.match(
      await correct('seismograph calibration', []),
      /“seismograph calibration” now loads no skill/,
    );
    await ask('review this pull request');
    assert.deepEqual((await ask('seismograph calibration')).decision.skills, []);
  });

  it('rules out a skill that a route brought along', async () => {
    const { routed, correct } = await workspace({
      [CONFIG]: 'dispatch: {routes: {billing: {triggers: [invoice], skills: [release]}}}',
    });
    assert.deepEqual(await routed('update the invoice footer'), ['release']);
    await correct('update the invoice footer', []);
    assert.deepEqual(await routed('update the invoice footer'), []);
  });

  it('offers an example only for a load under the automatic threshold', async () => {
    const { ask, catalog } = await workspace();
    const turn = await ask('review this pull request');
    assert.deepEqual(unsureSkillsOf(catalog(), turn), []);
    turn.decision.skills[0]!.confidence = 79;
    assert.deepEqual(unsureSkillsOf(catalog(), turn), ['pr-review']);
  });

  it('needs a word to learn from', () => {
    assert.equal(faultOf('any words'), undefined);
    assert.match(faultOf(' ?! ')!, /one word/);
  });

  it('rules out every skill with one entry in the personal config', async () => {
    const { read, correct, routed } = await workspace();
    await correct('help me with the modal', []);
    assert.equal(
      read(`~/${CONFIG}`),
      'skills:\n  - name: "*"\n    counter_examples: [help me with the modal]\n',
    );
    assert.deepEqual(await routed('help me with the modal'), []);
    await correct('help me with the modal', ['design-system']);
    assert.deepEqual(await routed('help me with the modal'), ['design-system']);
  });

  it('leans similar requests the same way, and no others', async () => {
    const { correct, routed } = await workspace();
    await correct('put the spring catalogue on the shelves', ['release']);
    assert.deepEqual(await routed('please put the spring catalogue on our shelves'), ['release']);
    assert.deepEqual(await routed('put the kettle on'), []);
  });
});

describe('changes to the config', () => {
  it('offers repeated unmatched requests as a route, until there is one', async () => {
    const { ask, turns, catalog, configs, router } = await workspace();
    const topics = () => unmatchedTopics(catalog(), turns()).map(({ word }) => word);
    for (const text of [
      'thanks',
      'thanks',
      'thanks',
      'calibrate the seismograph in the cellar',
      'buy a stand for our new seismograph',
    ])
      await ask(text);
    assert.deepEqual(topics(), []);
    const text = 'update the seismograph with new firmware';
    await ask(text);
    assert.deepEqual(topics(), ['seismograph']);
    await addTrigger(configs, catalog().agent('data-engineer')!, 'seismograph');
    assert.deepEqual(topics(), []);
    assert.equal((await router.preview({ request: { text, files: [] } })).dispatch.agent, 'data-engineer');
  });

  it('assigns a tool without changing the gating mode', async () => {
    const { catalog, configs } = await workspace({ [CONFIG]: '' });
    await grantTool(configs, catalog().requireSkill('release'), 'mcp_github_create_tag');
    assert.deepEqual(catalog().requireSkill('release').tools, ['mcp_github_create_tag']);
    assert.equal(gatingModeOf(catalog().config), 'ranked');
  });

  it('turns manual-only on and off, and says when it cannot', async () => {
    const { place, catalog, configs, routed } = await workspace({
      'skills/shy/SKILL.md': skill('shy', 'Hides.', { frontMatter: { 'disable-model-invocation': true } }),
    });
    await setManualOnly(configs, catalog().requireSkill('release'), true);
    assert.deepEqual(await routed('cut a release'), []);
    await setManualOnly(configs, catalog().requireSkill('release'), false);
    assert.deepEqual(await routed('cut a release'), ['release']);
    assert.equal(existsSync(place.path(`~/${CONFIG}`)), false);
    await assert.rejects(setManualOnly(configs, catalog().requireSkill('shy'), false), /stays manual-only/);
  });
});
