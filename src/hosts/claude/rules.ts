import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { uniq } from 'es-toolkit';
import * as z from 'zod';
import { isRecord } from '../../base/collections';
import { isInside, selfAndAncestors, withForwardSlashes } from '../../base/paths';
import { KINDS, type Location } from '../../library/discovery/locations';
import { serverKeysOf, serverNamesInFiles } from '../../library/discovery/mcpServers';
import { subfolders } from '../../library/discovery/plugins';
import { SKIPPED_FOLDERS } from '../../library/discovery/walk';
import { foldersUnder, type HostRules, type Surroundings } from '../../library/hostRules/rules';
import { claudeFolders } from './folders';
import { pluginsAmongSkills, pluginsOf } from './plugins';
import { lockOn, managedAmong, settingsFilesOf } from './settings';
import { switchesOf } from './switches';

export const claudeRules: HostRules = {
  name: 'claude',
  foldersOf: claudeFolders,
  projectFolders: foldersUnder('.claude'),
  personalFolders: foldersUnder,
  readSettings(surroundings) {
    const files = settingsFilesOf(surroundings);
    const amongSkills = pluginsAmongSkills(files, surroundings);
    return {
      locations: [...managedLocations(surroundings), ...nestedLocations(surroundings)],
      plugins: [...pluginsOf(files, surroundings), ...amongSkills],
      serverNames: serverNamesOf(surroundings),
      switches: switchesOf(files, amongSkills, surroundings),
    };
  },
  hooksSwitchedOff(surroundings) {
    const files = settingsFilesOf(surroundings);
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
