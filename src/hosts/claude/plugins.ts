import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { uniq } from 'es-toolkit';
import * as z from 'zod';
import { isInside, realPathOf, resolveTyped } from '../../base/paths';
import { type PluginInstall, subfolders } from '../../library/discovery/plugins';
import type { Surroundings } from '../../library/hostRules/rules';
import { mergedTables } from '../../library/hostRules/settingsFiles';
import { list } from '../../library/lenient';
import { claudeFolders } from './folders';
import { lockOn, type SettingsFile } from './settings';

const manifestSchema = z.object({ name: z.string().optional() });
const installsSchema = z.object({
  plugins: z
    .record(z.string(), list(z.object({ installPath: z.string(), projectPath: z.string().optional() })))
    .default({}),
});
const marketplacesSchema = z.record(z.string(), z.object({ installLocation: z.string().optional() }));

/** Old versions linger in the cache, so only the list of installs says which one counts. */
export function pluginsOf(
  files: readonly SettingsFile[],
  { roots, folders, log }: Surroundings,
): PluginInstall[] {
  const store = claudeFolders(folders).plugins;
  const enabled = mergedTables(files.map(({ enabledPlugins }) => enabledPlugins));
  const installed = log.readHostFile(join(store, 'installed_plugins.json'), installsSchema)?.plugins ?? {};
  const marketplaces = log.readHostFile(join(store, 'known_marketplaces.json'), marketplacesSchema);
  const isHere = (project: string): boolean =>
    roots.some((root) => isInside(realPathOf(project) ?? project, root));
  return Object.entries(installed).flatMap(([id, installs]) => {
    const install =
      installs.find(({ projectPath }) => projectPath && isHere(projectPath)) ??
      installs.find(({ projectPath }) => !projectPath);
    if (!install) return [];
    const [name, market = ''] = id.split(/@(?=[^@]*$)/);
    return {
      root: resolveTyped(install.installPath, store, folders.home),
      name,
      enabled: enabled.get(id),
      marketplace: marketplaces?.[market]?.installLocation ?? join(store, 'marketplaces', market),
    };
  });
}

/** A folder of skills may hold whole plugins, which go by `name@skills-dir`. */
export function pluginsAmongSkills(
  files: readonly SettingsFile[],
  surroundings: Surroundings,
): PluginInstall[] {
  const { roots, own, log } = surroundings;
  if (lockOn('skills', files, surroundings)) return [];
  const enabled = mergedTables(files.map(({ enabledPlugins }) => enabledPlugins));
  return uniq([own, ...roots.map((root) => join(root, '.claude'))]).flatMap((base) =>
    subfolders(join(base, 'skills'))
      .filter((root) => existsSync(join(root, '.claude-plugin')))
      .flatMap((root) => {
        const manifest = log.readHostFile(join(root, '.claude-plugin', 'plugin.json'), manifestSchema);
        const name = manifest?.name ?? basename(root);
        const isInProject = base !== own;
        return manifest
          ? [{ root, name, enabled: enabled.get(`${name}@skills-dir`), isAmongSkills: true, isInProject }]
          : [];
      }),
  );
}
