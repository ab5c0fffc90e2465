/** Apart from the tools themselves, so that a tool hook can know them without loading the router. */
export const SKILL_TOOL_NAMES = {
  find: 'router_find_skill',
  load: 'router_load_skill',
  readFile: 'router_read_skill_file',
} as const;
