// Requests as people type them, through the whole engine.
import assert from 'node:assert/strict';
import { loadedIn, routerOver } from '../../support/router';
import { type Files, skill } from '../../support/scratch';

const LIBRARY = {
  'systematic-debugging':
    'Use for any bug, test failure or unexpected behaviour, to find the root cause before proposing a fix.',
  'code-reviewer': 'Reviews code and pull requests for quality, bugs and maintainability.',
  'handling-review-feedback':
    'Use when receiving code review feedback or comments, before implementing the suggestions.',
  'release-notes': 'Writes release notes and changelog entries for users.',
  'api-designer': 'Designs REST APIs: resources, endpoints, versioning and pagination.',
  'react-expert': 'Builds React components with hooks, state management and Suspense.',
  'golang-concurrency': 'Go concurrency patterns: goroutines, channels, worker pools and leaks.',
  'golang-testing': 'Writes Go tests: table-driven tests, subtests, mocks and fuzzing.',
  'golang-lint': 'Configures and runs golangci-lint for Go projects.',
  'golang-how-to': 'An index of the Go skills. Says which one to load for a task.',
  'zorbix-testing': 'Writes and runs tests for the Zorbix engine. Use when testing Zorbix.',
  'zorbix-deploy': 'Deploys Zorbix to a cluster. Use to deploy Zorbix or run the Zorbix install script.',
  'sql-migrations': 'Changes a SQL schema without downtime: migrations that add, rename or drop columns.',
};
const GO = { 'go.mod': 'module example.com/shop\n', 'main.go': 'package main\n' };

async function chat(files: Files = {}) {
  const skills = Object.entries(LIBRARY).map(([name, description]) => [
    `skills/${name}/SKILL.md`,
    skill(name, description),
  ]);
  const router = await routerOver({ ...Object.fromEntries(skills), ...files });
  return { ...router, loads: async (text: string) => loadedIn(await router.route(text)) };
}

describe('what people really type', () => {
  for (const [text, expected] of [
    ['the save button does nothing when I click it', ['systematic-debugging']],
    ['login is broken', ['systematic-debugging']],
    [
      "TypeError: Cannot read properties of undefined (reading 'map')\n    at List (List.jsx:12:18)\n    at renderWithHooks (react-dom.js:1)",
      ['systematic-debugging'],
    ],
    ['保存ボタンを押しても何も起きません', ['systematic-debugging']],
    ['после обновления приложение падает при запуске', ['systematic-debugging']],
    ['address the review comments', ['handling-review-feedback']],
    ['write a migration that drops the nickname column', ['sql-migrations']],
    ['move the API key out of the source', []],
    ['react to change in the config', []],
    ['run the script', []],
  ])
    it(`loads ${expected[0] ?? 'nothing'} for “${text.split('\n')[0]}”`, async () =>
      assert.deepEqual(await (await chat()).loads(text), expected));

  it('stays with the project’s stack, and loads no other vendor’s skill on a stray word', async () => {
    const { loads, route } = await chat(GO);
    await loads('my go worker pool leaks goroutines');
    assert.deepEqual(await loads('can you add a test for that'), ['golang-testing']);
    for (const text of ['deploy it', 'push it and open a PR'])
      assert.doesNotMatch(String(await loads(text)), /zorbix/, text);
    const { stack, subject } = (await route('thanks')).signals;
    assert.deepEqual([stack, subject], [['golang'], ['golang']]);
    assert.deepEqual(await loads('deploy Zorbix to the cluster'), ['zorbix-deploy']);
  });

  it('keeps a task through thanks, and ends it at a new one', async () => {
    const { loads, route } = await chat();
    assert.deepEqual(await loads('write the release notes for 2.1'), ['release-notes']);
    assert.deepEqual([await loads('thanks'), await loads('shorter please')], [[], ['release-notes']]);
    assert.deepEqual(await loads('git status'), []);
    assert.equal((await route('add retry logic')).signals.followUp, false);
  });

  it('rules nothing out by a word that only looks like a negation', async () => {
    const { route } = await chat();
    for (const text of ['Skip link fails on the home page', 'migrate without downtime'])
      assert.deepEqual((await route(text)).signals.negated, [], text);
  });

  it('loads a family’s index beside its member', async () => {
    const { command, status } = await chat();
    for (const name of ['golang-how-to', 'golang-lint']) await command(`/load ${name}`);
    assert.equal(status().loaded.length, 2);
  });

  it('takes a skill’s own trigger tests as examples and counter-examples', async () => {
    const [wanted, unwanted] = ['what goes in the friday mail', 'write the release notes for the board'];
    const tests = [
      { query: wanted, should_trigger: true },
      { query: unwanted, should_trigger: false },
    ];
    const { route } = await chat({ 'skills/release-notes/evals/triggers.json': tests });
    assert.deepEqual(loadedIn(await route(wanted)), ['release-notes']);
    assert.ok(!loadedIn(await route(unwanted, { conversation: 'two' })).includes('release-notes'));
  });

  it('says that a word limit for a high level is ignored', async () => {
    const { status } = await chat({
      '.context-router.yml': 'dispatch: { complexity_thresholds: { high: { max_words: 5 } } }',
    });
    assert.match(status().catalog.registry.diagnostics[0].message, /max_words/);
  });
});
