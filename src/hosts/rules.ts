import type { HostRules } from '../library/hostRules/rules';
import { RootFinder } from '../workspace/roots';
import { claudeRules } from './claude/rules';
import { codexRules } from './codex/rules';
import { copilotRules } from './copilot/rules';
import { cursorRules } from './cursor/rules';
import { geminiRules } from './gemini/rules';
import { opencodeRules } from './opencode/rules';

/** In order of precedence. */
export const HOST_RULES: readonly HostRules[] = [
  copilotRules,
  claudeRules,
  cursorRules,
  codexRules,
  geminiRules,
  opencodeRules,
];

export const ROOTS = new RootFinder(HOST_RULES);
