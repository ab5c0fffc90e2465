import { join } from 'node:path';
import { uniq, uniqBy } from 'es-toolkit';
import { compareText, groupBy } from '../../base/collections';
import type { UserFolders } from '../../base/userFolders';
import { KINDS, type Location } from '../discovery/locations';
import { type Plugin, type PluginInstall, readPlugin } from '../discovery/plugins';
import type { ScanLog } from '../scanLog';
import type { Scope } from '../types';
import type { Caller, FoldersByKind, HostRules, Switch } from './rules';
import { HOST_RULES } from './table';

export interface HostSwitch extends Switch {
  host: string;
}

/** What all hosts' settings come to. */
export interface Survey {
  locations: Location[];
  plugins: Plugin[];
  serverNames: string[];
  switches: HostSwitch[];
}

export function projectLocations(root: string): Location[] {
  const usual = usualLocations('workspace', ({ projectFolders }) => projectFolders);
  return [
    { path: join(root, 'skills'), kind: 'skill', scope: 'workspace' },
    ...usual.map((location) => ({ ...location, path: join(root, location.path) })),
  ];
}

export function personalLocations(folders: UserFolders): Location[] {
  return usualLocations('personal', (rules) => rules.personalFolders(folders));
}

export function surveyHosts(
  roots: readonly string[],
  folders: UserFolders,
  caller: Caller | undefined,
  editorPlugins: readonly PluginInstall[],
  log: ScanLog,
): Survey {
  const settings = HOST_RULES.map(({ name: host, readSettings }) => ({
    host,
    ...readSettings({ roots, folders, log, files: host === caller?.host ? caller.files : undefined }),
  }));
  const readBy = (host: string, locations: readonly Location[]): Location[] =>
    locations.map((location) => ({ ...location, hosts: [host] }));
  const isCaller = ({ host }: { host: string }): boolean => host === caller?.host;
  // Another host's copy must not stand in for a plugin that the caller has, on or off.
  const disabled = settings.find(isCaller)?.plugins.filter(({ enabled }) => enabled === false) ?? [];
  const plugins = [...settings.filter(isCaller), ...settings.filter((each) => !isCaller(each))]
    .flatMap(({ host, plugins: installs }) =>
      installs
        .flatMap((install) => readPlugin(install, log) ?? [])
        .filter(({ name }) => isCaller({ host }) || !disabled.some((install) => install.name === name))
        .map((plugin) => ({ ...plugin, locations: readBy(host, plugin.locations) })),
    )
    .concat(editorPlugins.flatMap((install) => readPlugin(install, log) ?? []));
  return {
    locations: settings.flatMap(({ host, locations }) => readBy(host, locations)),
    plugins: uniqBy(plugins, ({ name }) => name).sort((a, b) => compareText(a.name, b.name)),
    serverNames: uniq(settings.flatMap(({ serverNames }) => serverNames)),
    switches: settings.flatMap(({ host, switches }) => switches.map((each) => ({ ...each, host }))),
  };
}

/** A folder that several hosts read is one location. */
function usualLocations(scope: Scope, foldersOf: (rules: HostRules) => FoldersByKind): Location[] {
  return KINDS.flatMap((kind) => {
    const readings = HOST_RULES.flatMap((rules) =>
      foldersOf(rules)[kind].map((path) => ({ path: join(path), rules })),
    );
    return [...groupBy(readings, ({ path }) => path)].map(([path, readers]) => ({
      path,
      kind,
      scope,
      hosts: readers.map(({ rules }) => rules.name),
      holdsToml: kind === 'agent' && readers.some(({ rules }) => rules.agentsAreToml),
    }));
  });
}
