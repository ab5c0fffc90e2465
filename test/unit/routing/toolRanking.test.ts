import assert from 'node:assert/strict';
import { Catalog } from '../../../src/routing/catalog';
import { rankTools } from '../../../src/routing/ranking/tools';
import { Toolbox } from '../../../src/routing/toolbox';
import { readingOf } from '../../support/reading';
import { scan } from '../../support/scratch';

const channel = { properties: { channel: { description: 'The Slack channel' }, broken: null } };
const toolbox = new Toolbox(
  [
    { name: 'mcp_github_list_issues', description: 'List the issues of a repository.' },
    { name: 'mcp_github_create_issue', description: 'Create an issue in a repository.' },
    { name: 'mcp_github_pull_request_read', description: 'Get the details of a pull request.' },
    { name: 'mcp__vault__getSecretValue', description: '' },
    {
      name: 'post',
      description: 'Send a message. Use it to tell people what you know.',
      inputSchema: channel,
    },
  ].map((tool) => ({ ...tool, isMcp: true, tokens: 1 })),
);

let catalog: Catalog;
const rank = (text: string, tools?: Float32Array) =>
  rankTools(catalog, toolbox, readingOf(text), tools && { tools, entries: new Float32Array() });
const relevant = (text: string, similarities?: Float32Array) =>
  rank(text, similarities).flatMap(({ name, relevant }) => (relevant ? [name] : []));

describe('tool ranking', () => {
  before(async () => (catalog = new Catalog(await scan({}))));

  for (const [text, expected] of [
    ['create an issue for this', 'mcp_github_create_issue'],
    ['list the open issues', 'mcp_github_list_issues'],
    ['review this PR', 'mcp_github_pull_request_read'],
    ['fetch the secret from the vault', 'mcp__vault__getSecretValue'],
    ['send it to the Slack channel', 'post'],
  ]) {
    it(`puts ${expected} first for “${text}”`, () => assert.equal(relevant(text)[0], expected));
  }

  for (const text of [
    '',
    'thanks!',
    'tell me a joke',
    'what do you know?',
    'write a function to reverse a list',
  ])
    it(`exposes nothing for “${text}”`, () => assert.deepEqual(relevant(text), []));

  it('finds by meaning a tool that shares no word', () => {
    const similarities = Float32Array.from(toolbox.tools, ({ name }) => (name === 'post' ? 0.5 : 0.05));
    assert.deepEqual(relevant('ping my colleagues', similarities), ['post']);
  });
});
