import fc from 'fast-check';
import assert from 'node:assert/strict';
import { lstatSync, readFileSync } from 'node:fs';
import { type ConfigEdit, editConfigFile, editConfigText } from '../../../src/library/config/edit';
import { parseConfig } from '../../../src/library/config/parse';
import { scratch } from '../../support/scratch';
import { problemsIn } from './outline';

const CONFIG = '.context-router.yml';
const trigger = (item: string): ConfigEdit => ({ kind: 'add', skill: 'release', keys: ['triggers'], item });
const ASK: ConfigEdit = { kind: 'set', keys: ['routing', 'mode'], value: 'ask' };

const COMMENTED = `# Our set-up

skills:                      # by hand
    - name: release
      triggers: [deploy, 1.10]
      conflicts: [ 'review', 007, 1e3, ]    # never both


budget:
    total:   200_000         # the window
`;

describe('editing a config', () => {
  for (const [ends, end] of Object.entries({ LF: '\n', CRLF: '\r\n' })) {
    it(`changes only the line in question, in a file with ${ends}`, () => {
      const source = COMMENTED.replaceAll('\n', end);
      assert.equal(editConfigText(source, [trigger('ship it')]), source.replace('1.10', '1.10, ship it'));
    });
  }

  it('adds a section after what is there', () => {
    const quiet: ConfigEdit = { kind: 'set', keys: ['routing', 'show_reasoning'], value: false };
    const added = 'routing:\n    mode: ask\n    show_reasoning: false\n';
    assert.equal(editConfigText(COMMENTED, [ASK, quiet]), COMMENTED + added);
  });

  it('leaves the text alone when there is nothing to change', () => {
    const absent: ConfigEdit = { kind: 'remove', skill: 'other', keys: ['triggers'], item: 'a' };
    assert.equal(editConfigText(COMMENTED, [trigger('DEPLOY'), absent]), COMMENTED);
  });

  for (const source of [
    '# kept',
    '---\n# kept\n',
    'skills: # kept\nrouting:\n',
    'skills: [] # kept\nrouting: {}\n',
    'skills:\n  name: release # kept\n',
    'skills:\n- name: Release\n  triggers: # kept\nrouting:\n  mode: auto\n',
    'routing:\n  mode: auto # kept\n',
  ]) {
    it(`makes room for an edit in ${JSON.stringify(source)}`, () => {
      const edited = editConfigText(source, [trigger('ship'), ASK]);
      const { settings } = parseConfig(edited);
      assert.deepEqual([settings?.skills?.[0]?.triggers, settings?.routing?.mode], [['ship'], 'ask']);
      assert.match(edited, /# kept/);
    });
  }

  it('extends a lone value, and a list that is shared through an alias, without losing items', () => {
    const add: ConfigEdit = { kind: 'add', keys: ['exclude'], item: 'c' };
    assert.deepEqual(parseConfig(editConfigText('exclude: a, b', [add])).settings, {
      exclude: ['a', 'b', 'c'],
    });
    assert.deepEqual(parseConfig(editConfigText('always_on: &x [a]\nexclude: *x', [add])).settings, {
      always_on: ['a'],
      exclude: ['a', 'c'],
    });
  });

  for (const [rules, other] of [
    ['- {name: release, triggers: &t [deploy]}\n- {name: b, triggers: *t}', ['deploy']],
    ['- {name: release, triggers: &t deploy}\n- {name: b, triggers: *t}', ['deploy']],
    ['- {name: release, triggers: [&t deploy]}\n- {name: b, triggers: [*t, go]}', ['deploy', 'go']],
  ] as const) {
    it(`changes one skill alone in ${JSON.stringify(rules)}`, () => {
      const after = (edit: ConfigEdit) =>
        parseConfig(editConfigText(`skills:\n${rules}`, [edit])).settings?.skills?.map(
          ({ triggers }) => triggers,
        );
      assert.deepEqual(after(trigger('ship')), [['deploy', 'ship'], other]);
      assert.deepEqual(after({ kind: 'remove', skill: 'release', keys: ['triggers'], item: 'deploy' }), [
        other,
      ]);
    });
  }

  it('leaves a comment with the last item of a list in brackets', () => {
    const source = 'exclude:\n  [\n    a, # first\n    b, # second\n  ] # all\n';
    const edited = editConfigText(source, [{ kind: 'add', keys: ['exclude'], item: 'c' }]);
    assert.match(edited, /a, # first\n {4}b, # second\n {4}c,?\n {2}\] # all\n$/);
  });

  it('warns of a file in another encoding and leaves it alone, and keeps a byte-order mark', async () => {
    const latin = Buffer.from('# Ours\nexclude: [prüfen]\n', 'latin1');
    const place = scratch({ [CONFIG]: latin, 'marked.yml': '\uFEFF# Prüfen\n' });
    assert.match(problemsIn(await place.scan(), place)[0]!, /^warning .*:2 Some characters cannot be read/);
    await assert.rejects(editConfigFile(place.path(CONFIG), [ASK]), /line 2 .* Save the file as UTF-8/);
    assert.deepEqual(readFileSync(place.path(CONFIG)), latin);
    await editConfigFile(place.path('marked.yml'), [ASK]);
    assert.match(readFileSync(place.path('marked.yml'), 'utf8'), /^\uFEFF# Prüfen\n[^]*mode: ask/);
  });

  it('writes any phrase as that phrase', () => {
    const pieces = fc.constantFrom(...'[]{}"\'*&!|>#:,-~\\\n ', 'null', 'true', '1', 'word');
    const phrases = fc.string({ unit: pieces, minLength: 1 }).filter((phrase) => phrase === phrase.trim());
    fc.assert(
      fc.property(phrases, (phrase) => {
        const { settings } = parseConfig(editConfigText(COMMENTED, [trigger(phrase)]));
        assert.deepEqual(settings?.skills?.[0]?.triggers, ['deploy', '1.10', phrase]);
      }),
      { seed: 4, numRuns: 200 },
    );
  });

  it('never overwrites a broken file', async () => {
    const path = scratch({ [CONFIG]: '# Mine\nrouting: {mode: 1}' }).path(CONFIG);
    await assert.rejects(editConfigFile(path, [ASK]), /was not changed\. Mend line 2 first/);
    assert.equal(readFileSync(path, 'utf8'), '# Mine\nrouting: {mode: 1}');
  });

  it('creates the file, and keeps every one of several edits made at once', async () => {
    const path = scratch().path(CONFIG);
    await Promise.all(['a', 'b', 'c'].map((item) => editConfigFile(path, [trigger(item)])));
    assert.deepEqual(parseConfig(readFileSync(path, 'utf8')).settings?.skills?.[0]?.triggers?.sort(), [
      'a',
      'b',
      'c',
    ]);
  });

  it('writes through a link, which stays a link', async () => {
    const place = scratch({ '~/dotfiles/router.yml': '' }).link(`~/${CONFIG}`, '~/dotfiles/router.yml');
    await editConfigFile(place.path(`~/${CONFIG}`), [ASK]);
    assert.ok(lstatSync(place.path(`~/${CONFIG}`)).isSymbolicLink());
    assert.equal(readFileSync(place.path('~/dotfiles/router.yml'), 'utf8'), 'routing:\n  mode: ask\n');
  });
});
