import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { quietly } from '../../base/errors';
import { realPathOf, resolveTyped } from '../../base/paths';
import type { Location } from '../../library/discovery/locations';
import { serverNamesInFiles } from '../../library/discovery/mcpServers';
import { type PluginInstall, subfolders } from '../../library/discovery/plugins';
import type { HostRules, Surroundings, Switch } from '../../library/hostRules/rules';
import {
  enabledPluginsSchema,
  insertedBySetup,
  mergedTables,
  projectSettingsPaths,
  readSettingsFiles,
} from '../../library/hostRules/settingsFiles';
import { flag, texts } from '../../library/lenient';
import { claudeFolders } from '../claude/folders';
import { copilotFolders } from './folders';

const settingsSchema = z.object({
  enabledPlugins: enabledPluginsSchema,
  disabledSkills: texts.default([]),
  skillDirectories: texts.default([]),
  disableAllHooks: flag.optional(),
});
const installsSchema = z.object({
  installedPlugins: z
    .array(z.object({ name: z.string(), cache_path: z.string(), enabled: flag }).partial())
    .default([]),
});
const editorInstallsSchema = z.object({
  installed: z.array(z.object({ pluginUri: z.string(), name: z.string().optional() })).default([]),
});

type SettingsFile = z.infer<typeof settingsSchema> & { path: string };

/** Copilot's command line, and VS Code's chat, which runs on it. */
export const copilotRules: HostRules = {
  name: 'copilot',
  foldersOf: copilotFolders,
  projectFolders: {
    skill: ['.github/skills', '.agents/skills', '.claude/skills'],
    agent: ['.github/agents', '.claude/agents'],
    command: ['.github/prompts', '.claude/commands'],
  },
  personalFolders: (own, folders) => ({
    skill: [own, join(folders.home, '.agents'), claudeFolders(folders).own].map((base) =>
      join(base, 'skills'),
    ),
    agent: [own, claudeFolders(folders).own].map((base) => join(base, 'agents')),
    command: [],
  }),
  readSettings(surroundings) {
    const { roots, folders, own, log } = surroundings;
    const personalPath = join(own, 'settings.json');
    const files = settingsFilesOf(surroundings);
    // A repository's settings must not bring in the skills of another project.
    const added = files.find(({ path }) => path === personalPath)?.skillDirectories ?? [];
    const serverFiles = roots.flatMap((root) =>
      ['.vscode/mcp.json', '.mcp.json', '.github/mcp.json'].map((name) => join(root, name)),
    );
    return {
      locations: [...added, ...copilotFolders(folders).skills].map((typed): Location => ({
        path: resolveTyped(typed, roots[0] ?? folders.home, folders.home),
        kind: 'skill',
        scope: 'personal',
      })),
      plugins: [...pluginsOf(files, surroundings), ...editorPluginsOf(surroundings)],
      serverNames: serverNamesInFiles([...serverFiles, join(own, 'mcp-config.json')], log),
      switches: [disabledSkills(files, surroundings)],
    };
  },
  hooksSwitchedOff(surroundings) {
    const deciding = settingsFilesOf(surroundings).find(
      ({ disableAllHooks }) => disableAllHooks !== undefined,
    );
    return deciding?.disableAllHooks ? `disableAllHooks is set in ${deciding.path}.` : undefined;
  },
};

function settingsFilesOf({ roots, own, log }: Surroundings): SettingsFile[] {
  const paths = [...projectSettingsPaths(roots, '.github/copilot'), join(own, 'settings.json')];
  return readSettingsFiles(paths, settingsSchema, log);
}

function disabledSkills(files: readonly SettingsFile[], surroundings: Surroundings): Switch {
  const disabled = new Set(
    files
      .filter((file) => file.disabledSkills.length > 0)
      .flatMap((file) => {
        // `setup --listing off` disables skills in Copilot so that the router alone offers them.
        const unlisted = insertedBySetup(file, 'disabledSkills', surroundings);
        return file.disabledSkills.filter((name) => !unlisted.has(name));
      }),
  );
  return {
    effect: 'off',
    reach: 'router',
    note: 'Left out by disabledSkills in Copilot’s settings.',
    covers: ({ kind }, names) => kind !== 'agent' && names.some((name) => disabled.has(name)),
  };
}

function pluginsOf(files: readonly SettingsFile[], { own, log }: Surroundings): PluginInstall[] {
  const enabled = mergedTables(files.map(({ enabledPlugins }) => enabledPlugins));
  const records = log.readHostFile(join(own, 'config.json'), installsSchema)?.installedPlugins;
  return subfolders(log.consult(join(own, 'installed-plugins'))).flatMap((market) =>
    subfolders(log.consult(market)).map((root) => {
      const record = records?.find(
        ({ cache_path }) => cache_path && realPathOf(cache_path) === realPathOf(root),
      );
      const id = `${record?.name ?? basename(root)}@${basename(market)}`;
      return { root, name: record?.name, enabled: enabled.get(id) ?? record?.enabled };
    }),
  );
}

function editorPluginsOf({ folders, log }: Surroundings): PluginInstall[] {
  return ['.vscode', '.vscode-insiders']
    .map((build) => join(folders.home, build, 'agent-plugins', 'installed.json'))
    .flatMap((path) => log.readHostFile(path, editorInstallsSchema)?.installed ?? [])
    .flatMap(({ pluginUri, name }) => quietly(() => ({ root: fileURLToPath(pluginUri), name })) ?? []);
}
