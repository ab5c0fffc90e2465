import { claudeRules } from './claude';
import { codexRules } from './codex';
import { copilotRules } from './copilot';
import { cursorRules } from './cursor';
import type { HostRules } from './rules';

/** Outside any host, an earlier host's folder wins a clash. */
export const HOST_RULES: readonly HostRules[] = [copilotRules, claudeRules, cursorRules, codexRules];
