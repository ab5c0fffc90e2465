import { getOrCreate } from '../../base/collections';
import { nameMatcher, pathMatcher } from '../../base/globs';
import { quoted } from '../../base/wording';
import { addressesOf } from '../../library/names';
import type { Entry } from '../../library/types';
import type { Catalog } from '../catalog';
import type { Evidence } from '../decision';
import { BONUS } from '../tuning';

/** What the user's rules, the files in play and the routes say of entries that match. */
export interface Preferences {
  bonusesOf: (entry: Entry) => Evidence[];
  /** Each gives an entry's place, or Infinity. */
  placeInRule: (entry: Entry) => number;
  priorityOf: (entry: Entry) => number;
}

export function preferencesFor(
  catalog: Catalog,
  files: readonly string[],
  favouredPlugins: readonly string[] = [],
): Preferences {
  const { context_rules: rules, priority_order: priorities } = catalog.config.routing;
  const globs = catalog.derive(compiledGlobs);
  const isInPlay = (pattern: string): boolean =>
    files.some(getOrCreate(globs, pattern, () => pathMatcher(pattern)));
  const inForce = rules
    .filter((rule) => isInPlay(rule.file_pattern))
    .map((rule) => ({ pattern: rule.file_pattern, placeOf: placeAmong(rule.prefer) }));
  const ruleFor = (entry: Entry): (typeof inForce)[number] | undefined =>
    inForce.find(({ placeOf }) => placeOf(entry) < Infinity);
  const favour = placeAmong(favouredPlugins);
  return {
    bonusesOf: (entry) => {
      const [path, rule] = [entry.paths.find(isInPlay), ruleFor(entry)];
      return [
        ...(path ? [{ signal: `a file matches ${quoted(path)}`, points: BONUS.path }] : []),
        ...(rule ? [{ signal: `preferred for ${quoted(rule.pattern)}`, points: BONUS.contextRule }] : []),
        ...(favour(entry) < Infinity
          ? [{ signal: 'its plugin is named by a route', points: BONUS.favouredPlugin }]
          : []),
      ];
    },
    placeInRule: (entry) => ruleFor(entry)?.placeOf(entry) ?? Infinity,
    priorityOf: placeAmong(priorities),
  };
}

function placeAmong(patterns: readonly string[]): (entry: Entry) => number {
  const matchers = patterns.map(nameMatcher);
  return (entry) => {
    const place = matchers.findIndex(
      (matches) => addressesOf(entry).some((address) => matches(address)) || matches(entry.owner ?? ''),
    );
    return place < 0 ? Infinity : place;
  };
}

function compiledGlobs(): Map<string, (path: string) => boolean> {
  return new Map();
}
