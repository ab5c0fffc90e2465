import assert from 'node:assert/strict';
import { ToolResolver } from '../../../src/routing/loading/gating/resolver';
import { Toolbox } from '../../../src/routing/toolbox';
import { mcpTool, routerOver, triggered } from '../../support/router';
import { skill } from '../../support/scratch';

const READ_PR = 'mcp_github_pull_request_read';
const FORECAST = 'mcp_sky_get_forecast';
const tools = [
  mcpTool(READ_PR, 'Read a pull request.'),
  mcpTool('mcp_github_list_issues', 'List the issues of a repository.'),
  mcpTool(FORECAST, 'Get the weather forecast for a city.'),
  { name: 'screenshot_page', description: 'Take a screenshot of a page.', isMcp: false },
];
const over = (config: string, files = {}) =>
  routerOver({ ...triggered('origami'), '.context-router.yml': config, ...files }, { tools });

describe('the spellings of a tool', () => {
  const resolve = (pattern, live, servers = []) => {
    const toolbox = new Toolbox(
      live.map((tool) => ({ ...(typeof tool === 'string' ? mcpTool(tool) : tool), tokens: 1 })),
    );
    return new ToolResolver(
      toolbox,
      servers.map((name) => ({ name })),
    )
      .resolve(pattern)
      .map(({ name }) => name);
  };
  const spellings = [READ_PR, 'mcp__github__pull_request_read', 'github/pull_request_read'];
  const announced = 'mcp_io_github_git_pull_request_read';

  it('all find the same live tool', () => {
    for (const pattern of [...spellings, 'GitHub/pull_*', 'mcp__github', 'pull_request_read']) {
      for (const live of spellings)
        assert.deepEqual(resolve(pattern, [live, FORECAST]), [live], `${pattern} for ${live}`);
      const bare = { ...mcpTool('pull_request_read'), server: 'github' };
      assert.deepEqual(resolve(pattern, [bare, FORECAST]), [bare.name], pattern);
    }
  });

  it('bridge a server’s key and the name that it announces', () => {
    assert.deepEqual(resolve('github/pull_request_read', [announced]), [announced]);
    assert.deepEqual(resolve('gh/pull_request_read', [announced, FORECAST], ['gh', 'sky']), [announced]);
    assert.deepEqual(resolve(announced, ['mcp_gh_pull_request_read'], ['gh']), ['mcp_gh_pull_request_read']);
  });

  it('never guess between servers', () => {
    assert.deepEqual(resolve('gh/*', [announced], ['gh', 'sky']), []);
    assert.deepEqual(resolve('gitlab/pull_request_read', [READ_PR], ['github', 'gitlab']), []);
    assert.deepEqual(
      resolve(announced, ['mcp_a_pull_request_read', 'mcp_b_pull_request_read'], ['a', 'b']),
      [],
    );
    assert.deepEqual(resolve('Read', [READ_PR]), []);
  });
});

describe('tool gating', () => {
  it('is strict once the config assigns a tool, and names a relevant one that it withheld', async () => {
    const { route } = await over('mcp_tools: { origami: [github/pull_request_read, screenshot_page] }');
    const decision = await route('origami, and get the weather forecast');
    assert.deepEqual(decision.tools, [READ_PR, 'screenshot_page']);
    assert.deepEqual(
      [decision.gating.mode, decision.gating.withheld, decision.gating.total],
      ['strict', [FORECAST], 4],
    );
    assert.deepEqual((await route('get the weather forecast for Paris')).tools, []);
  });

  it('always offers tools.always and what the user attached', async () => {
    const { route } = await over('tools: { gating: strict, always: [sky/*] }');
    assert.deepEqual((await route('hello', { attachedTools: [READ_PR] })).tools, [READ_PR, FORECAST]);
  });

  it('is ranked otherwise, with the MCP tools that match or that a skill names', async () => {
    const body = 'Call `list_issues` first.';
    const { route } = await over('', {
      'skills/triage/SKILL.md': skill('triage', 'Sort the inbox.', {
        body,
        frontMatter: { triggers: ['triage'] },
      }),
    });
    assert.deepEqual((await route('get the weather forecast for Paris')).tools, [FORECAST]);
    assert.deepEqual((await route('run the triage for me')).tools, ['mcp_github_list_issues']);
    assert.deepEqual((await route('take a screenshot of the page', { conversation: 'other' })).tools, []);
  });

  it('stays ranked after a one-click assignment', async () => {
    const decision = await (
      await over('tools: { granted: { origami: [sky/get_forecast] } }')
    ).route('origami');
    assert.deepEqual([decision.gating.mode, decision.tools], ['ranked', [FORECAST]]);
  });

  it('sends the most relevant of 300 matched tools, within the limit, and says so', async () => {
    const many = [
      ...Array.from({ length: 299 }, (_, at) => mcpTool(`mcp_big_action${at}`)),
      mcpTool('mcp_big_zebra', 'Fold a zebra.'),
    ];
    const decision = await (
      await over('mcp_tools: { origami: [big/*] }')
    ).route('an origami zebra', { tools: many });
    assert.equal(decision.tools.length, 118);
    assert.ok(decision.tools.includes('mcp_big_zebra'));
    assert.match(decision.notices[0], /182 less relevant tools left out, to keep within the limit of 128/);
  });

  it('names a server that is needed and offers no tool', async () => {
    const { route } = await over('mcp_tools: { origami: [figma/*, sky/*] }', {
      '.mcp.json': { mcpServers: { figma: {}, sky: {} } },
    });
    assert.deepEqual((await route('origami')).gating.stoppedServers, ['figma']);
  });

  it('holds a dispatched agent to its own tools', async () => {
    const agent = skill('clerk', 'Keeps the books.', { frontMatter: { tools: ['github/list_*'] } });
    const { route } = await over('tools: { always: [sky/*] }', { '.github/agents/clerk.agent.md': agent });
    assert.deepEqual((await route('go', { choice: { agent: 'clerk' } })).tools, ['mcp_github_list_issues']);
  });

  it('offers to assign no tool that the agent may not use anyway', async () => {
    const clerk = {
      '.claude/agents/clerk.md': skill('clerk', 'Keeps the books.', { frontMatter: { tools: 'Read' } }),
    };
    const { begin } = await over('tools: { gating: strict }', clerk);
    const withheldFor = async (agent: string | null) => {
      const turn = await begin('get the weather forecast', { choice: { agent } });
      turn.withhold(READ_PR);
      return turn.decision.gating.withheld;
    };
    assert.deepEqual([await withheldFor(null), await withheldFor('clerk')], [[READ_PR, FORECAST], []]);
  });
});
