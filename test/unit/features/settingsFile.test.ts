import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import assert from 'node:assert/strict';
import { parse as parseToml } from 'smol-toml';
import { SettingsFile } from '../../../src/features/setup/editing/settingsFile';

function withValues(path: string, text: string, values: Record<string, unknown>) {
  const file = new SettingsFile(path, text);
  const added = file.addValues(values);
  const takeOutOf = (later: string) => {
    const again = new SettingsFile(path, later, text);
    again.removeValues(added);
    return again.text;
  };
  return { text: file.text, kept: file.kept, takeOutOf };
}

describe('edits of JSON with comments', () => {
  const values = { list: ['ours', 'too'], map: { key: 1, events: ['x'] } };
  const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', ' // note\n', '/* note */');
  const tokens = fc.constantFrom(
    '{ }',
    '{ "list" : [ ] }',
    '{ "list" : [ "too" , 1 , ] , }',
    '{ "a" : 1 , "map" : { "events" : [ 2 ] } }',
    '{ "map" : { } }',
  );
  const files = fc.tuple(tokens, fc.array(gap, { minLength: 20, maxLength: 20 })).map(([text, gaps]) =>
    text
      .split(' ')
      .map((token, at) => token + gaps[at])
      .join(''),
  );

  it('come out again to the byte, or to the value once a host has rewritten the file', () => {
    fc.assert(
      fc.property(files, (original) => {
        const { text, takeOutOf } = withValues('a.json', original, values);
        assert.ok(parse(text).list.includes('ours'));
        assert.equal(withValues('a.json', text, values).text, text);
        assert.equal(takeOutOf(text), original);
        const reversed = (_key: string, value: unknown) =>
          value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
        assert.deepEqual(JSON.parse(takeOutOf(JSON.stringify(parse(text), reversed))), parse(original));
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});

describe('edits of TOML', () => {
  const values = { skills: { listed: false }, servers: { ours: { command: 'a "b"\\c', args: ['x'] } } };
  const pieces = [
    '[skills]\nother = 1',
    '[[skills.config]]\nname = "a"',
    '[servers.db] # note\nargs = [\n  "[skills]",\n]',
    '# last',
  ];
  const files = fc
    .tuple(fc.shuffledSubarray(pieces), fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\n', '\n\n'))
    .map(([chosen, eol, end]) => (chosen.join('\n') + end).replaceAll('\n', eol));

  it('come out again to the byte, and leave what the host has added since', () => {
    fc.assert(
      fc.property(files, (original) => {
        const { text, takeOutOf } = withValues('a.toml', original, values);
        assert.deepEqual({ ...Reflect.get(parseToml(text).servers!, 'ours') }, values.servers.ours);
        assert.equal(withValues('a.toml', text, values).text, text);
        assert.equal(takeOutOf(text), original);
        const later = '\n[hooks.state]\ntrusted = true\n';
        assert.deepEqual(parseToml(takeOutOf(text + later)), parseToml(original + later));
      }),
      { seed: 7, numRuns: 200 },
    );
  });

  it('keep a value that is there, and one that the user has changed', () => {
    assert.deepEqual(withValues('a.toml', '[skills]\nlisted = true', values).kept, ['skills.listed']);
    const { text, takeOutOf } = withValues('a.toml', '', values);
    assert.equal(takeOutOf(text.replace('false', 'true')), '[skills]\nlisted = true\n');
  });

  it('name the cause where they cannot be made', () => {
    assert.throws(
      () => withValues('a.toml', 'skills = { other = 1 }', values),
      /“skills” as a table with a header/,
    );
    assert.throws(
      () => withValues('a.toml', 'a = 1\nkey = hunter2', values),
      /^[^h]*Line 2 is not valid TOML\.$/,
    );
  });
});
