import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { resolve } from 'node:path';
import { decisionSchema } from '../../../src/routing/decision';
import { loadedIn, triggered } from '../../support/router';
import { scratch } from '../../support/scratch';

const CLI = resolve('dist/cli.js');

describe('the command line', () => {
  const place = scratch({
    ...triggered('origami', { mcp_tools: ['paper/fold'] }),
    ...triggered('weaving', { unload_after: 'session', description: 'Handles \u009b31m weaving.' }),
    'src/deep/file.ts': '',
    'tools.json': [
      { name: 'fold', description: 'Fold a sheet.', server: 'paper' },
      { name: 'fire', description: null, server: 'kiln' },
    ],
    'broken.json': '[\n{"name": 1}]',
  });
  const run = (args: string[], { input = '' as string | Buffer, cwd = place.workspace } = {}) =>
    spawnSync(process.execPath, [CLI, ...args], { cwd, env: place.env, input, encoding: 'utf8' });
  const json = (...args: string[]) => JSON.parse(run([...args, '--json']).stdout);

  it('prints a decision, with the tools of a file', () => {
    const decision = decisionSchema.parse(
      json('route', 'some origami', '--tools', 'tools.json', '--file', 'src\\deep\\file.ts'),
    );
    assert.deepEqual(
      [decision.action, loadedIn(decision), decision.tools, decision.budget.available],
      ['load', ['origami'], ['fold'], 169_000],
    );
  });

  it('carries state only within a session', () => {
    json('route', 'weaving', '--session', '../a b');
    assert.deepEqual(loadedIn(json('route', 'hello', '--session', '../a b')), ['weaving']);
    assert.deepEqual(loadedIn(json('route', 'hello')), []);
  });

  it('answers a batch line by line, independently, with a bad line in its place', () => {
    const { stdout, stderr, status } = run(['route', '--batch'], {
      input: '\uFEFF{"query":"weaving"}\r\n\nnonsense\n{"query":"yes, do it"}',
    });
    assert.deepEqual(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).action),
      ['load', undefined, 'none'],
    );
    assert.deepEqual([status, stderr], [1, 'Line 3 is not of the form {"query": "…"}.\n']);
  });

  it('reads a batch in UTF-16', () => {
    const input = Buffer.from('\uFEFF{"query":"weaving"}\r\n', 'utf16le');
    assert.deepEqual(loadedIn(JSON.parse(run(['route', '--batch'], { input }).stdout)), ['weaving']);
  });

  it('fails when its output cannot be written', function () {
    if (process.platform !== 'linux') this.skip();
    const full = openSync('/dev/full', 'w');
    const { status, stderr } = spawnSync(process.execPath, [CLI, 'list', '--json'], {
      cwd: place.workspace,
      env: place.env,
      stdio: ['ignore', full, 'pipe'],
    });
    closeSync(full);
    assert.equal(status, 1);
    assert.match(String(stderr), /no space left/);
  });

  it('lists the entries, also from a folder inside the project, with no control character', () => {
    const { stdout } = run(['list', '--json'], { cwd: place.path('src/deep') });
    const [first] = JSON.parse(stdout);
    assert.deepEqual(first, {
      name: 'origami',
      kind: 'skill',
      description: 'Handles origami.',
      source: 'workspace',
      path: place.path('skills/origami/SKILL.md'),
      tokens: first.tokens,
    });
    assert.ok(!(stdout + run(['list']).stdout).includes('\u009b'));
  });

  it('exits 0 on no match, 1 on refused input and 2 on wrong usage', () => {
    const cases = [
      [['route', ''], 0, /^$/],
      [['route', 'x', '--tools', 'broken.json'], 1, /broken.json.*Line 2/],
      [['list', '--cwd', 'nowhere'], 1, /nowhere is not a folder/],
      [['route', 'x', '--tools', 'gone.json'], 1, /gone.json.* It does not exist/],
      [['list', '--cwd', ''], 1, /--cwd is empty/],
      [['route'], 2, /give a request/],
      [['route', 'x', '--non\u001b[2Jsense'], 2, /unknown option '--non \[2Jsense'/],
      [[], 2, /Usage/],
    ] as const;
    for (const [args, code, message] of cases) {
      const { status, stderr } = run([...args]);
      assert.equal(status, code, args.join(' '));
      assert.match(stderr, message);
    }
  });
});
