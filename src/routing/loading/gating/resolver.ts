import { once, uniq } from 'es-toolkit';
import { getOrCreate } from '../../../base/collections';
import { isGlob, nameMatcher } from '../../../base/globs';
import {
  hasCutPrefix,
  isMcpName,
  keyOf,
  LONGEST_TOOL_NAME,
  prefixesOf,
  SERVER_PREFIX_LENGTH,
  serverOf,
  splitToolName,
} from '../../../language/toolNames';
import type { McpServer } from '../../../library/types';
import type { MeasuredTool, Toolbox } from '../../toolbox';

/** Finds the live tools that a name or glob stands for, however a host spells them. */
export class ToolResolver {
  private readonly servers: string[];
  private readonly resolved = new Map<string, MeasuredTool[]>();
  /** Prefixes that come from a server's announced name, which no config file shows. */
  private readonly announced = once(() =>
    uniq(
      this.mcpNames()
        .filter((name) => this.isAnnounced(name))
        .map(cutPrefixOf),
    ),
  );
  private readonly silent = once(() => {
    const heard = new Set(
      this.toolbox.tools.map(({ name, server }) => server ?? serverOf(name, this.servers)),
    );
    return this.servers.filter((server) => !heard.has(server));
  });

  constructor(
    private readonly toolbox: Toolbox,
    servers: readonly McpServer[],
  ) {
    this.servers = uniq(servers.map(({ name }) => name));
  }

  resolve(pattern: string): MeasuredTool[] {
    return getOrCreate(this.resolved, pattern, () => {
      const direct = this.matching(keysFor(pattern));
      if (direct.length > 0 || this.toolbox.tools.length === 0) return direct;
      return isMcpName(pattern) ? this.underOtherServerName(pattern) : this.byBareName(pattern);
    });
  }

  /** The configured server that a pattern needs, if it offers no tool at all. */
  stoppedServerOf(pattern: string): string | undefined {
    if (!isMcpName(pattern) || this.resolve(pattern).length > 0) return undefined;
    const server =
      serverOf(pattern, this.servers) ?? this.servers.find((name) => isWordOf(cutPrefixOf(pattern), name));
    return server !== undefined && this.silent().includes(server) ? server : undefined;
  }

  private matching(keys: readonly string[]): MeasuredTool[] {
    const tests = keys.map((key) => (/[*?]/.test(key) ? nameMatcher(key) : (other: string) => other === key));
    // A bare `*` means every MCP tool, not the host's own ones too.
    const reachesHostTools = keys.some((key) => !key.startsWith('*'));
    return this.toolbox.tools.filter(
      (tool) =>
        (tool.isMcp || reachesHostTools) &&
        this.toolbox
          .keysOf(tool)
          .some((own) => tests.some((matches) => matches(own)) || isCutFrom(tool, own, keys)),
    );
  }

  /** `create_issue`, with no server. One word alone is too likely to be another host's own tool. */
  private byBareName(pattern: string): MeasuredTool[] {
    return /^[\w-]+_\w+$/.test(pattern) ? this.matching([`*_${keyOf(pattern)}`]) : [];
  }

  /** VS Code names a tool after its server's key or, in newer builds, the name that the server announces. */
  private underOtherServerName(pattern: string): MeasuredTool[] {
    const server = splitToolName(pattern)?.server ?? serverOf(pattern, this.servers);
    if (server !== undefined) {
      const tool = splitToolName(pattern)?.tool ?? keyOf(pattern).slice(keyOf(server).length + 1);
      const prefixes = this.announced().filter((prefix) => this.isSameServer(prefix, server));
      const found = this.matching(prefixes.map((prefix) => keyOf(`${prefix}_${tool}`)));
      if (found.length > 0) return found;
      return this.servers.some((key) => keyOf(key) === keyOf(server))
        ? this.amongStrays(server, tool)
        : this.underKeyOf(server, tool);
    }
    if (!hasCutPrefix(pattern) || this.announced().includes(cutPrefixOf(pattern))) return [];
    return this.underKeyOf(cutPrefixOf(pattern), keyOf(pattern).slice(SERVER_PREFIX_LENGTH + 1));
  }

  /** From an announced name: the server whose key is a word of it or, failing that, the only one with such a tool. */
  private underKeyOf(announced: string, tool: string): MeasuredTool[] {
    const under = (servers: readonly string[]): MeasuredTool[] =>
      this.matching(servers.flatMap((name) => keysFor(`${name}/${tool}`)));
    // One plain word is more likely the key of a server that is not configured here.
    const words = keyOf(announced).split('_');
    if (words.length === 1 && announced.length < SERVER_PREFIX_LENGTH) return [];
    const namesakes = under([...words, ...this.servers.filter((key) => isWordOf(keyOf(announced), key))]);
    if (namesakes.length > 0 || isGlob(tool)) return namesakes;
    const anywhere = under(this.servers);
    return anywhere.length === 1 ? anywhere : [];
  }

  /** From a key that no tool carries: the tools of VS Code's that no other key accounts for, if that is no guess. */
  private amongStrays(key: string, tool: string): MeasuredTool[] {
    const others = this.servers.filter((other) => keyOf(other) !== keyOf(key));
    if (this.toolbox.tools.some(({ name }) => serverOf(name, [key]))) return [];
    const strays = this.toolbox.tools.filter(
      ({ name, server }) =>
        /^mcp_(?!_)/.test(name) &&
        !others.some(
          (other) => other === server || serverOf(name, [other]) || isWordOf(cutPrefixOf(name), other),
        ),
    );
    const found = this.matching([`*_${keyOf(tool)}`]).filter((live) => strays.includes(live));
    if (!isGlob(tool) && found.length === 1) return found;
    return found.filter(({ server }) => server === key);
  }

  private isSameServer(prefix: string, server: string): boolean {
    const isOnlyPairing =
      this.announced().length === 1 && this.silent().length === 1 && this.silent()[0] === server;
    return isOnlyPairing || isWordOf(prefix, server);
  }

  private isAnnounced(name: string): boolean {
    return hasCutPrefix(name) && serverOf(name, this.servers) === undefined;
  }

  private mcpNames(): string[] {
    return this.toolbox.tools.filter(({ isMcp }) => isMcp).map(({ name }) => name);
  }
}

function keysFor(pattern: string): string[] {
  const parts = splitToolName(pattern);
  return parts
    ? prefixesOf(parts.server).map((prefix) => keyOf(`${prefix}_${parts.tool}`))
    : [keyOf(pattern)];
}

function cutPrefixOf(name: string): string {
  return keyOf(name).slice(0, SERVER_PREFIX_LENGTH);
}

function isWordOf(prefix: string, server: string): boolean {
  return `_${prefix}_`.includes(`_${keyOf(server)}_`);
}

/** Whether a tool's name is at the hosts' limit, and so may be only the start of one of these. */
function isCutFrom({ name }: MeasuredTool, ownKey: string, keys: readonly string[]): boolean {
  return name.length === LONGEST_TOOL_NAME && keys.some((key) => key.startsWith(ownKey));
}
