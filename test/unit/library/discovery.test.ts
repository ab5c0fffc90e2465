import assert from 'node:assert/strict';
import { addressesOf, sourceOf } from '../../../src/library/names';
import { scan, scratch, skill } from '../../support/scratch';
import { namesIn, problemsIn } from './outline';

const text = (name: string) => skill(name, `Does ${name}.`);

describe('discovery', () => {
  it('finds skill.md in lower case, and skills in groups but not in another skill’s bundle', async () => {
    const registry = await scan({
      'skills/lower/skill.md': text('lower'),
      'skills/group/nested/SKILL.md': text('nested'),
      'skills/group/nested/references/sample/SKILL.md': text('sample'),
      'skills/node_modules/package/SKILL.md': text('package'),
    });
    assert.deepEqual(namesIn(registry), ['lower', 'nested']);
  });

  it('passes over what was set aside, and files beside agents that are none', async () => {
    const registry = await scan({
      'skills/.disabled/old/SKILL.md': text('old'),
      'skills/.Trash/binned/SKILL.md': text('binned'),
      '~/.codex/skills/.system/installer/SKILL.md': text('installer'),
      '.claude/agents/CLAUDE.md': 'How to write agents.',
      '.github/agents/GEMINI.agent.md': text('twin'),
      '.claude/commands/agents.md': 'List the agents.',
      '.github/agents/ruff.toml': 'line-length = 100',
    });
    assert.deepEqual([namesIn(registry), registry.diagnostics], [['agents', 'twin'], []]);
  });

  it('names a command by its file, and by its folder too where files share a name', async () => {
    const registry = await scan({
      '.claude/commands/frontend/test.md': 'Test the page.',
      '.claude/commands/backend/test.md': 'Test the server.',
      '.claude/commands/git/commit.md': text('Commit Helper'),
      '.github/prompts/file.prompt.md': text('own-name'),
    });
    assert.deepEqual(namesIn(registry), ['backend:test', 'commit', 'frontend:test', 'own-name']);
  });

  it('says why a skill_file adds no skill', async () => {
    const rules = ['a, skill_file: docs/x.md', 'b, skill_file: ./docs/x.md', 'c, skill_file: docs'];
    const place = scratch({
      'docs/x.md': 'Text.',
      '.context-router.yml': `skills:${rules.map((rule) => `\n- {name: ${rule}}`).join('')}`,
    });
    assert.deepEqual(problemsIn(await place.scan(), place), [
      'warning .context-router.yml:3 “./docs/x.md” is the skill “a” already, so “b” is not added.',
      'error .context-router.yml:4 “docs” is a folder. Name a file in it.',
    ]);
  });

  it('names files that were meant as skills but would not be found', async () => {
    const place = scratch({
      'skills/a/SKILL.md.txt': text('a'),
      'skills/b.md': text('b'),
      'skills/README.md': 'Hi',
    });
    assert.deepEqual(problemsIn(await place.scan(), place), [
      'info skills/b.md Not read. To make it a skill, move it to b/SKILL.md.',
      'warning skills/a/SKILL.md.txt Not read: a skill’s file must be called SKILL.md.',
    ]);
  });

  it('follows links, counts each file once, ends loops and reports dead links', async () => {
    const place = scratch({ 'store/a/SKILL.md': text('a'), '~/elsewhere/b/SKILL.md': text('b') })
      .link('skills', 'store')
      .link('.claude/skills', 'store')
      .link('store/b', '~/elsewhere/b')
      .link('store/dead', 'nowhere')
      .link('store/loop', 'store')
      .link('.cursor/skills', '.cursor/skills');
    const registry = await place.scan();
    assert.deepEqual(
      registry.entries.map(({ path }) => path),
      [place.path('store/a/SKILL.md'), place.path('~/elsewhere/b/SKILL.md')],
    );
    assert.deepEqual(
      problemsIn(registry, place),
      ['skills/dead', '.claude/skills/dead', '.cursor/skills'].map(
        (path) => `warning ${path} This link leads nowhere, or only to itself.`,
      ),
    );
  });

  it('gives a name to the first source, and lists the others as shadowed', async () => {
    const sources = [
      'mine.md',
      'skills/x/SKILL.md',
      '../second/skills/x/SKILL.md',
      '~/.claude/skills/x/SKILL.md',
    ];
    const [plugin, extension] = ['~/kit/skills/x/SKILL.md', '~/extension/x/SKILL.md'];
    const place = scratch({
      ...Object.fromEntries([...sources, plugin, extension].map((path) => [path, skill('x', path)])),
      '.context-router.yml': 'skills: [{name: x, skill_file: mine.md}]',
    });
    const { entries, diagnostics } = await place.scan({
      roots: [place.workspace, place.path('../second')],
      editor: {
        locations: [{ path: place.path(extension), kind: 'skill', scope: 'extension', owner: 'acme.tools' }],
        plugins: [{ root: place.path('~/kit') }],
        mcpFiles: [],
      },
    });
    assert.deepEqual(
      entries.filter(({ shadowedBy }) => !shadowedBy).map(({ description }) => description),
      ['mine.md'],
    );
    assert.deepEqual(
      diagnostics.map(({ path, message }) => [path, message]),
      [...sources.slice(1), plugin, extension].map((path) => [
        place.path(path),
        `“x” is shadowed by ${place.path('mine.md')}.`,
      ]),
    );
    assert.deepEqual(entries.flatMap(addressesOf), ['kit:x', 'x']);
  });

  it('puts a skill before a command of the same source, but not before one of a higher source', async () => {
    const { entries } = await scan({
      '.claude/commands/a.md': 'Do a.',
      '.claude/commands/b.md': 'Do b.',
      '.claude/agents/a.md': text('a'),
      '.claude/skills/a/SKILL.md': text('a'),
      '~/.claude/skills/b/SKILL.md': text('b'),
    });
    assert.deepEqual(
      entries.filter(({ shadowedBy }) => !shadowedBy).map(({ kind, name }) => `${kind} ${name}`),
      ['skill a', 'agent a', 'command b'],
    );
  });

  it('finds personal entries with no folder open, and when the home folder is the workspace', async () => {
    const place = scratch({ '~/.claude/skills/a/SKILL.md': text('a') }).link('../linked-home', '~');
    assert.deepEqual((await place.scan({ roots: [] })).entries.map(sourceOf), ['personal']);
    const folders = { ...place.folders, home: place.path('../linked-home') };
    assert.deepEqual((await place.scan({ roots: [place.home], folders })).entries.map(sourceOf), [
      'personal',
    ]);
  });

  it('loads nothing from an untrusted workspace, and says so', async () => {
    const place = scratch({
      'skills/theirs/SKILL.md': text('theirs'),
      'custom/more/SKILL.md': text('more'),
      '.context-router.yml': 'exclude: [mine]',
      '.mcp.json': { mcpServers: { theirs: {} } },
      '~/.claude/skills/mine/SKILL.md': text('mine'),
    });
    const locations = [{ path: place.path('custom'), kind: 'skill', scope: 'workspace' } as const];
    const registry = await place.scan({ trusted: false, editor: { locations, plugins: [], mcpFiles: [] } });
    assert.deepEqual([namesIn(registry), registry.servers], [['mine'], []]);
    assert.match(registry.notices.join(), /not trusted/);
  });
});
