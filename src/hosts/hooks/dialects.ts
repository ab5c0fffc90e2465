import * as z from 'zod';
import { Refusal } from '../../base/errors';
import { keyOf, splitToolName } from '../../text/toolNames';
import type { Host } from '../host';

/** What a prompt hook has to say. */
export interface Addition {
  /** For the model. It may be empty. */
  context: string;
  /** For the user. */
  notices: readonly string[];
}

export interface PromptEvent {
  kind: 'prompt';
  session: string;
  cwd?: string;
  text: string;
  /** The same for each hook that a host runs on one prompt. */
  stamp?: string;
  /** In characters. */
  room: number;
  answer: (addition: Addition) => object;
}

export interface ToolEvent {
  kind: 'tool';
  session: string;
  name: string;
  input: unknown;
  /** False before the call. One that fails or is declined has no such second event. */
  hasRun: boolean;
  /** What a sub-agent reads does not reach the conversation that started it. */
  isSubagent: boolean;
  /** Undefined for one of the host's own tools. */
  serverAmong: (configured: readonly string[]) => string | undefined;
  refuse: (reason: string) => object;
}

/** The host has compacted or cleared the conversation, so what was added to it is gone. */
export interface ForgetEvent {
  kind: 'forget';
  session: string;
}

export type HookEvent = PromptEvent | ToolEvent | ForgetEvent;

/** The most that has been seen to reach the model whole. */
const COPILOT_ROOM = 40_000;
/** Claude Code replaces anything longer with a preview. */
const CLAUDE_ROOM = 10_000;
const COPILOTS_OWN_SERVER = 'github-mcp-server';

/** Undefined for an event that is none of the router's business. */
export function eventOf(host: Host, payload: unknown): HookEvent | undefined {
  const fields = read(z.record(z.string(), z.unknown()), payload);
  return host === 'copilot' ? copilotEvent(fields) : claudeEvent(fields);
}

/** Copilot's payloads do not name their event. */
function copilotEvent(fields: Record<string, unknown>): HookEvent | undefined {
  if ('hook_event_name' in fields) return undefined;
  const { sessionId: session, cwd } = read(
    z.object({ sessionId: z.string().min(1), cwd: z.string().optional() }),
    fields,
  );
  if ('transformedPrompt' in fields) {
    const { prompt, transformedPrompt, timestamp } = read(
      z.object({
        prompt: z.string(),
        transformedPrompt: z.string(),
        timestamp: z.coerce.string().optional(),
      }),
      fields,
    );
    const answer = ({ context, notices }: Addition): object => {
      const added = [context, ...notices.map((notice) => `Tell the user, from Context Router: ${notice}`)];
      if (added.every((text) => text === '')) return {};
      return { modifiedTransformedPrompt: [transformedPrompt, ...added.filter(Boolean)].join('\n\n') };
    };
    return { kind: 'prompt', session, cwd, text: prompt, stamp: timestamp, room: COPILOT_ROOM, answer };
  }
  if ('toolName' in fields) {
    const name = read(z.object({ toolName: z.string() }), fields).toolName;
    return {
      kind: 'tool',
      session,
      name,
      input: fields.toolArgs,
      hasRun: 'toolResult' in fields,
      // A sub-agent has a session of its own.
      isSubagent: false,
      serverAmong: (configured) => copilotServerOf(name, configured),
      refuse: (reason) => ({ permissionDecision: 'deny', permissionDecisionReason: reason }),
    };
  }
  return 'trigger' in fields ? { kind: 'forget', session } : undefined;
}

/** Copilot calls an MCP tool `<server>-<tool>`, with nothing else to tell it from its own. */
function copilotServerOf(tool: string, configured: readonly string[]): string | undefined {
  const [longest] = [...configured, COPILOTS_OWN_SERVER]
    .filter((server) => tool[server.length] === '-' && keyOf(tool.slice(0, server.length)) === keyOf(server))
    .sort((a, b) => b.length - a.length);
  return configured.find((server) => server === longest);
}

function claudeEvent(fields: Record<string, unknown>): HookEvent | undefined {
  // Copilot runs the hooks in Claude Code's settings too, and drops what they add.
  if ('timestamp' in fields && process.env.COPILOT_CLI) return undefined;
  const common = z.object({
    hook_event_name: z.string(),
    session_id: z.string().min(1),
    cwd: z.string().optional(),
  });
  const { hook_event_name: hookEventName, session_id: session, cwd } = read(common, fields);
  switch (hookEventName) {
    case 'UserPromptSubmit':
      return {
        kind: 'prompt',
        session,
        cwd,
        text: read(z.object({ prompt: z.string() }), fields).prompt,
        room: CLAUDE_ROOM,
        answer: ({ context, notices }) => ({
          ...(context && { hookSpecificOutput: { hookEventName, additionalContext: context } }),
          ...(notices.length > 0 && { systemMessage: `Context Router: ${notices.join(' ')}` }),
        }),
      };
    case 'PreToolUse':
    case 'PostToolUse': {
      const name = read(z.object({ tool_name: z.string() }), fields).tool_name;
      return {
        kind: 'tool',
        session,
        name,
        input: fields.tool_input,
        hasRun: hookEventName === 'PostToolUse',
        isSubagent: 'agent_id' in fields,
        // Claude Code reaches the editor through a server of its own.
        serverAmong: () => (/^mcp__(?!ide__)/.test(name) ? splitToolName(name)?.server : undefined),
        refuse: (reason) => ({
          hookSpecificOutput: { hookEventName, permissionDecision: 'deny', permissionDecisionReason: reason },
        }),
      };
    }
    case 'SessionStart':
      return fields.source === 'compact' || fields.source === 'clear'
        ? { kind: 'forget', session }
        : undefined;
    case 'PreCompact':
      return { kind: 'forget', session };
    default:
      return undefined;
  }
}

function read<T>(schema: z.ZodType<T>, payload: unknown): T {
  const { data, error } = schema.safeParse(payload);
  if (error) throw new Refusal(`The host’s event is not as expected. ${z.prettifyError(error)}`);
  return data;
}
