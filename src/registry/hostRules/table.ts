import { claudeRules } from './claude';
import { codexRules } from './codex';
import { copilotRules } from './copilot';
import { cursorRules } from './cursor';
import { geminiRules } from './gemini';
import { opencodeRules } from './opencode';
import type { HostRules } from './rules';

/** Outside any host, an earlier host's folder wins a clash. */
export const HOST_RULES: readonly HostRules[] = [
  copilotRules,
  claudeRules,
  cursorRules,
  codexRules,
  geminiRules,
  opencodeRules,
];
