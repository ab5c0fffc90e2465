import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { receiptsPathIn, type UserFolders } from '../../base/userFolders';
import { flag, texts } from '../lenient';
import type { ScanLog } from '../scanLog';

const settingsSchema = z.object({
  enabledPlugins: z.record(z.string(), flag.catch(true)).default({}),
  skillOverrides: z.record(z.string(), z.string().catch('on')).default({}),
  disabledSkills: texts.default([]),
});

const insertionSchema = z.object({ keys: z.array(z.string()), members: z.array(z.looseObject({})) });
const receiptsSchema = z.object({ receipts: z.array(z.object({ insertions: z.array(insertionSchema) })) });

export type HostSettings = z.infer<typeof settingsSchema>;

const MANAGED_CLAUDE_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export function readClaudeSettings(
  roots: readonly string[],
  folders: UserFolders,
  log: ScanLog,
): HostSettings {
  const managed = MANAGED_CLAUDE_FOLDERS[process.platform] ?? '/etc/claude-code';
  const files = [...inProjects(roots, '.claude'), join(folders.claude, 'settings.json')];
  return merge([join(managed, 'managed-settings.json'), ...files], log);
}

export function readCopilotSettings(
  roots: readonly string[],
  folders: UserFolders,
  log: ScanLog,
): HostSettings {
  const settings = merge(
    [...inProjects(roots, '.github/copilot'), join(folders.copilot, 'settings.json')],
    log,
  );
  if (settings.disabledSkills.length === 0) return settings;
  const unlisted = unlistedBySetup(folders, log);
  return { ...settings, disabledSkills: settings.disabledSkills.filter((name) => !unlisted.has(name)) };
}

/** `setup --listing off` disables skills in Copilot so that the router alone offers them. */
function unlistedBySetup({ data }: UserFolders, log: ScanLog): Set<unknown> {
  const receipts = log.readHostFile(receiptsPathIn(data), receiptsSchema)?.receipts ?? [];
  const added = receipts
    .flatMap(({ insertions }) => insertions)
    .filter(({ keys }) => keys[0] === 'disabledSkills');
  return new Set(added.flatMap(({ members }) => members.map(({ value }) => value)));
}

function inProjects(roots: readonly string[], folder: string): string[] {
  return roots.flatMap((root) =>
    ['settings.local.json', 'settings.json'].map((name) => join(root, folder, name)),
  );
}

/** The first file wins. */
function merge(paths: readonly string[], log: ScanLog): HostSettings {
  const merged: HostSettings = { enabledPlugins: {}, skillOverrides: {}, disabledSkills: [] };
  for (const path of paths.toReversed()) {
    const settings = log.readHostFile(path, settingsSchema);
    if (!settings && existsSync(path))
      log.notices.push(`${path} cannot be read, so any plugin or skill that it switches off is in use.`);
    Object.assign(merged.enabledPlugins, settings?.enabledPlugins);
    Object.assign(merged.skillOverrides, settings?.skillOverrides);
    merged.disabledSkills.push(...(settings?.disabledSkills ?? []));
  }
  return merged;
}
