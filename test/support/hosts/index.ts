import { claude } from './claude';
import { codex, olderCodex } from './codex';
import { copilot } from './copilot';
import { gemini } from './gemini';
import type { RealHost } from './host';
import { opencode, opencode2 } from './opencode';

export const REAL_HOSTS: RealHost[] = [copilot, claude, codex, gemini, opencode];
/** Those, and the other versions that people run. */
export const EVERY_VERSION: RealHost[] = [...REAL_HOSTS, olderCodex, opencode2];
