import { basename, relative, sep } from 'node:path';
import { nameMatcher, pathMatcher } from '../../base/globs';
import { isInside, realPathOf, withForwardSlashes } from '../../base/paths';
import type { PluginInstall } from '../../library/discovery/plugins';
import type { Surroundings, Switch } from '../../library/hostRules/rules';
import { insertedBySetup, mergedTables, projectSettingsPaths } from '../../library/hostRules/settingsFiles';
import type { Entry } from '../../library/types';
import { claudeFolders } from './folders';
import { lockOn, type SettingsFile } from './settings';

export function switchesOf(files: SettingsFile[], plugins: PluginInstall[], place: Surroundings): Switch[] {
  const own = [...overrides(files, place), denials(files), disabledFolders(plugins)];
  return [...own, pluginsOnly(files, place), unopenedPaths(place)];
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

/** A SKILL.md at the top of such a plugin goes with it. */
function disabledFolders(plugins: readonly PluginInstall[]): Switch {
  const roots = plugins.filter(({ enabled }) => enabled === false).map(({ root }) => root);
  return {
    effect: 'off',
    reach: 'router',
    covers: (_entry, _names, foundAt) => foundAt.some((path) => roots.some((root) => isInside(root, path))),
  };
}
