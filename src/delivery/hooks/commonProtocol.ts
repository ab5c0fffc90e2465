import * as z from 'zod';
import { splitToolName } from '../../language/toolNames';
import type { Addition } from './events';

// Claude Code's shapes for a hook's events and answers, which Codex and Gemini CLI have taken up.

export const commonFieldsSchema = z
  .looseObject({
    hook_event_name: z.string(),
    session_id: z.string().min(1),
    cwd: z.string().optional(),
    transcript_path: z.string().optional().catch(undefined),
  })
  .transform(({ hook_event_name: eventName, session_id: session, cwd, transcript_path: transcript }) => ({
    eventName,
    session,
    cwd,
    transcript,
  }));

export function promptAnswer(hookEventName: string, { context, summary, notices }: Addition): object {
  const line = [summary, ...notices].filter(Boolean).join(' ');
  return {
    ...(context && { hookSpecificOutput: { hookEventName, additionalContext: context } }),
    ...(line && { systemMessage: `Context Router: ${line}` }),
  };
}

export function toolRefusal(reason: string): object {
  return {
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: reason,
    },
  };
}

export function serverIn(toolName: string): string | undefined {
  return toolName.startsWith('mcp__') ? splitToolName(toolName)?.server : undefined;
}
