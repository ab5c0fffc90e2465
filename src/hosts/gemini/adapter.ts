import { join } from 'node:path';
import * as z from 'zod';
import type { UserFolders } from '../../base/userFolders';
import { commonFieldsSchema, promptAnswer } from '../../delivery/hooks/commonProtocol';
import { fieldOf, type HookEvent, promptFields, readFields } from '../../delivery/hooks/events';
import type { Place } from '../../features/setup/host';
import {
  HOOK_TIMEOUT_SECONDS,
  launchOf,
  powerShellHook,
  ROUTER_NAME,
  shHook,
} from '../../features/setup/launch';
import {
  PACKAGE_IDENTITY,
  packagedHook,
  packagedServer,
  teamHookForEitherShell,
} from '../../features/setup/portable';
import type { Settings } from '../../library/hostRules/setupRecord';
import { SKILL_TOOL_NAMES } from '../../routing/ownTools';
import type { Adapter } from '../adapter';
import { geminiFolders } from './folders';
import { readyForEscaping, recallFrom } from './recall';
import { geminiRules } from './rules';

const SKILL_TOOL = 'activate_skill';
/** What it puts after a prompt that names files with `@`. */
const ATTACHMENTS = '\n--- Content from referenced files ---';

const toolSchema = z.object({
  tool_name: z.string(),
  mcp_context: z.object({ server_name: z.string() }).optional(),
  tool_response: z.object({ error: z.unknown().optional() }).optional().catch(undefined),
});

export const gemini: Adapter = {
  name: 'gemini',
  rules: geminiRules,
  title: 'Gemini CLI',
  clientName: /^gemini-cli/,
  readsOnlyWorkspace: true,
  eventOf,
  hooksPath,
  routingSettings: (place) => ({
    [hooksPath(place)]: {
      ...hookSettings(commandFor(place.folders)),
      mcpServers: { [ROUTER_NAME]: launchOf(place.folders, 'mcp') },
    },
  }),
  teamSettings: ({ root }) => ({
    [join(root, '.gemini', 'settings.json')]: hookSettings(teamHookForEitherShell('gemini')),
  }),
  package: {
    name: 'gemini',
    files: {
      'gemini-extension.json': {
        ...PACKAGE_IDENTITY,
        mcpServers: { [ROUTER_NAME]: packagedServer('${extensionPath}') },
      },
      'hooks/hooks.json': hookSettings(packagedHook('gemini', '${extensionPath}')),
    },
  },
  listingSettings: (place) => ({ path: hooksPath(place), settings: { skills: { enabled: false } } }),
  listingCaveat: () =>
    'Gemini CLI no longer completes /name for a skill. Type it in full, and the router serves it.',
  worktreeLacks: 'the hooks and the router’s tools',
};

function eventOf(fields: Record<string, unknown>): HookEvent | undefined {
  const { eventName, session, cwd, transcript } = readFields(commonFieldsSchema, fields);
  switch (eventName) {
    case 'BeforeAgent': {
      const { prompt } = readFields(z.object({ prompt: z.string() }), fields);
      return {
        ...promptFields(prompt.split(ATTACHMENTS, 1)[0]!),
        session,
        cwd,
        stamp: fieldOf(fields, 'timestamp'),
        recall: () => (transcript ? recallFrom(transcript) : undefined),
        answer: (addition) =>
          promptAnswer(eventName, { ...addition, context: readyForEscaping(addition.context) }),
      };
    }
    case 'BeforeTool':
    case 'AfterTool': {
      const { tool_name: name, mcp_context: mcp, tool_response: response } = readFields(toolSchema, fields);
      if (response?.error) return undefined;
      return {
        kind: 'tool',
        session,
        name,
        input: fields.tool_input,
        skill: name === SKILL_TOOL ? fieldOf(fields.tool_input, 'name') : undefined,
        // It gives no id. Its transcript shows the tool and the skill's name.
        callId: `${name} ${fieldOf(fields.tool_input, 'name')}`,
        hasRun: eventName === 'AfterTool',
        isSubagent: false,
        serverAmong: () => mcp?.server_name,
        refuse: (reason) => ({ decision: 'deny', reason }),
      };
    }
    default:
      return undefined;
  }
}

function hooksPath({ root, folders }: Place): string {
  return join(root === undefined ? geminiFolders(folders).own : join(root, '.gemini'), 'settings.json');
}

function commandFor(folders: UserFolders): string {
  return (process.platform === 'win32' ? powerShellHook : shHook)('gemini', folders);
}

/** Its terminal shows a hook's name beside what the hook says, or else the whole command. */
function hookSettings(command: string): Settings {
  const hooks = [{ type: 'command', name: ROUTER_NAME, command, timeout: HOOK_TIMEOUT_SECONDS * 1000 }];
  return {
    hooks: {
      BeforeAgent: [{ hooks }],
      BeforeTool: [{ matcher: `^mcp_|^${SKILL_TOOL}$`, hooks }],
      AfterTool: [{ matcher: `${SKILL_TOOL_NAMES.load}$|^${SKILL_TOOL}$`, hooks }],
    },
  };
}
