import { uniq, uniqBy } from 'es-toolkit';
import { compareText, getOrCreate } from '../base/collections';
import {
  hasCutPrefix,
  keyOf,
  prefixesOf,
  SERVER_PREFIX_LENGTH,
  serverOf,
  splitToolName,
} from '../language/toolNames';

/** A tool that the host offers. */
export interface LiveTool {
  name: string;
  description: string;
  inputSchema?: object;
  server?: string;
  /** Any other tool of the host's is offered only where it is assigned or attached. */
  isMcp: boolean;
}

export interface MeasuredTool extends LiveTool {
  /** Of its name, description and schema. */
  tokens: number;
}

/** The host's tools in a stable order. It is kept for as long as they stay the same. */
export class Toolbox {
  readonly tools: readonly MeasuredTool[];
  private readonly byName: Map<string, MeasuredTool>;
  private readonly keys = new Map<LiveTool, string[]>();

  constructor(tools: readonly MeasuredTool[]) {
    this.tools = uniqBy(tools, ({ name }) => name).sort((a, b) => compareText(a.name, b.name));
    this.byName = new Map(this.tools.map((tool) => [tool.name, tool]));
  }

  get(name: string): MeasuredTool | undefined {
    return this.byName.get(name);
  }

  /** The keys that a tool answers to: its name's, and with its server in front where the name lacks it. */
  keysOf(tool: LiveTool): string[] {
    return getOrCreate(this.keys, tool, () => {
      const { server = tool.server, tool: bare = tool.name } = { ...splitToolName(tool.name) };
      const prefixes = server === undefined ? [] : prefixesOf(server);
      // VS Code's spelling starts with the server's key or with the name that it announces.
      const own =
        serverOf(bare, prefixes) === undefined && hasCutPrefix(bare)
          ? keyOf(bare).slice(SERVER_PREFIX_LENGTH + 1)
          : bare;
      return uniq([tool.name, ...prefixes.map((prefix) => `${prefix}_${own}`)].map(keyOf));
    });
  }
}
