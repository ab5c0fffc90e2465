import { Refusal } from '../base/errors';
import { listed } from '../base/wording';
import type { Adapter } from './adapter';
import { claude } from './claude/adapter';
import { codex } from './codex/adapter';
import { copilot } from './copilot/adapter';
import { gemini } from './gemini/adapter';
import { opencode } from './opencode/adapter';

/** The hosts that run the router through hooks. */
export const ADAPTERS: readonly Adapter[] = [copilot, claude, codex, gemini, opencode];
export const HOST_NAMES: readonly string[] = ADAPTERS.map(({ name }) => name);

export function adapterNamed(name: string): Adapter {
  const adapter = ADAPTERS.find((each) => each.name === name);
  if (!adapter) throw new Refusal(`Name one host: ${listed(HOST_NAMES, 'or')}.`);
  return adapter;
}
