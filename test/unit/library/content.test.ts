import assert from 'node:assert/strict';
import { LIMITS } from '../../../src/base/limits';
import { listBundledFiles, readBundledFile, readContent } from '../../../src/library/entries/content';
import { scratch, skill } from '../../support/scratch';

const PLUGIN = '~/.copilot/installed-plugins/market/kit';
const FOLDER = `${PLUGIN}/skills/a`;

async function installed(body: string, files = {}) {
  const place = scratch({ [`${FOLDER}/SKILL.md`]: skill('a', 'Does a.', { body }), ...files });
  return { place, entry: (await place.scan()).entries[0]! };
}

describe('an entry’s content', () => {
  it('has its variables filled in once, and its shell snippets left as text', async () => {
    const { place, entry } = await installed(
      '$ARGUMENTS ${CLAUDE_SKILL_DIR} ${CLAUDE_PLUGIN_ROOT} !`date` $1 ${HOME}',
    );
    assert.equal(
      readContent(entry, 2, '$& ${CLAUDE_SKILL_DIR}'),
      `$& \${CLAUDE_SKILL_DIR} ${place.path(FOLDER)} ${place.path(PLUGIN)} !\`date\` $1 \${HOME}`,
    );
  });

  it('at level 1 is the description, an outline and whole sections, the rules first', async () => {
    const sections = ['One', 'Two', 'Three', 'Rules'].map(
      (name) => `## ${name}\n\n${'wörd '.repeat(330)}end`,
    );
    const { entry } = await installed(sections.join('\n\n'));
    const core = readContent(entry, 1, '');
    assert.equal(
      core,
      `Does a.\n\nOutline of the whole skill: One; Two; Three; Rules\n\n${sections[0]}\n\n${sections[3]}`,
    );
    assert.ok(Buffer.byteLength(core) <= LIMITS.coreBytes && entry.size.coreTokens < entry.size.tokens);
  });

  it('is refused when a link has taken the file’s place since the scan', async () => {
    const { place, entry } = await installed('Text.', { '~/key': 'Key.' });
    place.remove(`${FOLDER}/SKILL.md`);
    place.link(`${FOLDER}/SKILL.md`, '~/key');
    assert.throws(() => readContent(entry, 2, ''), /moved or removed/);
  });

  it('includes its bundled files, and nothing outside its folder or hidden in it', async () => {
    const files = { [`${FOLDER}/references/api.md`]: 'API.', [`${FOLDER}/.env`]: 'Key.', '~/key': 'Key.' };
    const { place, entry } = await installed('Text.', files);
    assert.deepEqual(listBundledFiles(entry), ['references/api.md']);
    assert.equal(readBundledFile(entry, 'references\\api.md'), 'API.');
    place.link(`${FOLDER}/linked.md`, '~/key');
    for (const file of ['.env', 'linked.md', '../../../../../../key', place.path('~/key'), 'missing.md']) {
      assert.throws(() => readBundledFile(entry, file), /is not a file in the folder of a/);
    }
  });
});
