import { uniq } from 'es-toolkit';
import { listed, oneLine } from '../../../base/wording';
import {
  hasCutPrefix,
  keyOf,
  SERVER_PREFIX_LENGTH,
  serverOf,
  splitToolName,
} from '../../../language/toolNames';
import { addressesOf } from '../../../library/names';
import type { Entry } from '../../../library/types';
import type { Catalog } from '../../catalog';
import type { Decision } from '../../decision';
import { SKILL_TOOL_NAMES } from '../../ownTools';
import { Toolbox } from '../../toolbox';
import { conflictBetween } from '../conflicts/between';
import { assignmentsOf } from './gate';
import { ToolResolver } from './resolver';
import type { CallGate } from './schema';

const MOST_NAMED_OWNERS = 3;

/** The gate follows the decision, not the text that the conversation still holds. Otherwise it could only widen. */
export function callGateOf(catalog: Catalog, decision: Decision, host: string): CallGate | undefined {
  if (catalog.config.tools.gating !== 'strict') return undefined;
  const loaded = decision.skills.map(({ name }) => catalog.requireSkill(name));
  const { agent, tools: routeTools = [] } = decision.dispatch;
  const openers = { agent: catalog.agent(agent ?? ''), routeTools };
  // The load tool does not know its conversation, so it refuses a skill only for a conflict with these.
  const fixed = decision.skills
    .filter(({ cause }) => cause === 'pinned' || cause === 'always-on')
    .map(({ name }) => catalog.requireSkill(name));
  const mayLoad = (entry: Entry): boolean =>
    !entry.manualOnly && !fixed.some((other) => conflictBetween(catalog, other, entry));
  return {
    servers: uniq(catalog.registry.servers.map(({ name }) => name)),
    open: uniq(assignmentsOf(catalog, loaded, openers).flatMap(({ patterns }) => patterns)),
    owners: catalog.skills
      .filter((entry) => entry.tools.some(mayBeMcp) && mayLoad(entry))
      .map((entry) => ({
        addresses: uniq([...addressesOf(entry), (entry.hostNames[host] ?? entry.name).toLowerCase()]),
        tools: entry.tools.filter(mayBeMcp),
      })),
  };
}

/** Many skills list only a host's own tools, such as `Read` and `Bash(git:*)`, which would bloat the ledger. */
function mayBeMcp(pattern: string): boolean {
  return !/^[a-z]+$|\(/i.test(pattern);
}

/** Why an MCP tool may not run, if it may not. */
export function refusalOf(
  tool: { name: string; server: string },
  { servers, open, owners }: CallGate,
  fetched: readonly string[],
): string | undefined {
  const resolver = new ToolResolver(
    new Toolbox([{ ...tool, description: '', isMcp: true, tokens: 0 }]),
    servers.map((name) => ({ name })),
  );
  const covers = (patterns: readonly string[]): boolean =>
    patterns.some((pattern) => resolver.resolve(pattern).length > 0);
  if (covers(open)) return undefined;
  const owning = owners.filter(({ tools }) => covers(tools)).map(({ addresses }) => addresses);
  if (owning.flat().some((address) => fetched.includes(address))) return undefined;

  const names = owning.slice(0, MOST_NAMED_OWNERS).flatMap((addresses) => addresses.slice(0, 1));
  const remedy =
    names.length > 0
      ? `If the task calls for the skill ${listed(names, 'or')}, load it with ${SKILL_TOOL_NAMES.load} and try again.`
      : 'The user can assign it under mcp_tools or tools.always in .context-router.yml.';
  return oneLine(
    `Context Router refused ${tool.name}: tool gating is strict, and no loaded skill is assigned this tool. ${remedy}`,
  );
}

/**
 * A regular expression for the keys of tools that `refusalOf` would refuse, for a host that does not say which tools it
 * has. Where a pattern's server is in doubt, a tool of that name stays in view on every server.
 */
export function closedKeysOf(
  { servers, open, owners }: CallGate,
  fetched: readonly string[],
): string | undefined {
  if (servers.length === 0) return undefined;
  const opened = owners.filter(({ addresses }) => addresses.some((address) => fetched.includes(address)));
  const globOf = (pattern: string): string => {
    const [parts, server] = [splitToolName(pattern), serverOf(pattern, servers)];
    if (server !== undefined) return keyOf(parts ? `${server}_${parts.tool}` : pattern);
    const bare = hasCutPrefix(pattern) ? keyOf(pattern).slice(SERVER_PREFIX_LENGTH + 1) : pattern;
    return `*${keyOf(parts?.tool ?? bare)}`;
  };
  const spared = [...open, ...opened.flatMap(({ tools }) => tools), ...Object.values(SKILL_TOOL_NAMES)]
    .map(globOf)
    .map((glob) => glob.replace(/\*+/g, '.*').replaceAll('?', '.'));
  return `^(?!(?:${spared.join('|')})$)(?:${servers.map(keyOf).join('|')})_`;
}
