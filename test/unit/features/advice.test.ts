import assert from 'node:assert/strict';
import { diagnose } from '../../../src/features/doctor/doctor';
import { Catalog } from '../../../src/routing/catalog';
import { type Files, scan, skill } from '../../support/scratch';

const PATH = 'skills/bread/SKILL.md';
const bread = (options = {}) => skill('bread', 'Bakes sourdough loaves.', options);

async function findings(files: Files) {
  return diagnose(new Catalog(await scan(files)), []).map(({ line, message }) => `${line}: ${message}`);
}

describe('doctor, for authors', () => {
  for (const [fault, files, finding] of [
    [
      'a dead link',
      { [PATH]: bread({ body: 'Knead.\n\nSee [the ratios](references/ratios.md#rye).' }) },
      /^8: “references\/ratios.md” is missing/,
    ],
    [
      'a dead link, with Windows line ends',
      { [PATH]: bread({ body: 'Knead.\n\nSee [it](a.md).' }).replaceAll('\n', '\r\n') },
      /^8: “a.md”/,
    ],
    [
      'a missing script beside others',
      { [PATH]: bread({ body: 'Run `scripts/proof.py`.' }), 'skills/bread/scripts/mix.py': '' },
      /^6: “scripts\/proof.py”/,
    ],
    [
      'a vague description',
      { [PATH]: skill('bread', 'A helpful utility for various tasks.') },
      /^3: The description is too vague/,
    ],
    [
      'an invalid name',
      { [PATH]: skill('Bread Maker', 'Bakes sourdough loaves.') },
      /^2: The name is not valid/,
    ],
    [
      'a mistyped key',
      { [PATH]: bread({ frontMatter: { trigers: ['rye'] } }) },
      /^4: .*“trigers”. Did you mean “triggers”/,
    ],
    [
      'a key with the wrong joiner',
      { [PATH]: bread({ frontMatter: { allowed_tools: 'Read' } }) },
      /^4: .*“allowed-tools”/,
    ],
    [
      'a missing colon',
      { [PATH]: bread().replace('description:', 'description') },
      /^3: description has no colon/,
    ],
    [
      'a text too long for a hook',
      { [PATH]: bread({ body: 'Knead it. '.repeat(1_100) }) },
      /^1: .*too long for a hook/,
    ],
    [
      'an example that a sibling would win',
      {
        [PATH]: bread(),
        'skills/ferns/SKILL.md': skill('ferns', 'Repots and mists indoor ferns.', {
          frontMatter: { triggers: ['repot'] },
        }),
        '.context-router.yml': 'skills: [{ name: bread, examples: repot the ferns }]',
      },
      /^3: Requests like its example “repot the ferns” go to “ferns”/,
    ],
  ])
    it(`gives the line of ${fault}, and nothing else`, async () => {
      const [only, ...others] = await findings(files);
      assert.match(only, finding);
      assert.deepEqual(others, []);
    });

  it('passes over what only looks like a fault', async () => {
    const body = [
      '[here](references/my%20notes.md), [web](https://example.com/a.md), [top](#top), [any](<name>.md)',
      '<!-- [gone](old.md) -->',
      'Edit your `scripts/build.sh`.',
      '```md\n[sample](missing.md)\n```',
    ].join('\n\n');
    const files = {
      [PATH]: bread({ body, frontMatter: { license: 'MIT', category: 'food', 'argument-hint': 'flour' } }),
      'skills/bread/references/my notes.md': '',
      'skills/ferns/SKILL.md': skill('ferns', 'Keeps ferns alive.'),
      '.context-router.yml': 'exclude: ferns\nskills: [{ name: ferns, triggers: frond }]',
    };
    assert.deepEqual(await findings(files), []);
  });
});
