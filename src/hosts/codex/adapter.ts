import { join } from 'node:path';
import * as z from 'zod';
import type { UserFolders } from '../../base/userFolders';
import { commonFieldsSchema, promptAnswer, serverIn, toolRefusal } from '../../delivery/hooks/commonProtocol';
import {
  type Addition,
  fieldOf,
  type HookEvent,
  promptFields,
  readFields,
} from '../../delivery/hooks/events';
import type { Place } from '../../features/setup/host';
import {
  HOOK_TIMEOUT_SECONDS,
  hookCalledBy,
  launchersIn,
  launchOf,
  ROUTER_NAME,
  shHook,
} from '../../features/setup/launch';
import {
  PACKAGE_IDENTITY,
  packagedHook,
  packagedServer,
  SHARED_PLUGIN,
  teamHook,
} from '../../features/setup/portable';
import type { Settings } from '../../library/hostRules/setupRecord';
import { SKILL_TOOL_NAMES } from '../../routing/ownTools';
import type { Adapter } from '../adapter';
import { codexFolders } from './folders';
import { inheritanceOf } from './recall';
import { codexRules } from './rules';
import { codexTranscripts } from './transcripts';
import { hooksInFile, movedHooksNote, untrustedHooksStep } from './trust';

const MENTION = /(?<![\w$])\$([\w:-]*\w)/g;

const promptSchema = z.object({ prompt: z.string(), turn_id: z.string().optional() });
const toolSchema = z.object({ tool_name: z.string() });
const pluginCallSchema = z.object({
  plugin_id: z.string(),
  'x-codex-turn-metadata': z.object({ workspaces: z.record(z.string(), z.unknown()) }),
});

export const codex: Adapter = {
  name: 'codex',
  rules: codexRules,
  title: 'Codex',
  clientName: /^codex/,
  projectOfCall: (meta) =>
    Object.keys(pluginCallSchema.safeParse(meta).data?.['x-codex-turn-metadata'].workspaces ?? {})[0],
  mostListingTokens: 8_200,
  transcripts: codexTranscripts,
  eventOf,
  hooksPath,
  routingSettings(place) {
    const server = { mcp_servers: { [ROUTER_NAME]: launchOf(place.folders, 'mcp') } };
    const path = chosenHooksPath(place);
    const hooks = hookSettings({ command: commandFor(place.folders) });
    return path === configPath(place)
      ? { [path]: { ...hooks, ...server } }
      : { [path]: hooks, [configPath(place)]: server };
  },
  teamSettings: (place) => ({
    [chosenHooksPath(place)]: hookSettings({
      command: teamHook('codex'),
      // It reads the same in cmd and PowerShell.
      commandWindows: `cmd /c "${ROUTER_NAME} hook codex 2>nul || echo {}"`,
    }),
  }),
  otherPlacesFor: (place, wanted) => ({
    [chosenHooksPath(place) === hooksPath(place) ? configPath(place) : hooksPath(place)]: {
      hooks: wanted[chosenHooksPath(place)]!.hooks,
    },
  }),
  package: {
    name: SHARED_PLUGIN,
    files: {
      '.codex-plugin/plugin.json': {
        ...PACKAGE_IDENTITY,
        hooks: './hooks/codex.json',
        mcpServers: './servers/codex.json',
      },
      'hooks/codex.json': hookSettings({ command: packagedHook('codex', '${PLUGIN_ROOT}') }),
      // It fills in no variable here, and takes `cwd` from the plugin's folder.
      'servers/codex.json': { mcpServers: { [ROUTER_NAME]: { ...packagedServer('.'), cwd: '.' } } },
    },
  },
  pendingStep: untrustedHooksStep,
  noteOn: movedHooksNote,
  listingSettings: (place) => ({
    path: configPath(place),
    settings: { skills: { include_instructions: false } },
  }),
  listingCaveat: () => 'If you have not trusted the router’s hooks in Codex, nothing now finds your skills.',
  worktreeLacks: 'the hooks and the router’s tools',
};

function eventOf(fields: Record<string, unknown>, folders: UserFolders): HookEvent | undefined {
  const { eventName, session: thread, cwd, transcript: rollout } = readFields(commonFieldsSchema, fields);
  // A sub-agent has a conversation of its own.
  const agent = fieldOf(fields, 'agent_id');
  const session = agent === undefined ? thread : `${thread}/${agent}`;
  const answer = (addition: Addition): object => promptAnswer(eventName, addition);
  switch (eventName) {
    case 'UserPromptSubmit': {
      const { prompt, turn_id: stamp } = readFields(promptSchema, fields);
      const event = { ...promptFields(prompt), session, cwd, stamp, answer };
      return { ...event, mentions: [...event.text.matchAll(MENTION)].map((match) => match[1]!) };
    }
    case 'PreToolUse':
    case 'PostToolUse': {
      const name = readFields(toolSchema, fields).tool_name;
      return {
        kind: 'tool',
        session,
        name,
        input: fields.tool_input,
        hasRun: eventName === 'PostToolUse',
        isSubagent: false,
        serverAmong: () => serverIn(name),
        refuse: toolRefusal,
      };
    }
    // On newer models a sub-agent's task is encrypted, and comes through no prompt hook.
    case 'SubagentStart': {
      const recall = (): string[] | undefined => inheritanceOf(rollout, folders).texts;
      return { ...promptFields(''), session, cwd, stamp: agent, startedBy: thread, recall, answer };
    }
    case 'SessionStart': {
      if (fields.source === 'compact' || fields.source === 'clear') return { kind: 'forget', session };
      const { parent, texts } = inheritanceOf(fields.source === 'fork' ? rollout : undefined, folders);
      return parent === undefined ? undefined : { kind: 'fork', session, parent, recalled: texts };
    }
    case 'PostCompact':
      return { kind: 'forget', session };
    default:
      return undefined;
  }
}

function folderOf({ root, folders }: Place): string {
  return root === undefined ? codexFolders(folders).own : join(root, '.codex');
}

function hooksPath(place: Place): string {
  return join(folderOf(place), 'hooks.json');
}

/** Codex warns where a folder has hooks in both of its forms, so ours join the user's. */
function chosenHooksPath(place: Place): string {
  const hasOwnHooks = (path: string): boolean =>
    hooksInFile(path).some(({ hook }) => hookCalledBy(hook) === undefined);
  return hasOwnHooks(configPath(place)) && !hasOwnHooks(hooksPath(place))
    ? configPath(place)
    : hooksPath(place);
}

function configPath(place: Place): string {
  return join(folderOf(place), 'config.toml');
}

/** On Windows it reads the same in cmd and PowerShell. */
function commandFor(folders: UserFolders): string {
  return process.platform === 'win32'
    ? `cmd /c "${launchersIn(folders.data).cmd}" hook codex`
    : shHook('codex', folders);
}

/** Codex asks for trust again after any change to an entry. */
function hookSettings(command: Settings): Settings {
  const hook = { type: 'command', ...command, timeout: HOOK_TIMEOUT_SECONDS };
  return {
    hooks: {
      UserPromptSubmit: [{ hooks: [{ ...hook, additionalContextLimit: 0 }] }],
      PreToolUse: [{ matcher: 'mcp__.*', hooks: [hook] }],
      PostToolUse: [{ matcher: `mcp__.*${SKILL_TOOL_NAMES.load}`, hooks: [hook] }],
      PostCompact: [{ hooks: [hook] }],
      SessionStart: [{ matcher: 'clear|fork', hooks: [hook] }],
      SubagentStart: [{ hooks: [{ ...hook, additionalContextLimit: 0 }] }],
    },
  };
}
