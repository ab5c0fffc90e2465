import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { uniq } from 'es-toolkit';
import * as z from 'zod';
import { isRecord } from '../../base/collections';
import { quietly } from '../../base/errors';
import { nameMatcher, pathMatcher } from '../../base/globs';
import { isInside, realPathOf, resolveTyped, selfAndAncestors, withForwardSlashes } from '../../base/paths';
import { mainCheckoutOf } from '../../base/repository';
import { KINDS, type Location } from '../../library/discovery/locations';
import { serverKeysOf, serverNamesInFiles } from '../../library/discovery/mcpServers';
import { type PluginInstall, subfolders } from '../../library/discovery/plugins';
import { SKIPPED_FOLDERS } from '../../library/discovery/walk';
import type { FoldersByKind, HostRules, Surroundings, Switch } from '../../library/hostRules/rules';
import {
  enabledPluginsSchema,
  insertedBySetup,
  mergedTables,
  projectSettingsPaths,
  readSettingsFiles,
} from '../../library/hostRules/settingsFiles';
import { list } from '../../library/lenient';
import type { Entry } from '../../library/types';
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
const manifestSchema = z.object({ name: z.string().optional() });
const installsSchema = z.object({
  plugins: z
    .record(z.string(), list(z.object({ installPath: z.string(), projectPath: z.string().optional() })))
    .default({}),
});
const marketplacesSchema = z.record(z.string(), z.object({ installLocation: z.string().optional() }));

type SettingsFile = z.infer<typeof settingsSchema> & { path: string };

export const claudeRules: HostRules = {
  name: 'claude',
  foldersOf: claudeFolders,
  projectFolders: foldersUnder('.claude'),
  personalFolders: foldersUnder,
  readSettings(surroundings) {
    const files = readSettingsFiles(settingsPaths(surroundings), settingsSchema, surroundings.log);
    const amongSkills = pluginsAmongSkills(files, surroundings);
    return {
      locations: [...managedLocations(surroundings), ...nestedLocations(surroundings)],
      plugins: [...pluginsOf(files, surroundings), ...amongSkills],
      serverNames: serverNamesOf(surroundings),
      switches: [
        ...overrides(files, surroundings),
        denials(files),
        disabledFolders(amongSkills),
        pluginsOnly(files, surroundings),
        unopenedPaths(surroundings),
      ],
    };
  },
  hooksSwitchedOff(surroundings) {
    const files = readSettingsFiles(settingsPaths(surroundings), settingsSchema, surroundings.log);
    const deciding = files.find(({ disableAllHooks }) => disableAllHooks !== undefined);
    if (deciding?.disableAllHooks) return `disableAllHooks is set in ${deciding.path}.`;
    const managed = managedAmong(files, surroundings).find(
      (file) => file.allowManagedHooksOnly !== undefined,
    );
    if (managed?.allowManagedHooksOnly) return `allowManagedHooksOnly is set in ${managed.path}.`;
    const lock = lockOn('hooks', files, surroundings);
    const hasPlugin = pluginsOf(files, surroundings).some(
      ({ name, enabled }) => name === 'context-router' && enabled,
    );
    return lock && !hasPlugin
      ? `strictPluginOnlyCustomization in ${lock.path} allows only plugins’ hooks.`
      : undefined;
  },
  nameOf(path, { path: folder, kind, owner, qualifier }, ownName) {
    const steps = relative(folder, path).split(sep);
    const between = steps.slice(0, -1);
    const inPlugin = (...parts: string[]): string => [...(owner ? [owner] : []), ...parts].join(':');
    if (kind === 'command') return inPlugin(...between, basename(path).replace(/\.md$/i, ''));
    if (kind === 'agent') return owner ? inPlugin(...between, ownName) : ownName;
    // It does not look into folders of skills.
    if (between.length > 1) return undefined;
    if (owner) return inPlugin(ownName);
    const name = basename(dirname(path));
    return qualifier?.contested.includes(name) ? `${qualifier.prefix}:${name}` : name;
  },
  rankOf({ kind, scope, isManaged }) {
    const scopes =
      kind === 'agent' ? ['workspace', 'personal', 'plugin'] : ['personal', 'workspace', 'plugin'];
    // Any skill beats a command.
    return (kind === 'command' ? scopes.length + 1 : 0) + (isManaged ? 0 : 1 + scopes.indexOf(scope));
  },
};

function foldersUnder(base: string): FoldersByKind {
  return { skill: [join(base, 'skills')], agent: [join(base, 'agents')], command: [join(base, 'commands')] };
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

function managedAmong(files: readonly SettingsFile[], { folders }: Surroundings): SettingsFile[] {
  return files.filter(({ path }) => isInside(claudeFolders(folders).managed, path));
}

/** The administrator's file that allows `surface` to come from plugins and managed settings only, if one does. */
function lockOn(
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

function pluginsOnly(files: readonly SettingsFile[], surroundings: Surroundings): Switch {
  const [skills, agents] = ['skills', 'agents'].map((surface) => lockOn(surface, files, surroundings));
  const claudeManaged = claudeFolders(surroundings.folders).managed;
  const managed = realPathOf(claudeManaged) ?? claudeManaged;
  return {
    effect: 'off',
    reach: 'host',
    covers: ({ kind, scope, path, hostNames }) =>
      (kind === 'agent' ? agents : skills) !== undefined &&
      !(scope === 'plugin' && 'claude' in hostNames) &&
      !isInside(managed, path),
  };
}

function managedLocations({ folders, log }: Surroundings): Location[] {
  const managed = foldersUnder(join(claudeFolders(folders).managed, '.claude'));
  return KINDS.flatMap((kind) =>
    managed[kind]
      .filter((path) => existsSync(log.consult(path)))
      .map((path): Location => ({ path, kind, scope: 'personal', isManaged: true })),
  );
}

/** A folder below the start brings its skills once a file in it is in play. */
function nestedLocations({ roots, own, log, caller }: Surroundings): Location[] {
  const [start] = roots;
  if (start === undefined) return [];
  const skillsOf = (folder: string): string => join(folder, '.claude', 'skills');
  const isBelowStart = (folder: string): boolean =>
    folder !== start &&
    isInside(start, folder) &&
    !relative(start, folder)
      .split(sep)
      .some((name) => SKIPPED_FOLDERS.has(name));
  const reachedBy = (inPlay: readonly string[]): string[] =>
    uniq(inPlay.flatMap(selfAndAncestors)).filter(
      (folder) => isBelowStart(folder) && existsSync(skillsOf(folder)),
    );
  return log.askOf(caller?.files ?? [], reachedBy).map((folder) => ({
    path: skillsOf(folder),
    kind: 'skill',
    scope: 'workspace',
    qualifier: {
      prefix: withForwardSlashes(relative(start, folder)),
      contested: [...roots.map(skillsOf), join(own, 'skills')]
        .flatMap(subfolders)
        .map((path) => basename(path)),
    },
  }));
}

/** Those that `setup --listing off` wrote only drop a skill from the listing, and leave it to the router. */
function overrides(files: readonly SettingsFile[], surroundings: Surroundings): Switch[] {
  const sharedPaths = projectSettingsPaths(surroundings.roots, '.claude');
  const usersOwn = files.map((file) => {
    const entries = Object.entries(file.skillOverrides);
    const unlisted = entries.length > 0 ? insertedBySetup(file, 'skillOverrides', surroundings) : undefined;
    // A repository's settings may switch the user's skills off, but not back on.
    const isShared = basename(file.path) === 'settings.json' && sharedPaths.includes(file.path);
    const counts = ([name, state]: [string, string]): boolean =>
      unlisted?.get(name) !== state && (!isShared || state === 'off' || state === 'user-invocable-only');
    return Object.fromEntries(entries.filter(counts));
  });
  const isSetTo = (state: string, tables: readonly Record<string, string>[]): Switch['covers'] => {
    const states = mergedTables(tables);
    return ({ kind }, names) => kind !== 'agent' && names.some((name) => states.get(name) === state);
  };
  const tables = files.map(({ skillOverrides }) => skillOverrides);
  const isKeptFromTool = isSetTo('user-invocable-only', tables);
  return [
    { effect: 'off', reach: 'router', covers: isSetTo('off', usersOwn) },
    { effect: 'manual-only', reach: 'router', covers: isSetTo('user-invocable-only', usersOwn) },
    // A skill may come to need the Skill tool after set-up has unlisted it. A conversation cannot run it then.
    {
      effect: 'manual-only',
      reach: 'host',
      covers: (entry, ...rest) =>
        surroundings.caller?.files !== undefined && entry.needsHost && isKeptFromTool(entry, ...rest),
    },
  ];
}

/** `Skill`, `Skill(name)`, `Skill(name *)` or `Skill(name:*)` in any settings file, and the same for agents. */
function denials(files: readonly SettingsFile[]): Switch {
  const rules = files
    .flatMap(({ permissions }) => permissions?.deny ?? [])
    .flatMap((rule) => {
      const [, tool, pattern = '*'] = /^(Skill|Agent|Task)(?:\(\s*\/?(.*?)\s*\))?$/.exec(rule.trim()) ?? [];
      const matchers = [pattern, pattern.replace(/[ :]\*$/, '')].map(nameMatcher);
      return tool ? [{ isForAgents: tool !== 'Skill', matchers }] : [];
    });
  return {
    effect: 'off',
    reach: 'host',
    covers: ({ kind }, names) =>
      rules.some(
        ({ isForAgents, matchers }) =>
          isForAgents === (kind === 'agent') && matchers.some((matches) => names.some(matches)),
      ),
  };
}

/** A skill with `paths` waits for a file that matches. Its own file is in play once the conversation has had it. */
function unopenedPaths({ roots, caller, log }: Surroundings): Switch {
  const files = caller?.files;
  const isAwaited = ({ path, paths }: Entry, file: string): boolean => {
    const bases = [...roots, ...path.split(`${sep}.claude${sep}`, 1)].filter((base) => isInside(base, file));
    const matchers = paths.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]).map(pathMatcher);
    return bases.some((base) =>
      matchers.some((matches) => matches(withForwardSlashes(relative(base, file)))),
    );
  };
  return {
    effect: 'off',
    reach: 'host',
    covers: (entry) =>
      entry.kind === 'skill' &&
      entry.paths.length > 0 &&
      files !== undefined &&
      !log.askOf(files, (inPlay) =>
        inPlay.some((file) => file === entry.path || (!/skill\.md$/i.test(file) && isAwaited(entry, file))),
      ),
  };
}

/** Old versions linger in the cache, so only the list of installs says which one counts. */
function pluginsOf(files: readonly SettingsFile[], { roots, folders, log }: Surroundings): PluginInstall[] {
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
function pluginsAmongSkills(files: readonly SettingsFile[], surroundings: Surroundings): PluginInstall[] {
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

/** A SKILL.md at the top of such a plugin goes with it. */
function disabledFolders(plugins: readonly PluginInstall[]): Switch {
  const roots = plugins.filter(({ enabled }) => enabled === false).map(({ root }) => root);
  return {
    effect: 'off',
    reach: 'router',
    covers: (_entry, _names, foundAt) => foundAt.some((path) => roots.some((root) => isInside(root, path))),
  };
}

function serverNamesOf({ roots, folders, own, log }: Surroundings): string[] {
  const schema = z.record(z.string(), z.unknown()).transform(({ mcpServers, projects }) => {
    const spellings = roots.flatMap((root) => [root, withForwardSlashes(root)]);
    const here = spellings.map((root) => (isRecord(projects) ? projects[root] : undefined)).filter(isRecord);
    return [mcpServers, ...here.map((project) => project.mcpServers)].flatMap(serverKeysOf);
  });
  const projectFiles = roots.map((root) => join(root, '.mcp.json'));
  return [
    ...serverNamesInFiles(projectFiles, log),
    ...[folders.home, own].flatMap((base) => log.readHostFile(join(base, '.claude.json'), schema) ?? []),
  ];
}
