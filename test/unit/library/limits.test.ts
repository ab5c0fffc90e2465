import assert from 'node:assert/strict';
import { LIMITS } from '../../../src/base/limits';
import { parseConfig, parseRoutingMatrix } from '../../../src/library/config/parse';
import { readFrontMatter } from '../../../src/library/entries/frontMatter';
import { scratch, skill } from '../../support/scratch';
import { namesIn, problemsIn } from './outline';

const CONFIG = '.context-router.yml';

describe('what a config may name', () => {
  const allowed = ['docs/guide.md', '~/any/SKILL.md'];
  const forbidden = [
    '.env',
    '~/.ssh/key',
    '~/diary.md',
    '../workspace-2/guide.md',
    '~/.claude/commands/c.txt',
    '~/.claude/skills/x/.env',
    '~/.claude/skills/x/references/notes.md',
    '~/.claude/agents/a/b.txt',
    '~/.claude/skills/.disabled/x/SKILL.md',
  ];
  const placeWith = (config: string, typed: string) =>
    scratch({
      ...Object.fromEntries([...allowed, ...forbidden].map((path) => [path, 'Text.'])),
      [config]: `skills: [{name: x, skill_file: ${typed}}]\ndispatch: {routes: {r: {docs: [${typed}]}}}`,
    }).link('innocent.md', '~/diary.md');

  for (const typed of allowed) {
    it(`a workspace may name ${typed}`, async () => {
      const registry = await placeWith(CONFIG, typed).scan();
      assert.deepEqual([namesIn(registry), registry.docs.map(({ name }) => name)], [['x'], [typed]]);
    });
  }

  for (const typed of [...forbidden, 'innocent.md']) {
    it(`a workspace may not name ${typed}`, async () => {
      const { entries, docs, diagnostics } = await placeWith(CONFIG, typed).scan();
      assert.deepEqual([entries, docs], [[], []]);
      assert.deepEqual(
        diagnostics.map(({ line, message }) => [line, /A workspace may only/.test(message)]),
        [1, 2].map((line) => [line, true]),
      );
    });
  }

  it('the personal config may point anywhere', async () => {
    assert.deepEqual(namesIn(await placeWith(`~/${CONFIG}`, 'diary.md').scan()), ['x']);
  });

  it('a workspace’s links are held to the same rule', async () => {
    const place = scratch({ '~/.ssh/key': 'Key.', '~/notes/diary.md': 'Diary.' })
      .link('skills/a/SKILL.md', '~/.ssh/key')
      .link('.claude/commands', '~/notes');
    const registry = await place.scan();
    assert.deepEqual(registry.entries, []);
    assert.deepEqual(
      problemsIn(registry, place).map((problem) => problem.split(' This file is not read.')[0]),
      ['error skills/a/SKILL.md', 'error .claude/commands/diary.md'],
    );
  });
});

describe('limits', () => {
  it('reads a file of 1 MiB and refuses a larger one', async () => {
    const padded = (name: string, bytes: number) => skill(name, 'Text.').padEnd(bytes, '\n');
    const place = scratch({
      'skills/a/SKILL.md': padded('a', LIMITS.fileBytes),
      'skills/b/SKILL.md': padded('b', LIMITS.fileBytes + 1),
      [CONFIG]: '#'.repeat(LIMITS.fileBytes + 1),
    });
    const registry = await place.scan();
    assert.deepEqual(namesIn(registry), ['a']);
    assert.deepEqual(
      problemsIn(registry, place),
      [CONFIG, 'skills/b/SKILL.md'].map((path) => `error ${path} The file is over the limit of 1 MiB.`),
    );
  });

  it('searches six folder levels and names the seventh', async () => {
    const place = scratch({
      'skills/1/2/3/4/5/six/SKILL.md': skill('six', 'Text.'),
      'skills/1/2/3/4/5/6/seven/SKILL.md': skill('seven', 'Text.'),
    });
    const registry = await place.scan();
    assert.deepEqual(namesIn(registry), ['six']);
    assert.match(problemsIn(registry, place).join(), /6\/seven Not searched: .* limit of 6 folder levels/);
  });

  it('takes 100 aliases and refuses more, also when they multiply', () => {
    const aliases = (count: number) => `exclude: [&a a${', *a'.repeat(count)}]`;
    const levels = Array.from({ length: 9 }, (_, at) => `k${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]`);
    assert.deepEqual(parseConfig(aliases(100)).findings, []);
    for (const yaml of [aliases(101), aliases(5_000), ['k0: &a0 [x]', ...levels].join('\n')]) {
      for (const { findings } of [parseConfig(yaml), readFrontMatter(`---\n${yaml}\n---`)]) {
        assert.match(
          `${findings[0]?.severity} ${findings[0]?.message}`,
          /^error .* limit of 100 YAML aliases/,
        );
      }
    }
  });

  it('words only the first hundred mistakes of a config', async () => {
    const names = Array.from({ length: 150 }, (_, at) => `name${at}`);
    for (const source of [names.map((name) => `${name}: 1`).join('\n'), `always_on: [${names}]`]) {
      assert.equal((await scratch({ [CONFIG]: source }).scan()).diagnostics.length, LIMITS.findings);
    }
  });

  it('refuses endless nesting', () => {
    for (const parse of [parseConfig, parseRoutingMatrix]) {
      assert.match(parse('['.repeat(20_000)).findings[0]!.message, /nested too deeply/);
    }
  });
});
