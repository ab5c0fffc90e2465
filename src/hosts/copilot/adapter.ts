import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { uniq } from 'es-toolkit';
import * as z from 'zod';
import { quietly } from '../../base/errors';
import type { UserFolders } from '../../base/userFolders';
import {
  type Addition,
  fieldOf,
  type HookEvent,
  promptFields,
  readFields,
} from '../../delivery/hooks/events';
import type { Place, SettingsByPath } from '../../features/setup/host';
import {
  HOOK_TIMEOUT_SECONDS,
  powerShellHook,
  projectServersPath,
  projectServersPaths,
  ROUTER_NAME,
  serverSettings,
  shHook,
} from '../../features/setup/launch';
import {
  PACKAGE_IDENTITY,
  packagedHook,
  packagedServer,
  SHARED_PLUGIN,
  teamHook,
  teamHookForPowerShell,
} from '../../features/setup/portable';
import { keyOf } from '../../language/toolNames';
import type { Settings } from '../../library/hostRules/setupRecord';
import type { Entry } from '../../library/types';
import { SKILL_TOOL_NAMES } from '../../routing/ownTools';
import type { Adapter } from '../adapter';
import { copilotFolders } from './folders';
import { copilotRules } from './rules';

const PLUGIN_ROOT = '${PLUGIN_ROOT}';
const OWN_SERVER = 'github-mcp-server';

const commonSchema = z.object({ sessionId: z.string().min(1), cwd: z.string().optional() });
const promptSchema = z.object({
  prompt: z.string(),
  transformedPrompt: z.string(),
  timestamp: z.coerce.string().optional(),
});

export const copilot: Adapter = {
  name: 'copilot',
  rules: copilotRules,
  title: 'Copilot',
  clientName: /copilot/i,
  mostListingTokens: 4_500,
  eventOf,
  hooksPath,
  routingSettings,
  otherPlacesFor: ({ root, folders }, wanted) =>
    root === undefined || !Object.values(wanted).some((settings) => settings.mcpServers)
      ? {}
      : Object.fromEntries(projectServersPaths(root).map((path) => [path, serverSettings(folders)])),
  teamSettings: ({ root }) => ({
    [join(root, '.github', 'hooks', `${ROUTER_NAME}-team.json`)]: hookSettings({
      type: 'command',
      bash: teamHook('copilot'),
      powershell: teamHookForPowerShell('copilot'),
      timeoutSec: HOOK_TIMEOUT_SECONDS,
    }),
  }),
  package: {
    name: SHARED_PLUGIN,
    files: {
      '.plugin/plugin.json': {
        ...PACKAGE_IDENTITY,
        hooks: './hooks/copilot.json',
        // Without `cwd` it would start in the plugin's folder.
        mcpServers: { [ROUTER_NAME]: { type: 'stdio', ...packagedServer(PLUGIN_ROOT), cwd: '.' } },
      },
      'hooks/copilot.json': hookSettings({
        type: 'command',
        // A hook that fails, as with no Node, would refuse every tool.
        bash: `${packagedHook('copilot', PLUGIN_ROOT)} || true`,
        powershell: `try { ${packagedHook('copilot', PLUGIN_ROOT)} } catch {}; exit 0`,
        timeoutSec: HOOK_TIMEOUT_SECONDS,
      }),
    },
  },
  listingSettings({ root, folders }, skills) {
    const isInReach = (scope: string): boolean => (scope === 'workspace') === (root !== undefined);
    // It lists Claude Code's commands as skills, but not its own prompt files.
    const isListed = ({ kind, path, hostNames }: Entry): boolean =>
      kind === 'skill' || ('copilot' in hostNames && !path.endsWith('.prompt.md'));
    const disabledSkills = uniq(
      skills.filter((entry) => isListed(entry) && isInReach(entry.scope)).map(({ name }) => name),
    );
    const path =
      root === undefined
        ? join(copilotFolders(folders).own, 'settings.json')
        : join(root, '.github', 'copilot', 'settings.local.json');
    return { path, settings: { disabledSkills } };
  },
  listingCaveat: ({ root }) =>
    root === undefined
      ? 'That leaves a workspace’s own skills listed. For those, run this there without --user.'
      : 'copilot -p does not read this setting from a workspace, and keeps its listing.',
  sharedFolders: (folders) => [editorPlugin(folders), ...copilotFolders(folders).editors],
  editorPlugin,
  worktreeLacks: 'the hooks and the router’s tools',
};

/** Its payloads do not name their event. */
function eventOf(fields: Record<string, unknown>): HookEvent | undefined {
  if ('hook_event_name' in fields) return undefined;
  const { sessionId: session, cwd } = readFields(commonSchema, fields);
  if ('transformedPrompt' in fields) {
    const { prompt, transformedPrompt, timestamp: stamp } = readFields(promptSchema, fields);
    const answer = ({ context, summary, notices }: Addition): object[] => {
      // With -p it shows no line, so the model passes on what the user must know.
      const added = [
        context,
        ...notices.map((notice) => `Tell the user, from Context Router: ${notice}`),
      ].filter(Boolean);
      const line = summary === '' ? [] : [{ type: 'progress', message: `Context Router: ${summary}` }];
      return [
        ...line,
        added.length === 0 ? {} : { modifiedTransformedPrompt: [transformedPrompt, ...added].join('\n\n') },
      ];
    };
    return { ...promptFields(prompt), session, cwd, stamp, answer };
  }
  if ('toolName' in fields) {
    const name = readFields(z.object({ toolName: z.string() }), fields).toolName;
    // Some builds pass the arguments as JSON text.
    const { toolArgs } = fields;
    const input = typeof toolArgs === 'string' ? quietly((): unknown => JSON.parse(toolArgs)) : toolArgs;
    return {
      kind: 'tool',
      session,
      name,
      input,
      skill: name === 'skill' ? fieldOf(input, 'skill') : undefined,
      hasRun: 'toolResult' in fields,
      // A sub-agent has a session of its own.
      isSubagent: false,
      serverAmong: (configured) => serverOf(name, configured),
      refuse: (reason) => ({ permissionDecision: 'deny', permissionDecisionReason: reason }),
    };
  }
  return 'trigger' in fields ? { kind: 'forget', session } : undefined;
}

/** An MCP tool is `<server>-<tool>`, with nothing else to tell it from Copilot's own. */
function serverOf(tool: string, configured: readonly string[]): string | undefined {
  const [longest] = [...configured, OWN_SERVER]
    .filter((server) => tool[server.length] === '-' && keyOf(tool.slice(0, server.length)) === keyOf(server))
    .sort((a, b) => b.length - a.length);
  return configured.find((server) => server === longest);
}

function hooksPath({ root, folders }: Place): string {
  const base = root === undefined ? copilotFolders(folders).own : join(root, '.github');
  return join(base, 'hooks', `${ROUTER_NAME}.json`);
}

/** VS Code documents the prompt hook for plugins only, and takes no local plugin for one workspace alone. */
function editorPlugin({ home }: UserFolders): string {
  return join(home, '.copilot', 'installed-plugins', 'local', ROUTER_NAME);
}

function routingSettings(place: Place): SettingsByPath {
  const { root, folders } = place;
  const plugin = editorPlugin(folders);
  const registrations = copilotFolders(folders)
    .editors.filter(existsSync)
    .map(
      (editor) => [join(editor, 'settings.json'), { 'chat.pluginLocations': { [plugin]: true } }] as const,
    );
  return {
    [hooksPath(place)]: hookSettings(hookEntry('copilot', folders)),
    [root === undefined ? join(copilotFolders(folders).own, 'mcp-config.json') : projectServersPath(root)]:
      serverSettings(folders),
    [join(plugin, '.claude-plugin', 'plugin.json')]: {
      name: ROUTER_NAME,
      description: 'Adds the skills that a prompt needs.',
    },
    [join(plugin, 'hooks', 'hooks.json')]: {
      version: 1,
      hooks: { userPromptTransformed: [hookEntry('copilot --where-set-up', folders)] },
    },
    ...Object.fromEntries(registrations),
  };
}

function hookSettings(entry: Settings): Settings {
  return {
    version: 1,
    hooks: {
      userPromptTransformed: [entry],
      preToolUse: [{ matcher: 'skill|.*-.*', ...entry }],
      postToolUse: [{ matcher: `skill|.*${SKILL_TOOL_NAMES.load}`, ...entry }],
      preCompact: [entry],
    },
  };
}

function hookEntry(args: string, folders: UserFolders): Settings {
  return {
    type: 'command',
    bash: shHook(args, folders),
    powershell: powerShellHook(args, folders),
    timeoutSec: HOOK_TIMEOUT_SECONDS,
  };
}
