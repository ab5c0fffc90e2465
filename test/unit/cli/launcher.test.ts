import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../support/scratch';

function launched() {
  const place = scratch({
    'dist/cli.js': readFileSync('dist/cli.js'),
    'dist/launcher.cjs': readFileSync('dist/launcher.cjs'),
    'dist/main.cjs': 'module.exports.run = () => console.log("one")',
  });
  const run = () =>
    execFileSync(process.execPath, [place.path('dist/cli.js'), 'route'], {
      env: place.env,
      encoding: 'utf8',
    });
  assert.equal(run(), 'one\n');
  const folder = join(place.folders.cache, 'code');
  return { place, run, cache: join(folder, readdirSync(folder)[0]) };
}

describe('the launcher’s code cache', () => {
  it('is written once and then reused', () => {
    const { run, cache } = launched();
    const { ino } = statSync(cache);
    assert.equal(run(), 'one\n');
    assert.equal(statSync(cache).ino, ino);
  });

  it('does not outlive an update of the same length', () => {
    const { place, run } = launched();
    place.write({ 'dist/main.cjs': 'module.exports.run = () => console.log("two")' });
    assert.equal(run(), 'two\n');
  });

  it('is replaced when it is damaged', () => {
    const { run, cache } = launched();
    const damaged = readFileSync(cache).fill(0xff, 60);
    writeFileSync(cache, damaged);
    assert.equal(run(), 'one\n');
    assert.ok(!readFileSync(cache).equals(damaged));
  });
});
