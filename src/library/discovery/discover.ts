import { existsSync, statSync } from 'node:fs';
import { basename, sep } from 'node:path';
import { difference, uniq, uniqBy } from 'es-toolkit';
import { groupBy } from '../../base/collections';
import { nameMatcher } from '../../base/globs';
import { LIMITS } from '../../base/limits';
import { isInside, realPathOf, resolveTyped, withLinksResolved } from '../../base/paths';
import { repositoryAround } from '../../base/repository';
import type { UserFolders } from '../../base/userFolders';
import { figure, quoted } from '../../base/wording';
import type { ConfigLayer } from '../config/layers';
import type { KeyPath } from '../documents';
import type { Caller, HostRules } from '../hostRules/rules';
import { type HostSwitch, personalLocations, projectLocations, surveyHosts } from '../hostRules/survey';
import { pluginName } from '../names';
import type { ScanLog } from '../scanLog';
import type { EntryKind, EntrySource, McpServer } from '../types';
import { commandNames } from './commandNames';
import type { Location } from './locations';
import { serverNamesInFiles } from './mcpServers';
import type { PluginInstall } from './plugins';
import { type FoundFile, isSetAside, walk } from './walk';

/** What only the editor knows about: its settings, its profile and its other extensions. */
export interface EditorSources {
  locations: Location[];
  plugins: PluginInstall[];
  mcpFiles: string[];
}

export interface EntryFile extends FoundFile, EntrySource {
  kind: EntryKind;
  /** The name that the config gives a skill, or that a command has from its file. */
  name?: string;
  /** Each place that it was found in. Links can put one file in several. */
  sightings: { path: string; location: Location }[];
}

export interface Discovery {
  /** In order of precedence. */
  files: EntryFile[];
  /** Named by the path as a route gives it. `isFromOutside` marks a file that a workspace names outside itself. */
  docs: (FoundFile & { name: string; isFromOutside: boolean })[];
  searched: string[];
  servers: McpServer[];
  pluginNames: string[];
  switches: HostSwitch[];
}

const OUT_OF_BOUNDS =
  'is not read. A workspace may only name or link a Markdown file inside it, or a SKILL.md that you have not switched off.';
const OUTSIDE_REPOSITORY =
  'is not read, since it is outside this repository. Your personal config may name it.';
const SCOPE_ORDER = ['workspace', 'personal', 'plugin', 'extension'];

export function discover(
  roots: readonly string[],
  folders: UserFolders,
  layers: readonly ConfigLayer[],
  { editor, caller, hostRules }: { editor: EditorSources; caller?: Caller; hostRules: readonly HostRules[] },
  log: ScanLog,
): Discovery {
  const survey = surveyHosts({ roots, folders, caller, log }, hostRules, editor.plugins);
  const plugins = difference(survey.plugins, survey.plugins.filter(isExcludedBy(layers)));

  const projects = roots.filter((root) => root !== folders.home);
  const excludedRoots = survey.plugins
    .filter(isExcludedBy(layers.filter(({ scope }) => scope === 'personal')))
    .map(({ root }) => root);
  const isPermitted = workspaceRule(projects, [...survey.disabledPluginRoots, ...excludedRoots]);
  const named = namedByConfig(layers, projects, folders.home, isPermitted, log);
  const usual = [
    ...projects.flatMap((root) => projectLocations(root, hostRules)),
    ...personalLocations(folders, hostRules),
    ...survey.locations,
    ...plugins.flatMap((plugin) => plugin.locations),
    ...editor.locations,
  ];
  const callerRules = hostRules.find(({ name }) => name === caller?.host);
  const locations = inOrderOfPrecedence([...named.folders, ...usual], callerRules);
  const walked = locations.flatMap((location) => {
    const { kind, scope, owner, pluginRoot } = location;
    const found = walk(location, log, {
      ...(callerRules && location.hosts?.includes(callerRules.name) && callerRules.alsoFinds),
      pluginRoots: scope === 'plugin' ? undefined : survey.pluginRoots,
    });
    const isProjects = scope === 'workspace' || location.isInProject;
    const names = commandNames(location, found);
    return found.flatMap(({ path, realPath }): EntryFile[] => {
      const file = { kind, scope, owner, pluginRoot, path, realPath, name: names.get(path) };
      if (!isProjects || isPermitted(realPath))
        return [Object.assign(file, { sightings: [{ path, location }] })];
      log.report(path, { severity: 'error', message: `This file ${OUT_OF_BOUNDS}` });
      return [];
    });
  });

  const files = [...groupBy([...named.skills, ...walked], ({ realPath }) => realPath).values()].map((same) =>
    Object.assign(same[0]!, { sightings: same.flatMap(({ sightings }) => sightings) }),
  );
  const [firstOver] = files.splice(LIMITS.entries);
  if (firstOver) {
    const message = `Over the limit of ${figure(LIMITS.entries)} entries: this one and those after it are left out.`;
    log.report(firstOver.path, { severity: 'error', message });
  }
  const servers = [
    ...[...survey.serverNames, ...serverNamesInFiles(editor.mcpFiles, log)].map((name): McpServer => ({
      name,
    })),
    ...plugins.flatMap((plugin) => plugin.serverNames.map((name) => ({ name, plugin: plugin.name }))),
  ];
  return {
    files,
    docs: named.docs,
    searched: [...new Set(locations.map(({ path }) => path))],
    servers: uniqBy(servers, ({ name, plugin }) => `${plugin}/${name}`),
    pluginNames: survey.plugins.map(({ name }) => name),
    switches: survey.switches,
  };
}

/** Inside a host, what it would find itself comes first, in its own order. */
function inOrderOfPrecedence(locations: readonly Location[], rules?: HostRules): Location[] {
  const byScope = locations.toSorted((a, b) => SCOPE_ORDER.indexOf(a.scope) - SCOPE_ORDER.indexOf(b.scope));
  if (!rules) return byScope;
  const { name, rankOf = () => 0 } = rules;
  const own = byScope.filter(({ hosts }) => hosts?.includes(name)).sort((a, b) => rankOf(a) - rankOf(b));
  return uniq([...own, ...byScope]);
}

function isExcludedBy(layers: readonly ConfigLayer[]): (plugin: { name: string }) => boolean {
  const matchers = layers
    .flatMap(({ settings }) => settings.exclude ?? [])
    .map(pluginName)
    .map(nameMatcher);
  return ({ name }) => matchers.some((matches) => matches(name));
}

/** Keeps a cloned repository from putting an arbitrary file of the user's, or a skill that is off, into a prompt. */
function workspaceRule(
  roots: readonly string[],
  disabledPlugins: readonly string[],
): (realPath: string) => boolean {
  const isAmong = (places: readonly string[], path: string): boolean =>
    places.some((place) => isInside(realPathOf(place) ?? place, path));
  return (realPath) =>
    roots.some((root) => isInside(root, realPath))
      ? /\.(md|markdown)$|[\\/]\.codex[\\/]agents[\\/].*\.toml$/i.test(realPath)
      : basename(realPath).toLowerCase() === 'skill.md' &&
        !isAmong(disabledPlugins, realPath) &&
        !realPath.split(sep).some(isSetAside);
}

function namedByConfig(
  layers: readonly ConfigLayer[],
  roots: readonly string[],
  home: string,
  isPermitted: (realPath: string) => boolean,
  log: ScanLog,
): { skills: EntryFile[]; folders: Location[]; docs: Discovery['docs'] } {
  const named: ReturnType<typeof namedByConfig> = { skills: [], folders: [], docs: [] };
  for (const { settings, scope, base, lineOf, path: configPath } of layers) {
    const report = (severity: 'error' | 'warning', keys: KeyPath, typed: string, problem: string): void =>
      log.report(configPath, { severity, message: `${quoted(typed)} ${problem}`, line: lineOf(keys) });
    const isOutside = ({ realPath }: FoundFile): boolean => !roots.some((root) => isInside(root, realPath));
    const locate = (typed: string, keys: KeyPath, ifMissing: 'error' | 'warning'): FoundFile | undefined => {
      const path = log.consult(resolveTyped(typed, base, home));
      const realPath = realPathOf(path);
      if (realPath === undefined) report(ifMissing, keys, typed, 'does not exist.');
      else if (statSync(realPath).isDirectory())
        report(ifMissing, keys, typed, 'is a folder. Name a file in it.');
      else if (scope === 'workspace' && !isPermitted(realPath)) report('error', keys, typed, OUT_OF_BOUNDS);
      else return { path, realPath };
      return undefined;
    };
    settings.skills?.forEach(({ name, skill_file }, at) => {
      if (skill_file === undefined) return;
      const keys = ['skills', at, 'skill_file'];
      const file = locate(skill_file, keys, 'error');
      const taken = named.skills.find(({ realPath }) => realPath === file?.realPath)?.name;
      if (taken !== undefined && taken.toLowerCase() !== name.toLowerCase())
        report(
          'warning',
          keys,
          skill_file,
          `is the skill ${quoted(taken)} already, so ${quoted(name)} is not added.`,
        );
      else if (file) named.skills.push({ ...file, name, kind: 'skill', scope, sightings: [] });
    });
    settings.skill_folders?.forEach((typed, at) => {
      const path = resolveTyped(typed, base, home);
      if (!existsSync(path)) report('warning', ['skill_folders', at], typed, 'does not exist.');
      const bounds = repositoryAround(base, home) ?? base;
      if (scope === 'workspace' && !isInside(bounds, withLinksResolved(path)))
        report('error', ['skill_folders', at], typed, OUTSIDE_REPOSITORY);
      else named.folders.push({ path, kind: 'skill', scope });
    });
    for (const [route, { docs = [] }] of Object.entries(settings.dispatch?.routes ?? {})) {
      docs.forEach((name, at) => {
        const file = locate(name, ['dispatch', 'routes', route, 'docs', at], 'warning');
        if (file) named.docs.push({ ...file, name, isFromOutside: scope === 'workspace' && isOutside(file) });
      });
    }
  }
  return named;
}
