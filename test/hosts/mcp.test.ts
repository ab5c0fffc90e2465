import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import { SKILL_TOOLS } from '../../src/delivery/skillTools';
import { CLI, GATED_FILES, turnsOf } from '../support/hooks';
import { scratch, skill } from '../support/scratch';

describe('the MCP server, with the official client', () => {
  const place = scratch({
    ...GATED_FILES,
    '.github/skills/triage/labels.md': 'urgent, later',
    'notes.txt': 'private',
  });
  const client = new Client({ name: 'test', version: '1.0.0' });
  const call = async (name: string, input: Record<string, unknown>) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { text: (content as { text: string }[])[0]!.text, isError };
  };

  before(() =>
    client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [CLI, 'mcp'],
        cwd: place.workspace,
        env: place.env,
      }),
    ),
  );
  after(() => client.close());

  it('offers the tools that @router has', async () => {
    const { tools } = await client.listTools();
    const outline = ({ name, description }: { name: string; description?: string }) => [name, description];
    assert.deepEqual(tools.map(outline), SKILL_TOOLS.map(outline));
  });

  it('finds, loads and reads, and journals the load', async () => {
    assert.match((await call('router_find_skill', { query: 'sort issues by urgency' })).text, /^- triage/);
    assert.match((await call('router_load_skill', { name: 'triage' })).text, /Label each issue\./);
    const { host, decision } = turnsOf(place).at(-1)!;
    assert.deepEqual([host, decision.action, decision.skills[0]?.name], ['tools', 'load', 'triage']);
    assert.equal(
      (await call('router_read_skill_file', { name: 'triage', path: 'labels.md' })).text,
      'urgent, later',
    );
  });

  it('refuses with the cause', async () => {
    const refusals = [
      [await call('router_load_skill', { name: 'triag' }), /Did you mean “triage”/],
      [await call('router_load_skill', { name: 'triage', level: 9 }), /level/],
      [
        await call('router_read_skill_file', { name: 'triage', path: '../../../notes.txt' }),
        /not a file in the folder/,
      ],
    ] as const;
    for (const [{ text, isError }, cause] of refusals) {
      assert.equal(isError, true);
      assert.match(text, cause);
    }
  });

  it('sees a skill that was added after it started', async () => {
    place.write({ 'skills/bake/SKILL.md': skill('bake', 'Bakes sourdough bread.') });
    assert.match((await call('router_load_skill', { name: 'bake' })).text, /sourdough/);
  });
});
