import { join } from 'node:path';
import * as z from 'zod';
import { LIMITS } from '../../base/limits';
import type { UserFolders } from '../../base/userFolders';
import { commonFieldsSchema, promptAnswer, serverIn, toolRefusal } from '../../delivery/hooks/commonProtocol';
import {
  fieldOf,
  type HookEvent,
  type PromptEvent,
  promptFields,
  readFields,
  USUAL_ROOM,
} from '../../delivery/hooks/events';
import type { Place } from '../../features/setup/host';
import {
  HOOK_TIMEOUT_SECONDS,
  launchersIn,
  powerShellHook,
  projectServersPath,
  ROUTER_NAME,
  serverSettings,
  shQuoted,
} from '../../features/setup/launch';
import { PACKAGE_IDENTITY, packagedHook, packagedServer, SHARED_PLUGIN } from '../../features/setup/portable';
import type { Settings } from '../../library/hostRules/setupRecord';
import type { Entry } from '../../library/types';
import { SKILL_TOOL_NAMES } from '../../routing/ownTools';
import type { Adapter } from '../adapter';
import { claudeFolders } from './folders';
import { parentOfFork, recallFrom } from './recall';
import { claudeRules } from './rules';
import { claudeTranscripts } from './transcripts';

const PLUGIN_ROOT = '${CLAUDE_PLUGIN_ROOT}';
/** What reaches the prompt hook though no person typed it. */
const NOTIFICATION =
  /^\s*<(?:task-notification|teammate-message|channel|local-command-\w+|bash-(?:input|stdout))[\s>]/;

const promptSchema = z.object({ prompt: z.string(), prompt_id: z.string().optional() });
const taskSchema = z.looseObject({ prompt: z.string(), subagent_type: z.string().optional() });
const toolSchema = z.object({ tool_name: z.string(), tool_use_id: z.string().optional() });

export const claude: Adapter = {
  name: 'claude',
  rules: claudeRules,
  title: 'Claude Code',
  clientName: /^claude-code$/,
  projectVariable: 'CLAUDE_PROJECT_DIR',
  skillTool: 'Skill',
  mostListingTokens: 6_100,
  transcripts: claudeTranscripts,
  eventOf,
  hooksPath,
  routingSettings: (place) => ({
    [hooksPath(place)]: hookSettings(commandFor(place.folders)),
    [serversPath(place)]: serverSettings(place.folders),
  }),
  teamSettings: ({ root }) => ({
    // It shows nothing of a hook that succeeds, so this needs no more to read the same in sh and PowerShell.
    [join(root, '.claude', 'settings.json')]: hookSettings({ command: `${ROUTER_NAME} hook claude; exit 0` }),
  }),
  otherPlacesFor: ({ root, folders }, wanted) => {
    if (root === undefined || !Object.values(wanted).some((settings) => settings.mcpServers)) return {};
    const hooks = wanted[hooksPath({ root, folders })]?.hooks;
    return {
      [join(root, '.mcp.json')]: serverSettings(folders),
      [serversPath({ folders })]: serverSettings(folders),
      // People move their local settings into the shared file.
      ...(hooks !== undefined && { [join(root, '.claude', 'settings.json')]: { hooks } }),
    };
  },
  package: {
    name: SHARED_PLUGIN,
    files: {
      '.claude-plugin/marketplace.json': {
        name: ROUTER_NAME,
        owner: { name: 'Context Router' },
        plugins: [{ ...PACKAGE_IDENTITY, source: './' }],
      },
      '.claude-plugin/plugin.json': {
        ...PACKAGE_IDENTITY,
        hooks: './hooks/claude.json',
        mcpServers: { [ROUTER_NAME]: packagedServer(PLUGIN_ROOT) },
      },
      'hooks/claude.json': hookSettings({ command: packagedHook('claude', PLUGIN_ROOT) }),
    },
  },
  listingSettings,
  listingCaveat: ({ root }) =>
    `Skills that Claude Code must run itself, those of plugins and any that you add stay listed by name.${root === undefined ? ' So do a workspace’s own, until you run this there without --user.' : ''}`,
  worktreeLacks: 'the router’s tools and, on Windows, the hooks',
};

function eventOf(fields: Record<string, unknown>, folders: UserFolders): HookEvent | undefined {
  // Copilot runs the hooks in Claude Code's settings too, and drops what they add.
  if ('timestamp' in fields && folders.env.COPILOT_CLI) return undefined;
  const { eventName, session, cwd, transcript } = readFields(commonFieldsSchema, fields);
  switch (eventName) {
    case 'UserPromptSubmit': {
      const { prompt, prompt_id: stamp } = readFields(promptSchema, fields);
      // Claude Code replaces anything longer with a preview.
      const event = { ...promptFields(prompt, true), session, cwd, stamp, room: LIMITS.hookCharacters };
      if (NOTIFICATION.test(event.text)) return undefined;
      return {
        ...event,
        recall: (parent) => (transcript ? recallFrom({ transcript, prompt }, parent, folders) : undefined),
        answer: (addition) => promptAnswer(eventName, addition),
      };
    }
    case 'PreToolUse':
    case 'PostToolUse': {
      const { tool_name: name, tool_use_id: callId } = readFields(toolSchema, fields);
      if (name === 'Agent' && eventName === 'PreToolUse')
        return taskOf(fields.tool_input, { session, cwd, callId });
      return {
        kind: 'tool',
        session,
        name,
        input: fields.tool_input,
        skill: name === 'Skill' ? fieldOf(fields.tool_input, 'skill') : undefined,
        callId,
        hasRun: eventName === 'PostToolUse',
        isSubagent: 'agent_id' in fields,
        // Claude Code reaches the editor through a server of its own.
        serverAmong: () => (name.startsWith('mcp__ide__') ? undefined : serverIn(name)),
        refuse: toolRefusal,
      };
    }
    case 'SessionStart': {
      if (fields.source === 'compact' || fields.source === 'clear') return { kind: 'forget', session };
      const idleSeconds = z.number().safeParse(fields.seconds_since_last_response).data;
      const parent = fields.source === 'fork' && transcript && parentOfFork(transcript, idleSeconds);
      return parent ? { kind: 'fork', session, parent } : undefined;
    }
    case 'PreCompact':
      return { kind: 'forget', session };
    default:
      return undefined;
  }
}

/** A sub-agent starts with nothing but its task, so its skills go into that. A fork has the whole conversation. */
function taskOf(
  input: unknown,
  { session, cwd, callId }: { session: string; cwd?: string; callId?: string },
): PromptEvent | undefined {
  const task = readFields(taskSchema, input);
  if (task.subagent_type === 'fork' || callId === undefined) return undefined;
  return {
    kind: 'prompt',
    session: `${session}/${callId}`,
    delegatedBy: session,
    cwd,
    text: task.prompt,
    stamp: callId,
    room: USUAL_ROOM,
    answer: ({ context, summary }) => {
      const updatedInput = { ...task, prompt: `${task.prompt}\n\n${context}` };
      return {
        ...(context && { hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput } }),
        ...(summary && { systemMessage: `Context Router, for a sub-agent: ${summary}` }),
      };
    },
  };
}

/**
 * `user-invocable-only` takes a skill out of the listing, but also away from the Skill tool. So one that the router
 * hands to that tool keeps its name there. The small budget cuts to a name whatever no override covers.
 */
function listingSettings(place: Place, entries: readonly Entry[]): ReturnType<Adapter['listingSettings']> {
  const overrides = entries
    .filter(
      ({ scope, shadowedBy }) =>
        shadowedBy === undefined && (scope === 'workspace' ? place.root !== undefined : scope !== 'plugin'),
    )
    .flatMap(({ hostNames: { claude: name }, needsHost, userInvocable }) =>
      name === undefined
        ? []
        : [[name, needsHost || !userInvocable ? 'name-only' : 'user-invocable-only'] as const],
    );
  return {
    path: hooksPath(place),
    settings: { skillListingBudgetFraction: 0.0001, skillOverrides: Object.fromEntries(overrides) },
  };
}

/** In a workspace, the file that is not committed: the hooks name a path on this machine. */
function hooksPath({ root, folders }: Place): string {
  return root === undefined
    ? join(claudeFolders(folders).own, 'settings.json')
    : join(root, '.claude', 'settings.local.json');
}

/** Claude Code does not read `.github/mcp.json`, and a new `.mcp.json` would hide that file from Copilot. */
function serversPath({ root, folders }: Place): string {
  if (root !== undefined && projectServersPath(root) === join(root, '.mcp.json'))
    return projectServersPath(root);
  const isMoved = claudeFolders(folders).own !== join(folders.home, '.claude');
  return join(isMoved ? claudeFolders(folders).own : folders.home, '.claude.json');
}

/**
 * Windows may have no Git Bash, but always has PowerShell. Elsewhere the command reads the same in either.
 * `args` would avoid a shell, but Copilot runs these hooks too and is not known to pass them on.
 */
function commandFor(folders: UserFolders): Settings {
  return process.platform === 'win32'
    ? { shell: 'powershell', command: powerShellHook('claude', folders) }
    : { command: `/bin/sh ${shQuoted(launchersIn(folders.data).sh)} hook claude; exit 0` };
}

function hookSettings(command: Settings): Settings {
  const hooks = [{ type: 'command', ...command, timeout: HOOK_TIMEOUT_SECONDS }];
  return {
    hooks: {
      UserPromptSubmit: [{ hooks }],
      PreToolUse: [{ matcher: 'mcp__.*|Skill|^Agent$', hooks }],
      PostToolUse: [{ matcher: `Skill|mcp__.*${SKILL_TOOL_NAMES.load}`, hooks }],
      SessionStart: [{ matcher: 'compact|clear|fork', hooks }],
    },
  };
}
