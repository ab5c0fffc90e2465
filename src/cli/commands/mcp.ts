import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { homedir } from 'node:os';
import { name, version } from '../../../package.json';
import { callSkillTool } from '../../hosts/skillCalls';
import { ADAPTERS, projectFolderOf } from '../../hosts/table';
import { SKILL_TOOLS } from '../../turn/skillTools';
import { SKILL_TOOL_NAMES } from '../../turn/toolNames';
import { projectAround, workspaceRootOf } from '../root';
import { startVectorBuilder } from '../vectorBuilder';
import { type CommonOptions, withWorkspace } from '../workspace';

/** A host that defers tools shows its model only this and the tools' names. */
const INSTRUCTIONS = `The user has skills installed that you may not have been shown: instructions for particular tasks.
When a task may have a skill and you were given none, search with ${SKILL_TOOL_NAMES.find}.
Load one that fits with ${SKILL_TOOL_NAMES.load}, and follow it. ${SKILL_TOOL_NAMES.readFile} reads the files that it refers to.`;

/** Each call scans afresh, from the cache. So it sees every edit, and an idle server holds no index or model. */
export async function mcp(options: CommonOptions): Promise<void> {
  const root = workspaceRootOf(options.cwd, homedir());
  const server = new McpServer({ name, version }, { instructions: INSTRUCTIONS });
  for (const tool of SKILL_TOOLS) {
    const { title, description, input: inputSchema } = tool;
    const annotations = { readOnlyHint: true, openWorldHint: false };
    server.registerTool(tool.name, { title, description, inputSchema, annotations }, (input) => {
      // Hosts share one entry for the server, so only the client can say whose rules hold.
      const client = server.server.getClientVersion()?.name ?? '';
      const adapter =
        ADAPTERS.find(({ clientName }) => clientName.test(client)) ?? ADAPTERS.find(projectFolderOf);
      const project = options.cwd === undefined ? adapter && projectFolderOf(adapter) : undefined;
      const cwd = project === undefined ? root : projectAround(project, homedir());
      const caller = adapter && { host: adapter.name };
      return withWorkspace({ cwd, caller, patience: 'cached-only' }, async (workspace) => {
        const { text, isError, lacksVectors } = await callSkillTool(workspace.router, tool, input, adapter);
        if (lacksVectors) startVectorBuilder(workspace);
        return { content: [{ type: 'text' as const, text }], isError };
      });
    });
  }
  await server.connect(new StdioServerTransport());
}
