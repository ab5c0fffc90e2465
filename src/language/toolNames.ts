// Hosts spell one tool as `mcp_server_tool`, `mcp__server__tool`, `server/tool` or `server-tool`. Its key is
// the same for all of them: `server_tool`.

/** VS Code cuts a server's name to this length inside its tools' names. */
export const SERVER_PREFIX_LENGTH = 13;

/** VS Code and Copilot cut a tool's whole name to this length. */
export const LONGEST_TOOL_NAME = 64;

export function keyOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^a-z0-9*?]+/g, '_')
    .replace(/^mcp_/, '');
}

/** The ways in which a server's name starts the keys of its tools. */
export function prefixesOf(server: string): string[] {
  const whole = server.toLowerCase().replace(/[^a-z0-9*?]+/g, '_');
  return [...new Set([whole, whole.slice(0, SERVER_PREFIX_LENGTH).replace(/_$/, '')])];
}

/** The two parts of a name whose spelling keeps them apart. A server alone means all its tools. */
export function splitToolName(name: string): { server: string; tool: string } | undefined {
  const [, server, tool = '*'] =
    /^mcp__(.+?)(?:__(.+))?$/i.exec(name) ?? /^([^(]+)\/([^/]+)$/.exec(name) ?? [];
  return server === undefined ? undefined : { server: server.replace(/^plugin_[^_]+_/, ''), tool };
}

export function isMcpName(name: string): boolean {
  return /^mcp_/i.test(name) || splitToolName(name) !== undefined;
}

/** The server, of those given, that a tool's name or pattern belongs to. */
export function serverOf(name: string, servers: readonly string[]): string | undefined {
  const parts = splitToolName(name);
  const key = parts ? keyOf(`${parts.server}_`) : keyOf(name);
  const owners = servers.filter((server) =>
    prefixesOf(server).some((prefix) => key.startsWith(`${keyOf(prefix)}_`)),
  );
  return owners.sort((a, b) => b.length - a.length)[0];
}

/** Whether a name starts with a server's announced name, cut short, which no config file would show. */
export function hasCutPrefix(name: string): boolean {
  return /^mcp_(?!_)/i.test(name) && keyOf(name)[SERVER_PREFIX_LENGTH] === '_';
}

/** False only for a name that is spelled as an MCP tool and fits none of the servers. */
export function mayNameTool(name: string, servers: readonly string[]): boolean {
  if (!isMcpName(name) || /^(mcp_+)?\*/.test(name) || serverOf(name, servers) !== undefined) return true;
  return servers.length > 0 && hasCutPrefix(name);
}
