import assert from 'node:assert/strict';
import { closedKeysOf, refusalOf } from '../../../src/routing/loading/gating/calls';
import { ToolResolver } from '../../../src/routing/loading/gating/resolver';
import { Toolbox } from '../../../src/routing/toolbox';
import { keyOf } from '../../../src/language/toolNames';

function resolve(pattern: string, live: (string | { name: string; server: string })[], servers: string[]) {
  const tools = live.map((tool) => ({
    ...(typeof tool === 'string' ? { name: tool } : tool),
    description: '',
    isMcp: true,
    tokens: 1,
  }));
  const resolver = new ToolResolver(
    new Toolbox(tools),
    servers.map((name) => ({ name })),
  );
  return resolver.resolve(pattern).map(({ name }) => name);
}

describe('a tool whose id the host has cut', () => {
  const long = 'list_every_open_review_comment_of_a_pull_request_by_its_author';

  it('is found by its whole name', () => {
    const cut = `mcp_github_${long}`.slice(0, 64);
    assert.deepEqual(resolve(`github/${long}`, [cut, 'mcp_github_list_every'], ['github']), [cut]);
  });

  it('passes the gate', () => {
    const tool = { name: `github-${long}`.slice(0, 64), server: 'github' };
    const refusal = (open: string) => refusalOf(tool, { servers: ['github'], open: [open], owners: [] }, []);
    assert.equal(refusal(`github/${long}`), undefined);
    assert.match(refusal('github/list_every')!, /refused/);
  });
});

describe('a server that announces another name than its key', () => {
  const announced = 'mcp_io_github_git_list_issues';

  it('is found by its key', () => {
    const live = [announced, 'mcp_postgres_run_query'];
    assert.deepEqual(resolve('gh/list_issues', live, ['gh', 'db']), [announced]);
    assert.deepEqual(resolve('db/run_query', live, ['gh', 'db']), ['mcp_postgres_run_query']);
    assert.deepEqual(resolve('gh/*', [{ name: announced, server: 'gh' }], ['gh', 'db']), [announced]);
  });

  it('is found by the name that it announces', () => {
    for (const server of ['io.github.github/github-mcp-server', 'github-mcp-server'])
      for (const key of ['gh', 'github'])
        assert.deepEqual(resolve(`${server}/list_issues`, [`mcp_${key}_list_issues`], [key]), [
          `mcp_${key}_list_issues`,
        ]);
  });

  it('does not stand in for another server', () => {
    assert.deepEqual(resolve('gitlab/list_issues', [announced], ['github', 'gitlab']), []);
    assert.deepEqual(resolve('gitlab/list_issues', ['mcp_github_list_issues'], ['github']), []);
    assert.deepEqual(resolve('gh/list_issues', [announced, 'mcp_linear_list_issues'], ['gh', 'tickets']), []);
  });
});

describe('the tools that a host hides for a turn', () => {
  const servers = ['github', 'my-db'];
  const tools = [
    ['github', 'list_issues'],
    ['github', 'create_pull_request'],
    ['my-db', 'run_query'],
  ] as const;

  for (const open of [
    'github/list_*',
    'mcp__github',
    'mcp_my-db_run_query',
    'run_query',
    'mcp_io_github_git_create_pull_request',
    '*',
    'Bash(git:*)',
  ])
    it(`are those that the gate would refuse, with ${open} open`, () => {
      const gate = { servers, open: [open], owners: [] };
      const closed = new RegExp(closedKeysOf(gate, [])!);
      assert.deepEqual(
        tools.map(([server, tool]) => closed.test(keyOf(`${server}_${tool}`))),
        tools.map(
          ([server, tool]) => refusalOf({ name: `${server}_${tool}`, server }, gate, []) !== undefined,
        ),
      );
      assert.ok(!closed.test('apply_patch'));
    });
});
