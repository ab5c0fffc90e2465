import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { triggered } from '../../support/router';
import { scratch, skill } from '../../support/scratch';

const lines = (...prompts: object[]) => prompts.map((prompt) => JSON.stringify(prompt)).join('\r\n');

describe('context-router eval', () => {
  const place = scratch({
    ...triggered('origami'),
    'skills/loom/SKILL.md': skill('weaving', 'Weaves wool blankets.'),
    'prompts.jsonl': `\uFEFF${lines(
      { query: 'some origami', expect: ['origami'] },
      { query: 'weave a wool blanket', expect: ['loom'] },
      { query: 'hello', expect: [] },
      { query: 'paper \u001b[31mcranes', expect: ['origamy'] },
    )}`,
    'tools.json': [{ name: 'fire_kiln', description: 'Fire the kiln.' }],
    'tools.jsonl': lines({ query: 'fire the kiln', expect: ['fire_kiln'] }),
    'reject.jsonl': lines({ query: 'some origami', reject: ['origamy'] }),
    'hello.jsonl': lines({ query: 'hello', expect: [] }),
    'other/.context-router.yml': 'skills: [',
    'broken.jsonl': '{"query":"a","expect":[]}\n{"query":',
  });
  const run = (...args: string[]) =>
    spawnSync(process.execPath, [resolve('dist/cli.js'), 'eval', ...args], {
      cwd: place.workspace,
      env: place.env,
      encoding: 'utf8',
    });

  it('plays conversations in their projects, and counts what is allowed as no noise', () => {
    const turn = { session: 1, project: 'studio' };
    place.write({
      'talk/projects.json': { studio: { 'go.mod': 'module studio' } },
      'talk/turns.jsonl': lines(
        { ...turn, query: 'some origami', expect: [], allow: ['origami'] },
        { ...turn, query: 'yes, do it', expect: ['origami'] },
        { ...turn, session: 2, query: 'yes, do it', expect: ['origami'] },
      ),
    });
    const { stdout, stderr } = run('talk/turns.jsonl');
    assert.match(stdout, /Served: 50%[^]*Noise: 0%/);
    assert.equal(stderr, '');
  });

  it('lists what failed, and warns of a label that names no skill', () => {
    const { stdout, stderr, status } = run('prompts.jsonl', '--min', '75');
    assert.match(
      stdout,
      /^Failed: “paper \[31mcranes”: expected origamy, got nothing\n[^]*75% of 4 prompts passed/,
    );
    assert.match(stderr, /“origamy” is not among the skills. Did you mean “origami”/);
    assert.equal(status, 0);
  });

  it('exits 1 under the pass mark, and 2 for a mark that is no percentage', () => {
    assert.deepEqual(
      ['76%', 'most'].map((mark) => run('prompts.jsonl', '--min', mark).status),
      [1, 2],
    );
  });

  it('gives no pass with a rejected name that stands for nothing, or a broken config', () => {
    for (const args of [['reject.jsonl'], ['hello.jsonl', '--cwd', 'other']]) {
      const { stderr, status } = run(...args, '--min', '100');
      assert.match(stderr, /That does not pass/);
      assert.equal(status, 1);
    }
  });

  it('scores tools where the labels name them', () => {
    const { passed, scores } = JSON.parse(run('tools.jsonl', '--tools', 'tools.json', '--json').stdout);
    assert.deepEqual([passed, scores.hitAt1], [100, 100]);
  });

  it('names the line that it cannot read', () => {
    const { stderr, status } = run('broken.jsonl');
    assert.match(stderr, /broken.jsonl .* Line 2 /);
    assert.equal(status, 1);
  });
});
