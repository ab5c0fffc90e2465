import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { Gatherer } from '../../../src/workspace/gather';
import { Catalog } from '../../../src/routing/catalog';
import { decide } from '../../../src/routing/decide';
import { Meaning, type MeaningOptions, type Patience } from '../../../src/language/encoder/meaning';
import { MODEL } from '../../../src/language/encoder/model';
import { countAllTokens } from '../../../src/language/tokens';
import { MODEL_FOLDER, needsModel } from '../../support/embeddingModel';
import { scan, scratch, skill } from '../../support/scratch';

const runtimeFolder = join(import.meta.dirname, '../../../dist');
const documents = { entries: [['Bakes bread.'], ['Repairs cars.'], []], tools: [['Mends an automobile.']] };

describe('meaning', () => {
  const opened: Meaning[] = [];
  const open = (options: Partial<MeaningOptions> = {}) => {
    const usual = {
      modelFolder: MODEL_FOLDER,
      cacheFolder: scratch().root,
      runtimeFolder,
    };
    opened.push(new Meaning({ ...usual, ...options }));
    return opened.at(-1)!;
  };
  const stateOf = async (meaning: Meaning, patience?: Patience) =>
    (await meaning.compare('my engine is broken', documents, patience)).state;
  afterEach(() => Promise.all(opened.splice(0).map((meaning) => meaning.close())));

  it('takes a missing or partial model for none', async () => {
    const place = scratch({ 'model/tokenizer.json': '{' });
    assert.equal(await stateOf(open({ modelFolder: place.path('model') })), 'not-installed');
  });

  describe('with the real model', () => {
    needsModel();

    it('finds what is near in meaning', async () => {
      const { entries, tools } = (await open().compare('my engine is broken', documents)).similarities!;
      assert.ok(entries[1] > entries[0] + 0.1 && tools[0] > entries[0] + 0.1);
      assert.equal(entries[2], 0);
    });

    it('goes on serving a library that is ready, or nearly, while it works on another', async () => {
      const meaning = open();
      await meaning.prepare(documents);
      const large = { entries: Array.from({ length: 2_000 }, (_, at) => [`Counts depot ${at}.`]), tools: [] };
      let isLargeReady = false;
      void meaning.prepare(large).then(() => (isLargeReady = true));
      assert.equal((await meaning.compare('bread', { ...documents, tools: [] }, 0)).state, 'used');
      await meaning.prepare({ entries: [['An edited skill.']], tools: [] });
      assert.equal(isLargeReady, false);
    });

    it('answers at once while it warms up in the background', async () => {
      const meaning = open();
      assert.equal(await stateOf(meaning, 0), 'warming-up');
      await meaning.prepare(documents);
      assert.equal(await stateOf(meaning, 0), 'used');
    });

    it('shares vectors through the cache, and works out only new passages', async () => {
      const cacheFolder = scratch().root;
      assert.equal(await stateOf(open({ cacheFolder }), 'cached-only'), 'warming-up');
      await open({ cacheFolder }).prepare(documents);
      assert.equal(await stateOf(open({ cacheFolder }), 'cached-only'), 'used');
      const totals: number[] = [];
      await open({ cacheFolder }).prepare({ ...documents, tools: [['New.']] }, (_, total) =>
        totals.push(total),
      );
      assert.deepEqual(totals, [1]);
    });

    it('fails quietly on a corrupt model, and notices a reinstall', async () => {
      const place = scratch();
      const meaning = open({ modelFolder: place.path('model') });
      assert.equal(await stateOf(meaning), 'not-installed');
      cpSync(MODEL_FOLDER, place.path('model'), { recursive: true, dereference: true });
      place.write({ 'model/tokenizer.json': Buffer.alloc(MODEL.files.tokenizer.bytes) });
      assert.equal(await stateOf(meaning), 'failed');
      cpSync(MODEL_FOLDER, place.path('model'), { recursive: true, dereference: true });
      assert.equal(await stateOf(meaning), 'used');
    });

    it('fails quietly when its worker cannot start', async () => {
      assert.equal(await stateOf(open({ runtimeFolder: scratch().root })), 'failed');
    });

    it('routes the requests that trip other routers', async () => {
      const skills = Object.entries({
        linear: 'Manages issues, projects and cycles in the Linear tracker.',
        'sql-tuning': 'Speeds up slow SQL queries with indexes and query plans.',
        'unit-testing': 'Writes unit tests and raises coverage.',
        'site-preview': 'Serves the site locally.',
        invoices: '請求書を作成して送付します。',
      }).map(([name, description]) => [`skills/${name}/SKILL.md`, skill(name, description)]);
      const catalog = new Catalog(await scan(Object.fromEntries(skills)));
      const gatherer = new Gatherer(open(), countAllTokens);
      for (const [text, expected] of [
        ['database lookups take too long, make them faster', ['sql-tuning']],
        [
          `write unit tests for this\n${'ERROR slow SQL query, missing index\n'.repeat(30_000)}`,
          ['unit-testing'],
        ],
        ['先月の請求書を作ってください', ['invoices']],
        ['明日の天気はどうですか', []],
        ['Please add salt to my soup tonight', []],
        ['yes, go ahead', []],
        ['🎉🎉', []],
        ['', []],
      ] as const) {
        const input = await gatherer.gather(
          catalog,
          { request: { text, files: [] } },
          { pins: [], kept: [] },
        );
        const { skills, meaning } = decide(catalog, input);
        assert.deepEqual([meaning, skills.map(({ name }) => name)], ['used', expected], text.slice(0, 40));
      }

      // A product's name as an ordinary word can still be assumed in chat. It must never be sure enough for a hook.
      const request = { text: "fix the linear model's matrix", files: [] };
      const input = await gatherer.gather(catalog, { request, loadsFrom: 80 }, { pins: [], kept: [] });
      assert.deepEqual(decide(catalog, input).skills, []);
    });
  });
});
