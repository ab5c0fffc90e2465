import fc from 'fast-check';
import assert from 'node:assert/strict';
import { parseEntry } from '../../../src/library/entries/parse';
import { scan, scratch, skill } from '../../support/scratch';
import { namesIn, problemsIn } from './outline';
import { weightOf } from '../../../src/routing/loading/claims';

const parse = (source: string) => parseEntry(source, '/skills/notes/SKILL.md', 'skill');
const withFields = (lines: string) => parse(`---\nname: notes\n${lines}\n---\nKeep notes.`);
const places = ({ findings }: ReturnType<typeof parse>) =>
  findings.map(({ severity, line }) => [severity, line]);

describe('an entry file', () => {
  it('keeps every field of front matter that is not valid YAML, and warns at each line', () => {
    const parsed = withFields(
      'description: Main rule: write it down\nargument-hint: [verb] - e.g. "show"\ntriggers: [jot]\nuser-invocable: no',
    );
    assert.equal(parsed.facts?.description, 'Main rule: write it down');
    assert.deepEqual(parsed.facts.triggers, ['jot']);
    assert.equal(parsed.facts.userInvocable, false);
    assert.deepEqual(places(parsed), [
      ['warning', 3],
      ['warning', 4],
    ]);
  });

  for (const [typed, description] of [
    ['>\n  One.\n  Two.', 'One. Two.'],
    ['>-\n  One.\n  Two.', 'One. Two.'],
    ['|\n  One.\n  Two.', 'One.\nTwo.'],
    ['One.\n  Two.', 'One. Two.'],
    ['One.\nTwo more words.', 'One. Two more words.'],
    ['Closes issue #12 and others', 'Closes issue #12 and others'],
    ['Counts the # of rows', 'Counts the # of rows'],
    ['#1 for notes', '#1 for notes'],
    ['"Keeps notes" # for now', 'Keeps notes'],
    ['!important rules', '!important rules'],
    ['&nbsp and other entities', '&nbsp and other entities'],
    ['&d "Keeps notes"', 'Keeps notes'],
    ['[Beta] Keeps notes', '[Beta] Keeps notes'],
    ['"Quoted" at the start', '"Quoted" at the start'],
    ['"Reads C:\\Users\\notes"', 'Reads C:\\Users\\notes'],
    ['Stays within the limit: always', 'Stays within the limit: always'],
    ['`notes` keeper', '`notes` keeper'],
    ['“Keeps notes”', 'Keeps notes'],
    ['\u00A0Keeps\u00A0notes', 'Keeps notes'],
    ['1.10', '1.10'],
  ]) {
    it(`reads the whole description ${JSON.stringify(typed)}`, () => {
      assert.equal(withFields(`description: ${typed}`).facts?.description, description);
    });
  }

  for (const typed of [
    '"**/*.{ts,tsx}, *.css"',
    '**/*.{ts,tsx}, *.css',
    '[**/*.{ts,tsx}, *.css]',
    '\n  - **/*.{ts,tsx}\n  - "*.css"',
    '\n\t- "**/*.{ts,tsx}"\n\t- "*.css"',
  ]) {
    it(`reads the list ${JSON.stringify(typed)}`, () => {
      assert.deepEqual(withFields(`paths: ${typed}`).facts?.paths, ['**/*.{ts,tsx}', '*.css']);
    });
  }

  it('reads front matter under a comment, with a warning, but takes no rule for it', () => {
    const parsed = parse(
      '<!-- Licence\n-->\n---\nname: jot # short\ndescription: Notes.\ndisable-model-invocation: true\n---\nText.',
    );
    assert.deepEqual([parsed.facts?.name, parsed.facts?.manualOnly], ['jot', true]);
    assert.match(parsed.findings.map(({ message }) => message).join(), /^Move this comment/);
    assert.ok(parse('<!-- Licence -->\n---\nJust text.').facts);
  });

  it('splits tools at commas and spaces, but not inside brackets', () => {
    const { facts } = withFields('allowed-tools: Read Grep, Bash(git add, commit:*) mcp__db__query');
    assert.deepEqual(facts?.tools, ['Read', 'Grep', 'Bash(git add, commit:*)', 'mcp__db__query']);
  });

  it('reads disable-model-invocation in each spelling of true and false', () => {
    const read = (word: string) => withFields(`disable-model-invocation: ${word}`).facts?.manualOnly;
    assert.deepEqual(['true', 'True', '"true"', '“true”', 'yes', 'ON', '1'].map(read), Array(7).fill(true));
    assert.deepEqual(['false', 'No', 'off', '0', ''].map(read), Array(5).fill(false));
  });

  it('passes over a field of the wrong form, and keeps the others', () => {
    const parsed = withFields('description: Notes.\ncontext_weight: huge\nwhen_to_use: In meetings.');
    assert.equal(parsed.facts?.description, 'Notes. In meetings.');
    assert.deepEqual(places(parsed), [['warning', 4]]);
  });

  it('takes the last of a repeated field, with a warning', () => {
    const parsed = withFields('description: Old.\ndescription: New.');
    assert.equal(parsed.facts?.description, 'New.');
    assert.deepEqual(places(parsed), [['warning', 4]]);
  });

  it('loads with a warning when it has a long description, no name or no front matter', () => {
    const long = withFields(`description: ${'words '.repeat(200)}end`);
    assert.equal(long.facts?.description.length, 1_203);
    assert.deepEqual(places(long), [['warning', 3]]);

    const nameless = parse('---\ndescription: Notes.\n---\nText.');
    assert.equal(nameless.facts?.name, 'notes');
    assert.deepEqual(places(nameless), [['warning', 1]]);

    const bare = parse('# Notes\n\nKeeps meeting\nnotes.\n\nMore.');
    assert.deepEqual([bare.facts?.name, bare.facts?.description], ['notes', 'Keeps meeting notes.']);
    assert.equal(bare.findings.length, 2);
  });

  const clean = skill('cafe', 'Orders café au lait.', { frontMatter: { triggers: ['coffee'] } });
  const utf16 = Buffer.from(`\uFEFF${clean.replaceAll('\n', '\r\n')}`, 'utf16le');
  for (const [form, saved] of Object.entries({
    'a UTF-8 mark': `\uFEFF${clean}`,
    'UTF-16 LE': utf16,
    'UTF-16 BE': Buffer.from(utf16).swap16(),
    CRLF: clean.replaceAll('\n', '\r\n'),
    CR: clean.replaceAll('\n', '\r'),
    'blank lines first': `\n\n${clean}`,
    'spaces after the dashes': clean.replaceAll('---', '--- \u00A0'),
  })) {
    it(`gives the same entry when saved with ${form}`, async () => {
      const place = scratch({ 'skills/cafe/SKILL.md': clean });
      const expected = await place.scan();
      assert.deepEqual(await place.write({ 'skills/cafe/SKILL.md': saved }).scan(), expected);
    });
  }

  it('never hides the others when it is broken, and names the cause', async () => {
    const place = scratch({
      'skills/a/SKILL.md': '',
      'skills/b/SKILL.md': '---\nname: b\n',
      'skills/c/SKILL.md': Buffer.from([0x50, 0x4b, 0, 0]),
      'skills/d/SKILL.md': skill('d', 'Works.'),
      '.codex/agents/e.toml': 'name = "e"\ndescription = ',
    });
    const registry = await place.scan();
    assert.deepEqual(namesIn(registry), ['d']);
    assert.deepEqual(problemsIn(registry, place), [
      'error skills/a/SKILL.md The file is empty.',
      'error skills/b/SKILL.md:1 The front matter has no closing “---”.',
      'error skills/c/SKILL.md The file is not text. Save it as UTF-8.',
      'error .codex/agents/e.toml:2 Not valid TOML.',
    ]);
  });

  it('is weighed by its measured tokens, unless it declares a weight', async () => {
    const sized = (name: string, words: number, frontMatter = {}) => [
      `skills/${name}/SKILL.md`,
      skill(name, 'Text.', { body: 'word '.repeat(words), frontMatter }),
    ];
    const files = [sized('a', 499), sized('b', 500), sized('c', 2_000), sized('d', 5_000)];
    const { entries } = await scan(
      Object.fromEntries([...files, sized('e', 9, { context_weight: 'Heavy' })]),
    );
    assert.deepEqual(
      entries.map((entry) => `${weightOf(entry)} ${entry.size.tokens}`),
      ['minimal 499', 'light 500', 'medium 2000', 'heavy 5000', 'heavy 9'],
    );
  });

  it('gives an entry or an error for any text, and never throws', () => {
    const keys = fc.constantFrom(
      'name',
      'description',
      'tools',
      'paths',
      'metadata',
      '__proto__',
      '<<',
      '  -',
    );
    const pieces = fc.constantFrom(
      ...'[]{}"\'*&!|>#:,-? \t\n\r',
      '&a ',
      '*a',
      '!!set ',
      '---',
      'word',
      'null',
    );
    const line = fc.tuple(keys, fc.string({ unit: pieces })).map((parts) => parts.join(': '));
    const frontMatter = fc.array(line).map((lines) => `---\n${lines.join('\n')}\n---\nText.`);
    fc.assert(
      fc.property(
        fc.oneof({ arbitrary: frontMatter, weight: 5 }, fc.string({ unit: 'binary' })),
        (source) => {
          const { facts, findings } = parse(source);
          assert.notEqual(
            facts !== undefined,
            findings.some(({ severity }) => severity === 'error'),
          );
        },
      ),
      { seed: 4, numRuns: 600 },
    );
  });
});
