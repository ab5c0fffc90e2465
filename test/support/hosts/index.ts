import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { gemini } from './gemini';
import type { RealHost } from './host';
import { opencode } from './opencode';

export const REAL_HOSTS: RealHost[] = [copilot, claude, codex, gemini, opencode];
