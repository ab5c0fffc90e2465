import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Catalog } from '../../../src/routing/catalog';
import { findSkills, selectSkills } from '../../../src/routing/selection/skills';
import { scan } from '../../support/scratch';
import { readingOf } from '../../support/reading';
import { library, over, type Skills, TEAM } from './selecting';

const EXAMPLES = join(import.meta.dirname, '../../../examples/workspace');

describe('selection', () => {
  describe('in the example workspace', () => {
    let examples: ReturnType<typeof over>;
    before(async () => (examples = over(new Catalog(await scan({}, { roots: [EXAMPLES] })))));

    for (const [text, expected] of [
      ['review this PR', ['pr-review']],
      ['have a look at https://github.com/acme/shop/pull/12', ['pr-review']],
      ['review this PR and redesign the button', ['design-system', 'pr-review']],
      [
        'write unit tests for the cart and write a migration that drops a column',
        ['database-migration', 'unit-testing'],
      ],
      ["don't cut a release, just review the diff", ['pr-review']],
      ['is this form usable with a screen reader?', ['accessibility-review']],
      ['hello, how are you?', []],
      ['Please add salt to my soup tonight', []],
      ['write a function that reverses a string', []],
      ['', []],
      ['🎉🎉', []],
    ] as const) {
      it(`loads ${expected.join(' and ') || 'nothing'} for “${text}”`, () => {
        assert.deepEqual(examples.loads(text).toSorted(), expected);
        assert.deepEqual(examples.select(text).options, []);
      });
    }

    it('asks about a request that two different jobs fit', () => {
      const { action, options } = examples.select('help me with the modal');
      assert.equal(action, 'ask');
      assert.deepEqual(options.toSorted(), ['accessibility-review', 'design-system']);
    });

    it('gives evidence that adds up to each score', () => {
      const { candidates } = examples.select('review this PR and redesign the modal form', ['src/a.css']);
      assert.ok(candidates.length > 2);
      for (const { score, evidence } of candidates)
        assert.equal(
          evidence.reduce((sum, { points }) => sum + points, 0),
          score,
        );
    });
  });

  describe('by text alone', () => {
    it('reaches the last of 200 skills', async () => {
      const fillers = Array.from({ length: 199 }, (_, at) => [`filler-${at}`, `Handles topic${at} records.`]);
      const { loads } = await library({
        ...Object.fromEntries(fillers),
        zymurgy: 'Plans beer brewing and fermentation.',
      });
      assert.deepEqual(loads('plan the fermentation of my beer'), ['zymurgy']);
    });

    it('loads nothing on one ambiguous word', async () => {
      const { loads } = await library({
        ...TEAM,
        linear: 'Manages issues, projects and cycles in the Linear tracker.',
      });
      assert.deepEqual(loads("fix the linear model's matrix"), []);
      assert.deepEqual(loads('create a Linear issue for this'), ['linear']);
    });

    it('lets the request decide, not the paste', async () => {
      const { loads } = await library(TEAM);
      const log = 'ERROR deploy to production failed: slow SQL query, missing index\n'.repeat(200);
      assert.deepEqual(loads(`write unit tests for this\n${log}`), ['unit-testing']);
    });

    for (const [description, request] of [
      ['請求書を作成して送付します。', '先月の請求書を作ってください'],
      ['生成数据库迁移脚本并检查风险。', '帮我写一个数据库迁移'],
      ['회의록을 요약하고 정리합니다.', '어제 회의록 요약해줘'],
      ['Rédige un résumé de réunion.', 'fais un resume de la reunion'],
    ]) {
      it(`matches “${request}”`, async () => {
        assert.deepEqual((await library({ ...TEAM, wanted: description })).loads(request), ['wanted']);
      });
    }

    it('does not count what a skill says it is not for', async () => {
      const { loads } = await library({
        ...TEAM,
        letters: 'Writes letters. Do not use for spreadsheet formulas.',
      });
      assert.deepEqual(loads('fix my spreadsheet formulas'), []);
    });

    it('loads a skill for each job, up to max_skills', async () => {
      const request = 'review this PR, redesign the buttons and then write unit tests';
      assert.deepEqual((await library(TEAM)).loads(request).toSorted(), [
        'pr-review',
        'ui-design',
        'unit-testing',
      ]);
      const { picks, skipped } = (await library(TEAM, { routing: { max_skills: 2 } })).select(request);
      assert.equal(picks.length, 2);
      assert.ok(skipped.some(({ reason }) => reason === 'max_skills is 2'));
    });

    it('finds by meaning a skill that shares no word', async () => {
      const { catalog } = await library(TEAM);
      const similarities = Float32Array.from(catalog.registry.entries, ({ name }) =>
        name === 'sql-tuning' ? 0.6 : 0.05,
      );
      const select = (text: string) => selectSkills(catalog, readingOf(text, [], catalog), { similarities });
      const [best] = select('lookups for the annual report').candidates;
      assert.deepEqual([best.name, best.evidence[0].signal], ['sql-tuning', 'similar meaning']);
      assert.deepEqual(select('thanks!').candidates, []);
    });
  });

  describe('by what is declared', () => {
    const declaring = (rule: object) =>
      library({ ...TEAM, wanted: 'Our own way.' }, { skills: [{ name: 'wanted', ...rule }] });

    for (const [trigger, request, matches] of [
      ['ui', 'build the app', false],
      ['ui', 'open src/ui/cart.ts', false],
      ['review', 'preview the site', false],
      ['c++', 'port this to c', false],
      ['c++', 'port this to C++', true],
      ['.net', 'upgrade to .NET 9', true],
      ['.net', 'the net result', false],
      ['requirements.txt', 'pin everything in api/requirements.txt', true],
      ['ship', 'we are Shipping on Friday', true],
      ['ship', "don't ship on Friday", false],
    ] as const) {
      it(`${matches ? 'fires' : 'does not fire'} trigger ${trigger} on “${request}”`, async () => {
        const { picks } = (await declaring({ triggers: [trigger] })).select(request);
        assert.equal(
          picks.some(({ name, confidence }) => name === 'wanted' && confidence >= 80),
          matches,
        );
      });
    }

    it('lets a whole request, as a trigger, beat any match on text', async () => {
      const request = "speed up slow SQL queries, don't add indexes";
      assert.deepEqual((await declaring({ triggers: [request] })).loads(request), ['wanted']);
    });

    it('loads both skills whose own triggers fire, whatever the grammar', async () => {
      const skills = [
        { name: 'release', triggers: ['canary'] },
        { name: 'sql-tuning', triggers: ['vacuum'] },
      ];
      assert.deepEqual((await library(TEAM, { skills })).loads('vacuum before the canary').toSorted(), [
        'release',
        'sql-tuning',
      ]);
    });

    it('vetoes on a negative trigger, and says so', async () => {
      const { select } = await declaring({ triggers: ['ship'], negative_triggers: ['cargo ship'] });
      assert.deepEqual(select('track the cargo ships').picks, []);
      assert.deepEqual(select('track the cargo ships').skipped, [
        {
          name: 'wanted',
          reason: 'negative trigger “cargo ship”',
          remedy: 'Leave those words out, or take them off its negative_triggers.',
        },
      ]);
    });

    it('adds 20 for a declared intent, which alone loads nothing', async () => {
      const [without, declared] = await Promise.all([
        declaring({}),
        declaring({ intent_categories: ['security'] }),
      ]);
      const score = ({ select }) =>
        select('our own way with encryption keys at rest').candidates.find(({ name }) => name === 'wanted')
          .score;
      assert.equal(score(declared) - score(without), 20);
      assert.deepEqual(declared.loads('is encryption legal in every country?'), []);
    });

    it('loads a skill that is asked for by name, but never a manual one', async () => {
      const manual: Skills = { 'wipe-data': ['Wipes the data.', { 'disable-model-invocation': true }] };
      const { catalog, select } = await library({ ...TEAM, ...manual });
      assert.deepEqual(
        select('use the release skill on this').picks.map(({ name }) => name),
        ['release'],
      );
      assert.deepEqual(select('use sql-tuning here').named, ['sql-tuning']);
      assert.deepEqual(select('sorry, I had the sql-tuning page open').named, []);
      assert.deepEqual(select('run wipe-data').picks, []);
      assert.deepEqual(select('run wipe-data').skipped, [
        { name: 'wipe-data', reason: 'it loads only by hand' },
      ]);
      assert.ok(
        !findSkills(catalog, readingOf('wipe the data', [], catalog)).some(
          ({ name }) => name === 'wipe-data',
        ),
      );
    });

    it('raises a skill whose paths match, and never rules it out', async () => {
      const { select, loads } = await library({
        ...TEAM,
        charts: ['Draws bar charts.', { paths: ['*.csv'] }],
      });
      const score = (files: string[]) =>
        select('draw something for the board meeting', files).candidates[0].score;
      assert.ok(score(['data/sales.csv']) > score(['main.c']));
      assert.deepEqual(loads('draw a bar chart', ['main.c']), ['charts']);
    });
  });
});
