import { join } from 'node:path';
import * as z from 'zod';
import {
  type Addition,
  fieldOf,
  type HookEvent,
  promptFields,
  readFields,
} from '../../delivery/hooks/events';
import type { Place } from '../../features/setup/host';
import { launchOf, ROUTER_NAME } from '../../features/setup/launch';
import { PACKAGE_IDENTITY, PACKAGED_CLI } from '../../features/setup/portable';
import { serverOf } from '../../language/toolNames';
import type { Adapter } from '../adapter';
import { opencodeFolders } from './folders';
import { LISTING_PLUGIN, pluginSource } from './plugin';
import { opencodeRules } from './rules';

const SUB_AGENT_PREFACE = /^You are a subagent spawned by another session\.\n/;

const commonSchema = z.object({ event: z.string(), session: z.string().min(1), cwd: z.string().optional() });
const promptSchema = z.object({
  prompt: z.string(),
  message: z.string().optional(),
  agent: z.string().optional(),
  /** The command that the prompt came from. OpenCode has put its text in already. */
  command: z.string().optional(),
  recalled: z.array(z.string()).optional(),
});
const toolSchema = z.object({ tool: z.string(), call: z.string().optional() });

/** OpenCode has plugins in place of hooks. The router's own sends these events. */
export const opencode: Adapter = {
  name: 'opencode',
  rules: opencodeRules,
  title: 'OpenCode',
  clientName: /^opencode$/,
  eventOf,
  hooksPath,
  routingSettings(place) {
    const { command, args } = launchOf(place.folders, '');
    return { [hooksPath(place)]: { source: pluginSource(JSON.stringify([command, ...args.slice(0, -1)])) } };
  },
  teamSettings: ({ root }) => ({
    [join(root, '.opencode', 'plugins', `${ROUTER_NAME}-team.js`)]: {
      source: pluginSource(`['${ROUTER_NAME}']`),
    },
  }),
  // It reads `~/.opencode` in every workspace.
  otherPlacesFor: ({ root, folders }) =>
    root === undefined ? { [hooksPath({ root: folders.home, folders })]: { source: '' } } : {},
  package: {
    name: 'opencode',
    files: {
      'package.json': {
        ...PACKAGE_IDENTITY,
        name: `opencode-${ROUTER_NAME}`,
        type: 'module',
        main: 'index.js',
      },
      'index.js': { source: pluginSource(`['node', import.meta.dirname + '/${PACKAGED_CLI}']`) },
    },
  },
  listingSettings: (place) => ({
    path: pluginPath(place, `${ROUTER_NAME}-listing`),
    settings: { source: LISTING_PLUGIN },
  }),
  worktreeLacks: 'the plugin',
};

function eventOf(fields: Record<string, unknown>): HookEvent | undefined {
  const { event, session, cwd } = readFields(commonSchema, fields);
  switch (event) {
    case 'prompt': {
      const { prompt, message: stamp, agent, command, recalled } = readFields(promptSchema, fields);
      const typed = promptFields(prompt.replace(SUB_AGENT_PREFACE, ''));
      const ran = command !== undefined && { command: { name: command, isRunByHost: true } };
      const answer = ({ context, summary, notices }: Addition): object => ({
        context,
        line: [summary, ...notices].join(' ').trim(),
      });
      return { ...typed, ...ran, session, cwd, agent, stamp, recall: () => recalled, answer };
    }
    case 'before-tool':
    case 'after-tool': {
      const { tool: name, call: callId } = readFields(toolSchema, fields);
      return {
        kind: 'tool',
        session,
        name,
        input: fields.input,
        skill: name === 'skill' ? (fieldOf(fields.input, 'name') ?? fieldOf(fields.input, 'id')) : undefined,
        callId,
        hasRun: event === 'after-tool',
        // A sub-agent has a session of its own.
        isSubagent: false,
        serverAmong: (configured) => serverOf(name, configured),
        refuse: (refusal) => ({ refusal }),
      };
    }
    case 'offer':
      return { kind: 'offer', session, hide: (hidden) => ({ hidden }) };
    default:
      return undefined;
  }
}

function hooksPath(place: Place): string {
  return pluginPath(place, ROUTER_NAME);
}

function pluginPath({ root, folders }: Place, name: string): string {
  const base = root === undefined ? opencodeFolders(folders).own : join(root, '.opencode');
  return join(base, 'plugins', `${name}.js`);
}
