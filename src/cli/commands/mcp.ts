import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { homedir } from 'node:os';
import { name, version } from '../../../package.json';
import { ADAPTERS, projectFolderOf } from '../../hosts/table';
import { askOrStart, originOf } from '../../resident/client';
import type { ToolJob } from '../../resident/protocol';
import { SKILL_TOOLS } from '../../delivery/skillTools';
import { SKILL_TOOL_NAMES } from '../../delivery/toolNames';
import { projectAround, workspaceRootOf } from '../../workspace/roots';
import { performTool } from '../../hosts/answerToolCall';
import { type CommonOptions, OWN_ENGINES, runtimeFolder } from '../workspace';

/** Hosts give a tool about a minute. */
const PATIENCE_MS = 30_000;

/** A host that defers tools shows its model only this and the tools' names. */
const INSTRUCTIONS = `The user has skills installed that you may not have been shown: instructions for particular tasks.
When a task may have a skill and you were given none, search with ${SKILL_TOOL_NAMES.find}.
Load one that fits with ${SKILL_TOOL_NAMES.load}, and follow it. ${SKILL_TOOL_NAMES.readFile} reads the files that it refers to.`;

/** Each call goes to the resident, so the server itself holds no index or model. */
export async function mcp(options: CommonOptions): Promise<void> {
  const root = workspaceRootOf(options.cwd, homedir());
  const server = new McpServer({ name, version }, { instructions: INSTRUCTIONS });
  for (const tool of SKILL_TOOLS) {
    const { title, description, input: inputSchema } = tool;
    const annotations = { readOnlyHint: true, openWorldHint: false };
    const definition = { title, description, inputSchema, annotations };
    server.registerTool(tool.name, definition, async (input, { _meta }) => {
      // Hosts share one entry for the server, so only the client can say whose rules hold.
      const client = server.server.getClientVersion()?.name ?? '';
      const adapter =
        ADAPTERS.find(({ clientName }) => clientName.test(client)) ??
        ADAPTERS.find((each) => projectFolderOf(each, process.env));
      const project =
        options.cwd === undefined
          ? adapter && (adapter.projectOfCall?.(_meta) ?? projectFolderOf(adapter, process.env))
          : undefined;
      const cwd = project === undefined ? root : projectAround(project, homedir());
      const job: ToolJob = {
        kind: 'tool',
        root: workspaceRootOf(cwd, homedir()),
        host: adapter?.name,
        tool: tool.name,
        input,
      };
      const origin = originOf(runtimeFolder(), PATIENCE_MS);
      const outcome = await askOrStart(origin, job);
      const { text, isError } =
        outcome.kind === 'done' ? outcome.output : await performTool(job, origin, OWN_ENGINES);
      return { content: [{ type: 'text' as const, text }], isError };
    });
  }
  await server.connect(new StdioServerTransport());
}
