import assert from 'node:assert/strict';
import { library } from './selecting';

const SKILLS = {
  'csharp-testing': 'Writes unit tests with xUnit and raises coverage.',
  'golang-profiling': 'Profiles memory and CPU use, and finds leaks.',
  'typescript-linting': 'Sets up lint rules and fixes lint errors.',
  release: 'Deploys a new version to production.',
};
const TESTS = 'write unit tests to raise coverage';

describe('a skill that is named for a language', () => {
  it('is only offered beside a file in another language', async () => {
    const { select } = await library(SKILLS);
    const { action, offer } = select(TESTS, ['src/app.py']);
    assert.deepEqual([action, offer], ['none', 'csharp-testing']);
  });

  it('loads where nothing speaks against its language', async () => {
    const { loads } = await library(SKILLS);
    for (const files of [[], ['README.md'], ['App.cs'], ['app.py', 'App.cs']])
      assert.deepEqual(loads(TESTS, files), ['csharp-testing'], files.join());
    assert.deepEqual(loads('fix the lint errors', ['Button.tsx']), ['typescript-linting']);
  });

  it('loads where the request, the project or a trigger calls for it', async () => {
    const { loads } = await library(SKILLS);
    assert.deepEqual(loads(`${TESTS} in C#`, ['app.py']), ['csharp-testing']);
    assert.deepEqual(loads('profile the memory leaks of my Go service', ['app.py']), ['golang-profiling']);
    const mixed = await library(SKILLS, {}, { 'tsconfig.json': '{}' });
    assert.deepEqual(mixed.loads('fix the lint errors', ['app.py']), ['typescript-linting']);
    const told = await library(SKILLS, { skills: [{ name: 'csharp-testing', triggers: ['coverage'] }] });
    assert.deepEqual(told.loads(TESTS, ['app.py']), ['csharp-testing']);
  });
});
