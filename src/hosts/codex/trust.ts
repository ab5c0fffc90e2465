import { createHash } from 'node:crypto';
import { extname, join } from 'node:path';
import { snakeCase } from 'es-toolkit';
import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { compareText, isRecord } from '../../base/collections';
import { quietly } from '../../base/errors';
import { readText } from '../../base/files';
import { LIMITS } from '../../base/limits';
import { isSamePath } from '../../base/paths';
import { clipped, listed, quoted } from '../../base/wording';
import { hooksIn, type PlacedHook } from '../../features/setup/editing/hookEntries';
import type { Place } from '../../features/setup/host';
import { hookCalledBy } from '../../features/setup/launch';
import { maskSecrets } from '../../language/secrets';
import { readJson } from '../../library/documents';
import type { Adapter } from '../adapter';
import { codexFolders } from './folders';

// Codex runs a hook only if the user's config holds a hash of it, under its file and its position there.

const DEFAULT_TIMEOUT_SECONDS = 600;
const COMMAND_SHOWN = 60;

const trustSchema = z.object({
  hooks: z.object({
    state: z.record(z.string(), z.object({ trusted_hash: z.string(), enabled: z.boolean() }).partial()),
  }),
});

export function hooksInFile(path: string): PlacedHook[] {
  const text = quietly(() => readText(path, LIMITS.hostFileBytes));
  return hooksInText(path, text);
}

export function untrustedHooksStep(
  { root, folders }: Place,
  hookFiles: readonly string[],
): string | undefined {
  const config = quietly(() =>
    trustSchema.parse(
      parseToml(readText(join(codexFolders(folders).own, 'config.toml'), LIMITS.hostFileBytes)),
    ),
  );
  const states = Object.entries(config?.hooks.state ?? {});
  const isTrusted = (path: string, placed: PlacedHook): boolean => {
    const position = `:${positionOf(placed)}`;
    const [, state] =
      states.find(([key]) => key.endsWith(position) && isSamePath(key.slice(0, -position.length), path)) ??
      [];
    return state?.enabled !== false && state?.trusted_hash === hashOf(placed);
  };
  const isWaiting = hookFiles.some((path) =>
    hooksInFile(path).some((placed) => hookCalledBy(placed.hook) !== undefined && !isTrusted(path, placed)),
  );
  if (!isWaiting) return undefined;
  return `Codex runs no hook until you trust it. Start codex${root === undefined ? '' : ' here, trust the folder'} and accept under “Hooks need review”. Until then codex exec skips the router without a word.`;
}

export const movedHooksNote: NonNullable<Adapter['noteOn']> = ({ path, before, after }) => {
  if (!/(hooks\.json|config\.toml)$/.test(path) || path.includes('installed-plugins')) return undefined;
  const ownIn = (text?: string): PlacedHook[] =>
    hooksInText(path, text).filter(({ hook }) => hookCalledBy(hook) === undefined);
  const positions = ownIn(after).map(positionOf);
  const moved = ownIn(before)
    .filter((placed, at) => positionOf(placed) !== positions[at])
    .map(
      ({ event, hook }) => `${event} ${quoted(clipped(maskSecrets(String(hook.command)), COMMAND_SHOWN))}`,
    );
  if (moved.length === 0) return undefined;
  return `Codex trusts a hook by its place in ${path}, and these of yours have moved up: ${listed(moved)}. They do not run until you start codex and trust them again, under “Hooks need review”.`;
};

function hooksInText(path: string, text = ''): PlacedHook[] {
  const settings = quietly(() =>
    extname(path) === '.toml' ? parseToml(text.replace(/^\uFEFF/, '')) : readJson(text).value,
  );
  return isRecord(settings) ? hooksIn(settings.hooks) : [];
}

function positionOf({ event, keys: [, , group, , hook] }: PlacedHook): string {
  return `${snakeCase(event)}:${group}:${hook}`;
}

/** As Codex 0.177 works it out: over the hook as it runs on this system, with its defaults and with sorted keys. */
function hashOf({ event, group, hook: { commandWindows, ...hook } }: PlacedHook): string {
  const command = (process.platform === 'win32' && commandWindows) || hook.command;
  const identity = {
    event_name: snakeCase(event),
    matcher: group.matcher,
    hooks: [{ async: false, timeout: DEFAULT_TIMEOUT_SECONDS, ...hook, command }],
  };
  const sorted = (_key: string, value: unknown): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value;
  return `sha256:${createHash('sha256').update(JSON.stringify(identity, sorted)).digest('hex')}`;
}
