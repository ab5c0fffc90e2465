import { claudeRules } from './claude/rules';
import { codexRules } from './codex/rules';
import { copilotRules } from './copilot/rules';
import { cursorRules } from './cursor/rules';
import { geminiRules } from './gemini/rules';
import { opencodeRules } from './opencode/rules';
import type { HostRules } from '../library/hostRules/rules';

/** Outside any host, an earlier host's folder wins a clash. */
export const HOST_RULES: readonly HostRules[] = [
  copilotRules,
  claudeRules,
  cursorRules,
  codexRules,
  geminiRules,
  opencodeRules,
];
