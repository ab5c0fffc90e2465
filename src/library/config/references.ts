import { isGlob, nameMatcher } from '../../base/globs';
import { LIMITS } from '../../base/limits';
import { didYouMean, quoted } from '../../base/wording';
import { mayNameTool } from '../../language/toolNames';
import type { KeyPath } from '../documents';
import { addressesOf, pluginName } from '../names';
import type { ScanLog } from '../scanLog';
import type { Entry, McpServer } from '../types';
import type { ConfigLayer } from './layers';

export interface Installed {
  entries: readonly Entry[];
  excluded: readonly Entry[];
  pluginNames: readonly string[];
  servers: readonly McpServer[];
}

type Target = 'skill' | 'agent' | 'entry' | 'plugin' | 'entry or plugin' | 'tool';
type Reference = [target: Target, name: string, keys: KeyPath];

/** Warns of each name in a config file that stands for nothing. */
export function checkReferences(layers: readonly ConfigLayer[], installed: Installed, log: ScanLog): void {
  if (layers.length === 0) return;
  // A rule for an excluded entry is idle, but no mistake.
  const all = [...installed.entries, ...installed.excluded];
  const agents = all.filter(({ kind }) => kind === 'agent').flatMap(addressesOf);
  const skills = all.filter(({ kind }) => kind !== 'agent').flatMap(addressesOf);
  const plugins = installed.pluginNames.map((name) => name.toLowerCase());
  const known = {
    skill: skills,
    agent: agents,
    entry: [...skills, ...agents],
    plugin: plugins,
    'entry or plugin': [...skills, ...agents, ...plugins],
  };
  const serverNames = installed.servers.map(({ name }) => name);
  const isServer = (name: string): boolean =>
    serverNames.some((server) => server.toLowerCase() === name.toLowerCase());
  const isKnown = ([target, name, keys]: Reference): boolean => {
    if (target === 'tool') return !isServer(name) && mayNameTool(name, serverNames);
    const wanted = pluginName(name);
    const names = known[target];
    return isGlob(name) && takesGlob(keys) ? names.some(nameMatcher(wanted)) : names.includes(wanted);
  };
  const problemWith = ([target, name, keys]: Reference): string => {
    if (target === 'tool')
      return isServer(name)
        ? `${quoted(name)} is a server. For all its tools, write ${quoted(`${name}/*`)}.`
        : `No configured MCP server offers ${quoted(name)}.`;
    if (!isGlob(name)) return `No ${target} is called ${quoted(name)}.${didYouMean(name, known[target], 1)}`;
    return takesGlob(keys)
      ? `No ${target} matches ${quoted(name)}.`
      : `A glob does not work here. Name each ${target} that ${quoted(name)} stands for.`;
  };
  for (const layer of layers) {
    // The personal config serves every workspace, so what it names may well be in another.
    const severity = layer.scope === 'personal' ? 'info' : 'warning';
    const unknown = referencesIn(layer).filter((reference) => !isKnown(reference));
    for (const reference of unknown.slice(0, LIMITS.findings)) {
      const [, , keys] = reference;
      log.report(layer.path, { severity, message: problemWith(reference), line: layer.lineOf(keys) });
    }
  }
}

/** Conflicts and routes name their skills and agents in full. */
function takesGlob(keys: KeyPath): boolean {
  return !keys.includes('conflicts') && (keys[0] !== 'dispatch' || keys.at(-2) === 'plugins');
}

function referencesIn({ settings }: ConfigLayer): Reference[] {
  const each = (target: Target, names: readonly string[] | undefined, ...keys: KeyPath): Reference[] =>
    (names ?? []).map((name, at) => [target, name, [...keys, at]]);
  const assignments = (table: Record<string, string[]> | undefined, ...keys: KeyPath): Reference[] =>
    Object.entries(table ?? {}).flatMap(([name, tools]) => [
      ...each('entry', [name], ...keys, name),
      ...each('tool', tools, ...keys, name),
    ]);
  return [
    ...(settings.skills ?? []).flatMap((rule, at) => [
      ...each('entry', rule.skill_file === undefined ? [rule.name] : [], 'skills', at, 'name'),
      ...each('skill', rule.conflicts, 'skills', at, 'conflicts'),
      ...each('tool', rule.mcp_tools, 'skills', at, 'mcp_tools'),
    ]),
    ...assignments(settings.mcp_tools, 'mcp_tools'),
    ...assignments(settings.tools?.granted, 'tools', 'granted'),
    ...(settings.conflicts ?? []).flatMap((group, at) => each('skill', group, 'conflicts', at)),
    ...each('skill', settings.always_on, 'always_on'),
    ...each('entry', settings.manual_only, 'manual_only'),
    ...each('entry or plugin', settings.exclude, 'exclude'),
    ...each('tool', settings.tools?.always, 'tools', 'always'),
    ...each('entry or plugin', settings.routing?.priority_order, 'routing', 'priority_order'),
    ...(settings.routing?.context_rules ?? []).flatMap(({ prefer }, at) =>
      each('entry or plugin', prefer, 'routing', 'context_rules', at, 'prefer'),
    ),
    ...Object.entries(settings.dispatch?.routes ?? {}).flatMap(([name, route]) => {
      const keys = ['dispatch', 'routes', name];
      return [
        ...each('agent', route.agent ? [route.agent] : [], ...keys, 'agent'),
        ...each('agent', route.optional_agents, ...keys, 'optional_agents'),
        ...each('skill', route.skills, ...keys, 'skills'),
        ...each('plugin', route.plugins, ...keys, 'plugins'),
        ...each('tool', route.tools, ...keys, 'tools'),
      ];
    }),
  ];
}
