import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { UserFolders } from '../../base/userFolders';
import type { Entry } from '../../registry/types';
import { SKILL_TOOL_NAMES } from '../../turn/toolNames';
import type { Host } from '../host';
import { copilotHooksPath } from './hooksPath';
import type { Patch } from './jsonEdits';
import { launchersIn, powerShellQuoted, shQuoted } from './runtime';

const NAME = 'context-router';
const TIMEOUT_SECONDS = 30;

export interface Target {
  host: Host;
  /** Undefined for all of the user's workspaces. */
  root?: string;
  folders: UserFolders;
}

/** The settings that make a host run the router, by file. */
export function routingSettings(target: Target): Record<string, Patch> {
  return target.host === 'copilot' ? copilotSettings(target) : claudeSettings(target);
}

/** The settings that stop a host from describing these skills on every request. The router still finds them. */
export function listingSettings(target: Target, entries: readonly Entry[]): Record<string, Patch> {
  const { host, root, folders } = target;
  const isInReach = ({ scope }: Entry): boolean => {
    if (scope === 'workspace') return root !== undefined;
    // Copilot takes this only from the user's settings, where it would also reach workspaces with no router.
    return host === 'claude' ? scope !== 'plugin' : root === undefined;
  };
  const names = entries
    .filter((entry) => entry.kind === 'skill' && !entry.manualOnly && isInReach(entry))
    .map(({ name }) => name);
  if (names.length === 0) return {};
  if (host === 'copilot') return { [join(folders.copilot, 'settings.json')]: { disabledSkills: names } };
  // The stronger values would hide the skills from the router too.
  return {
    [claudeSettingsPath(target)]: {
      skillOverrides: Object.fromEntries(names.map((name) => [name, 'name-only'])),
    },
  };
}

function copilotSettings({ root, folders }: Target): Record<string, Patch> {
  const entryFor = (args: string): Patch => ({
    type: 'command',
    bash: shCommand(args, folders),
    powershell: `try { & ${powerShellQuoted(launchersIn(folders.data).cmd)} hook ${args} } catch {}; exit 0`,
    timeoutSec: TIMEOUT_SECONDS,
  });
  const entries = [entryFor('copilot')];
  // VS Code documents the prompt hook for plugins only, and takes no local plugin for one workspace alone.
  // It looks for them here whatever COPILOT_HOME says.
  const plugin = join(folders.home, '.copilot', 'installed-plugins', 'local', NAME);
  return {
    [copilotHooksPath(folders, root)]: {
      version: 1,
      hooks: {
        userPromptTransformed: entries,
        preToolUse: entries,
        postToolUse: [{ matcher: `skill|.*${SKILL_TOOL_NAMES.load}`, ...entryFor('copilot') }],
        preCompact: entries,
      },
    },
    [copilotServersPath(folders, root)]: serverSettings(folders),
    [join(plugin, '.claude-plugin', 'plugin.json')]: {
      name: NAME,
      description: 'Adds the skills that a prompt needs.',
    },
    [join(plugin, 'hooks', 'hooks.json')]: {
      version: 1,
      hooks: { userPromptTransformed: [entryFor('copilot --where-set-up')] },
    },
  };
}

/** In a workspace Copilot reads only the first of two files, so a new `.mcp.json` would hide the other's servers. */
function copilotServersPath({ copilot }: UserFolders, root?: string): string {
  if (root === undefined) return join(copilot, 'mcp-config.json');
  const usual = join(root, '.mcp.json');
  return [usual, join(root, '.github', 'mcp.json')].find(existsSync) ?? usual;
}

function claudeSettings(target: Target): Record<string, Patch> {
  const { root, folders } = target;
  const hooks = [{ type: 'command', command: shCommand('claude', folders), timeout: TIMEOUT_SECONDS }];
  const isMoved = folders.claude !== join(folders.home, '.claude');
  const userServers = join(isMoved ? folders.claude : folders.home, '.claude.json');
  // Claude Code does not read `.github/mcp.json`, and a new `.mcp.json` would hide that file from Copilot.
  const servers = copilotServersPath(folders, root);
  const isShared = root !== undefined && servers === join(root, '.mcp.json');
  return {
    [claudeSettingsPath(target)]: {
      hooks: {
        UserPromptSubmit: [{ hooks }],
        PreToolUse: [{ matcher: 'mcp__.*|Skill', hooks }],
        PostToolUse: [{ matcher: `Skill|mcp__.*${SKILL_TOOL_NAMES.load}`, hooks }],
        SessionStart: [{ matcher: 'compact|clear', hooks }],
      },
    },
    [isShared ? servers : userServers]: serverSettings(folders),
  };
}

/** In a workspace, the file that is not committed: the hooks name a path on this machine. */
function claudeSettingsPath({ root, folders }: Target): string {
  return root === undefined
    ? join(folders.claude, 'settings.json')
    : join(root, '.claude', 'settings.local.json');
}

/** A hook that fails blocks the tool, so on a machine without the launcher this must still succeed. */
function shCommand(args: string, { data }: UserFolders): string {
  return `${shQuoted(launchersIn(data).sh)} hook ${args} || true`;
}

function serverSettings({ data }: UserFolders): Patch {
  const { sh, cmd } = launchersIn(data);
  const launch =
    process.platform === 'win32'
      ? { command: 'cmd', args: ['/c', cmd, 'mcp'] }
      : { command: sh, args: ['mcp'] };
  return { mcpServers: { [NAME]: { type: 'stdio', ...launch } } };
}
