import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { name, version } from '../../../package.json';
import { projectFolderOf } from '../../delivery/host';
import { SKILL_TOOLS } from '../../delivery/skillTools';
import { answerToolCall } from '../../hosts/answerToolCall';
import { ROOTS } from '../../hosts/rules';
import { ADAPTERS } from '../../hosts/table';
import { askOrStart, clientOf } from '../../resident/client';
import { SKILL_TOOL_NAMES } from '../../routing/ownTools';
import { OWN_WORKSPACES } from '../ownWorkspaces';
import { type CommonOptions, runtimeFolder, type Shell } from '../shell';

/** Hosts give a tool about a minute. */
const PATIENCE_MS = 30_000;

/** A host that defers tools shows its model only this and the tools' names. */
const INSTRUCTIONS = `The user has skills installed that you may not have been shown: instructions for particular tasks.
When a task may have a skill and you were given none, search with ${SKILL_TOOL_NAMES.find}.
Load one that fits with ${SKILL_TOOL_NAMES.load}, and follow it. ${SKILL_TOOL_NAMES.readFile} reads the files that it refers to.`;

/** Each call goes to the resident, so the server itself holds no index or model. */
export async function mcp(shell: Shell, options: CommonOptions): Promise<void> {
  const { folders } = shell;
  const [root] = shell.rootsOf(options);
  const server = new McpServer({ name, version }, { instructions: INSTRUCTIONS });
  for (const tool of SKILL_TOOLS) {
    const { title, description, input: inputSchema } = tool;
    const annotations = { readOnlyHint: true, openWorldHint: false };
    const definition = { title, description, inputSchema, annotations };
    server.registerTool(tool.name, definition, async (input, { _meta }) => {
      // Hosts share one entry for the server, so only the client can say whose rules hold.
      const caller = server.server.getClientVersion()?.name ?? '';
      const adapter =
        ADAPTERS.find(({ clientName }) => clientName.test(caller)) ??
        ADAPTERS.find((each) => projectFolderOf(each, folders));
      const project =
        options.cwd === undefined
          ? adapter && (adapter.projectOfCall?.(_meta) ?? projectFolderOf(adapter, folders))
          : undefined;
      const roots = shell.rootsOf({
        cwd: project === undefined ? root : ROOTS.projectAround(project, folders.home),
      });
      const call = { roots, host: adapter?.name, tool: tool.name, input };
      const client = clientOf(runtimeFolder(), PATIENCE_MS);
      const reply = await askOrStart(client, { kind: 'tool', ...call });
      const { text, isError } =
        reply.kind === 'done'
          ? reply.output
          : await answerToolCall(call, { ...client, workspaces: OWN_WORKSPACES });
      return { content: [{ type: 'text' as const, text }], isError };
    });
  }
  await server.connect(new StdioServerTransport());
}
