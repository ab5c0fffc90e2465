import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MODEL_FOLDER, needsModel } from '../../support/embeddingModel';
import { deploy, GATED_FILES, hooksIn, runCli, storeOf, turnsOf } from '../../support/hooks';
import { promptIn, residentOf } from '../../support/resident';
import { type Scratch, scratch, skill } from '../../support/scratch';

const DEPLOY = '.claude/skills/deploy/SKILL.md';

describe('the resident’s answers', () => {
  let place: Scratch;
  beforeEach(() => void (place = scratch({ ...GATED_FILES, [DEPLOY]: deploy() }).withResident()));
  afterEach(() => void runCli(place, ['stop']));

  it('follow an edit, a pin and the privacy setting from the next prompt', async () => {
    assert.equal(await promptIn(place, 'bake a loaf'), '');
    place.write({ [DEPLOY]: deploy('deploy', { triggers: ['bake a loaf'] }) });
    assert.match(await promptIn(place, 'bake a loaf'), /Text of deploy/);
    place.write({ '.context-router.yml': 'exclude: [deploy]' });
    assert.equal(await promptIn(place, 'bake a loaf'), '');
    await storeOf(place).changePins(() => [{ name: 'triage', level: 2 }]);
    storeOf(place).setStoresRequests(false);
    assert.match(await promptIn(place, 'good morning, zanzibar'), /Label each issue/);
    const files = readdirSync(place.home, { recursive: true, withFileTypes: true }).filter((item) =>
      item.isFile(),
    );
    assert.ok(
      files.every(({ parentPath, name }) => !readFileSync(join(parentPath, name)).includes('zanzibar')),
    );
    assert.equal((await residentOf(place))?.answered, 4);
  });

  it('gate tools, and give a conversation a skill once', async () => {
    const { claude, isRefused } = hooksIn(place);
    assert.match(claude('review this'), /Read the whole diff/);
    assert.deepEqual(
      ['pull_request_read', 'list_issues'].map((tool) => isRefused(`mcp__github__${tool}`)),
      [false, true],
    );
    assert.doesNotMatch(claude('review this too'), /Read the whole diff/);
    assert.equal((await residentOf(place))?.answered, 4);
  });

  it('go by each caller’s own environment', async () => {
    place.write({ '~/work/skills/deploy/SKILL.md': deploy('work'), [`../other/${DEPLOY}`]: deploy('other') });
    const textWith = async (env: object) =>
      /Text of (\w+)/.exec(await promptIn(place, 'ship it', { env }))?.[1];
    assert.equal(await textWith({ CLAUDE_CONFIG_DIR: place.path('~/work') }), 'work');
    assert.equal(await textWith({ CLAUDE_PROJECT_DIR: place.path('../other') }), 'other');
    assert.equal(await textWith({ XDG_STATE_HOME: place.path('~/state') }), 'deploy');
    assert.equal(await textWith({}), 'deploy');
    assert.equal((await residentOf(place))?.answered, 4);
    if (process.platform === 'linux') assert.equal(turnsOf(place).length, 2);
  });

  it('to route are those that it gives by itself', async () => {
    const outputs = () =>
      [['--json'], ['--explain']].map((flags) => runCli(place, ['route', 'review this', ...flags]).stdout);
    const alone = outputs();
    await promptIn(place, 'good morning');
    assert.deepEqual(outputs(), alone);
    assert.equal((await residentOf(place))?.answered, 5);
  });

  describe('with the model', () => {
    needsModel();

    it('use it for the caller that has it, also for a skill that was just added', async () => {
      const env = { CONTEXT_ROUTER_MODEL_DIR: MODEL_FOLDER };
      for (let tries = 0; tries < 5 && turnsOf(place).at(-1)?.decision.meaning !== 'used'; tries++)
        await promptIn(place, 'ship it', { env });
      place.write({ '.claude/skills/bake/SKILL.md': skill('bake', 'Bakes sourdough bread.') });
      await promptIn(place, 'ship it', { env });
      await promptIn(place, 'ship it');
      assert.deepEqual(
        turnsOf(place)
          .slice(-3)
          .map(({ decision }) => decision.meaning),
        ['used', 'used', 'not-installed'],
      );
    });
  });
});
