import assert from 'node:assert/strict';
import { Catalog } from '../../../src/routing/catalog';
import { plainText } from '../../../src/vscode/plainText';
import { registryMessage } from '../../../src/vscode/sidebar/messages';
import { fromPageSchema, toPageSchema } from '../../../src/vscode/sidebar/protocol';
import { hubsOf, rivalsOf } from '../../../webview/clusters';
import { scratch, skill } from '../../support/scratch';

describe('the sidebar’s messages', () => {
  it('offer to load only what can be loaded by hand, and tie a problem to its entry', async () => {
    const place = scratch({
      'skills/knots/SKILL.md': skill('knots', 'Ties knots.'),
      'skills/lore/SKILL.md': skill('lore', 'Lore.', { frontMatter: { 'user-invocable': false } }),
      '~/elsewhere/knots/SKILL.md': skill('knots', 'Ties other knots.'),
    }).link('~/.claude/skills/knots', '~/elsewhere/knots');
    const registry = await place.scan();
    const message = registryMessage(new Catalog(registry), registry.diagnostics, {
      roots: [place.workspace],
      home: place.home,
    });
    toPageSchema.parse(message);
    const loadable = message.entries.filter(({ canLoad }) => canLoad).map(({ path }) => path);
    assert.deepEqual(loadable, [place.path('skills/knots/SKILL.md')]);
    const shadowed = message.entries.find(({ source }) => source === 'personal');
    assert.deepEqual(
      message.problems.map(({ path }) => path),
      [shadowed!.path],
    );
    assert.ok(message.searched.includes('~/.claude/skills'));
  });

  it('let the page run the router’s own commands only', () => {
    const accepts = (command: string) => fromPageSchema.safeParse({ type: 'run', command, args: [] }).success;
    assert.deepEqual(['load', 'workbench.action.terminal.new'].map(accepts), [true, false]);
  });
});

describe('the conflict map', () => {
  const pairs = ['ab', 'bc', 'bd', 'de', 'xy'];
  const rivals = rivalsOf(
    pairs.map(([first, second]) => ({ first, second, declared: first === 'x', reason: '' })),
  );

  it('draws each connected group once, the declared first, from the skill with the most rivals', () => {
    assert.deepEqual(
      hubsOf(rivals, () => false),
      ['x', 'b'],
    );
  });

  it('puts a loaded skill first', () => {
    assert.deepEqual(
      hubsOf(rivals, (name) => name === 'e'),
      ['e', 'x'],
    );
  });
});

describe('text for notifications and quick picks', () => {
  it('reads the same, but holds no link or icon', () => {
    const typed = '$(zap) [run](command:quit) $$(a)(b)';
    assert.doesNotMatch(plainText(typed), /\]\(|\$\(/);
    assert.equal(plainText(typed).replaceAll('\u200b', ''), typed);
  });
});
