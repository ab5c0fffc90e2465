import type { Config } from './schema';

/** Published skills seldom assign tools, so gating is strict by default only once the config assigns one. */
export function gatingModeOf({ tools, mcp_tools: assigned, skills }: Config): 'strict' | 'ranked' {
  const assignments = [...Object.values(assigned), ...skills.map((rule) => rule.mcp_tools ?? [])];
  return tools.gating ?? (assignments.some((patterns) => patterns.length > 0) ? 'strict' : 'ranked');
}
