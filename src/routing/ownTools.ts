/** Apart from the tools themselves, so that a tool hook can know them without loading the router. */
export const SKILL_TOOL_NAMES = {
  find: 'router_find_skill',
  load: 'router_load_skill',
  readFile: 'router_read_skill_file',
} as const;

export const EDIT_TOOL_NAME = 'router_edit_file';

/** Also true where a host has put the name of the router's MCP server in front. */
export function isRouterTool(name: string): boolean {
  return [...Object.values(SKILL_TOOL_NAMES), EDIT_TOOL_NAME].some((own) => name.endsWith(own));
}
