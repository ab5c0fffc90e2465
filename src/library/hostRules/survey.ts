import { join } from 'node:path';
import { uniq, uniqBy } from 'es-toolkit';
import { compareText, groupBy } from '../../base/collections';
import type { UserFolders } from '../../base/userFolders';
import { KINDS, type Location } from '../discovery/locations';
import { type Plugin, type PluginInstall, readPlugin } from '../discovery/plugins';
import { ScanLog } from '../scanLog';
import type { Scope } from '../types';
import type { FoldersByKind, HostRules, Surroundings, Switch } from './rules';

export interface HostSwitch extends Switch {
  host: string;
}

/** What all hosts' settings come to. */
export interface Survey {
  locations: Location[];
  plugins: Plugin[];
  /** The plugins that lie among skills. Another host than theirs sees plain folders there. */
  pluginRoots: Set<string>;
  disabledPluginRoots: string[];
  serverNames: string[];
  switches: HostSwitch[];
}

export function projectLocations(root: string, hostRules: readonly HostRules[]): Location[] {
  const usual = usualLocations(hostRules, 'workspace', ({ projectFolders }) => projectFolders);
  return [
    { path: join(root, 'skills'), kind: 'skill', scope: 'workspace' },
    ...usual.map((location) => ({ ...location, path: join(root, location.path) })),
  ];
}

export function personalLocations(folders: UserFolders, hostRules: readonly HostRules[]): Location[] {
  return usualLocations(hostRules, 'personal', (rules) =>
    rules.personalFolders(rules.foldersOf(folders).own, folders),
  );
}

/** The setting that keeps a host from running the user's hooks there, if any, as a sentence. */
export function hooksSwitchedOffIn(
  rules: HostRules,
  roots: readonly string[],
  folders: UserFolders,
): string | undefined {
  return rules.hooksSwitchedOff?.({ roots, folders, own: rules.foldersOf(folders).own, log: new ScanLog() });
}

export function surveyHosts(
  { roots, folders, caller, log }: Omit<Surroundings, 'own'>,
  hostRules: readonly HostRules[],
  editorPlugins: readonly PluginInstall[],
): Survey {
  const settings = hostRules.map(({ name: host, foldersOf, readSettings }) => {
    const surroundings = { roots, folders, own: foldersOf(folders).own, log };
    return { host, ...readSettings(host === caller?.host ? { ...surroundings, caller } : surroundings) };
  });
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
    pluginRoots: new Set(
      settings
        .filter((each) => !caller || isCaller(each))
        .flatMap(({ plugins: installs }) => installs.filter(({ isAmongSkills }) => isAmongSkills))
        .map(({ root }) => root),
    ),
    disabledPluginRoots: settings
      .flatMap(({ plugins: installs }) => installs.filter(({ enabled }) => enabled === false))
      .map(({ root }) => root),
    serverNames: uniq(settings.flatMap(({ serverNames }) => serverNames)),
    switches: settings.flatMap(({ host, switches }) => switches.map((each) => ({ ...each, host }))),
  };
}

/** A folder that several hosts read is one location. */
function usualLocations(
  hostRules: readonly HostRules[],
  scope: Scope,
  foldersOf: (rules: HostRules) => FoldersByKind,
): Location[] {
  return KINDS.flatMap((kind) => {
    const readings = hostRules.flatMap((rules) =>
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
