import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { uniq } from 'es-toolkit';
import * as z from 'zod';
import { quietly } from '../../base/errors';
import { isInside } from '../../base/paths';
import { mainCheckoutOf } from '../../base/repository';
import type { Surroundings } from '../../library/hostRules/rules';
import {
  enabledPluginsSchema,
  projectSettingsPaths,
  readSettingsFiles,
} from '../../library/hostRules/settingsFiles';
import { claudeFolders } from './folders';

const settingsSchema = z.object({
  enabledPlugins: enabledPluginsSchema,
  skillOverrides: z.record(z.string(), z.string().catch('on')).default({}),
  permissions: z.object({ deny: z.array(z.string()).default([]) }).optional(),
  disableAllHooks: z.boolean().optional(),
  allowManagedHooksOnly: z.boolean().optional(),
  // It takes a value that it cannot read as true.
  strictPluginOnlyCustomization: z
    .union([z.boolean(), z.array(z.string())])
    .optional()
    .catch(true),
});

export type SettingsFile = z.infer<typeof settingsSchema> & { path: string };

export function settingsFilesOf(surroundings: Surroundings): SettingsFile[] {
  return readSettingsFiles(settingsPaths(surroundings), settingsSchema, surroundings.log);
}

/** The one that wins first. A worktree has the local settings of its main checkout. */
function settingsPaths({ roots, folders, own, log }: Surroundings): string[] {
  const dropIns = log.consult(join(claudeFolders(folders).managed, 'managed-settings.d'));
  return uniq([
    ...(quietly(() => readdirSync(dropIns)) ?? [])
      .filter((name) => /^[^.].*\.json$/.test(name))
      .sort()
      .reverse()
      .map((name) => join(dropIns, name)),
    join(claudeFolders(folders).managed, 'managed-settings.json'),
    ...roots
      .flatMap((root) => mainCheckoutOf(root) ?? [])
      .map((main) => join(main, '.claude', 'settings.local.json')),
    ...projectSettingsPaths(roots, '.claude'),
    join(own, 'settings.json'),
  ]);
}

export function managedAmong(files: readonly SettingsFile[], { folders }: Surroundings): SettingsFile[] {
  return files.filter(({ path }) => isInside(claudeFolders(folders).managed, path));
}

/** The administrator's file that allows `surface` to come from plugins and managed settings only, if one does. */
export function lockOn(
  surface: string,
  files: readonly SettingsFile[],
  surroundings: Surroundings,
): SettingsFile | undefined {
  const stated = managedAmong(files, surroundings).filter(
    (file) => file.strictPluginOnlyCustomization !== undefined,
  );
  const deciding = stated.find(
    ({ strictPluginOnlyCustomization: lock }) => !Array.isArray(lock) || lock.includes(surface),
  );
  return deciding?.strictPluginOnlyCustomization ? deciding : undefined;
}
