import { getOrCreate, unique } from '../../base/collections';
import { nameMatcher, pathMatcher } from '../../base/globs';
import { quoted } from '../../base/wording';
import { addressesOf, bareName } from '../../registry/names';
import type { Entry } from '../../registry/types';
import { phraseOf } from '../../text/words';
import type { Catalog } from '../catalog';
import type { Evidence } from '../decision';
import { technologiesIn, technologiesOfFile } from '../signals/vocabulary';
import { BONUS } from '../tuning';

const technologiesByEntry = new WeakMap<Entry, string[]>();

/** Returns what the files in play, the project and the routes add to an entry that already matches. */
export function contextEvidence(
  catalog: Catalog,
  files: readonly string[],
  favouredPlugins: readonly string[] = [],
): (entry: Entry) => { evidence: Evidence[]; rulePlace: number } {
  const { context_rules: rules, mode } = catalog.config.routing;
  const globs = catalog.derive(compiledGlobs);
  const fileMatching = (pattern: string): string | undefined =>
    files.find(getOrCreate(globs, pattern, () => pathMatcher(pattern)));
  const preferences = rules
    .filter((rule) => fileMatching(rule.file_pattern))
    .map((rule) => ({ pattern: rule.file_pattern, rankOf: preferenceOrder(rule.prefer) }));
  const favour = preferenceOrder(favouredPlugins);
  const inFiles = mode === 'context' ? files.flatMap(technologiesOfFile) : [];
  const inProject = mode === 'context' ? catalog.derive(projectTechnologies) : [];

  return (entry) => {
    const evidence: Evidence[] = [];
    const add = (signal: string, points: number): number => evidence.push({ signal, points });
    const path = entry.paths.find(fileMatching);
    if (path) add(`a file matches ${quoted(path)}`, BONUS.path);
    const rule = preferences.find(({ rankOf }) => rankOf(entry) < Infinity);
    if (rule) add(`preferred for ${quoted(rule.pattern)}`, BONUS.contextRule);
    if (favour(entry) < Infinity) add('its plugin is named by a route', BONUS.favouredPlugin);
    const shared = (known: string[]): string | undefined =>
      known.find((technology) => technologiesOf(entry).includes(technology));
    const [ofFile, ofProject] = [shared(inFiles), shared(inProject)];
    if (ofFile) add(`a ${ofFile} file is in play`, BONUS.fileTechnology);
    else if (ofProject) add(`the project uses ${ofProject}`, BONUS.projectTechnology);
    return { evidence, rulePlace: rule?.rankOf(entry) ?? Infinity };
  };
}

/** An entry's place in a list of entries and plugins, or Infinity. */
export function preferenceOrder(patterns: readonly string[]): (entry: Entry) => number {
  const matchers = patterns.map(nameMatcher);
  return (entry) => {
    const place = matchers.findIndex(
      (matches) => addressesOf(entry).some((address) => matches(address)) || matches(entry.owner ?? ''),
    );
    return place < 0 ? Infinity : place;
  };
}

/** The technologies that an entry specialises in: those in its name, or else in its description. */
export function technologiesOf(entry: Entry): string[] {
  return getOrCreate(technologiesByEntry, entry, () => {
    const inName = technologiesIn(phraseOf(entry.name));
    return inName.length > 0 ? inName : technologiesIn(phraseOf(entry.description));
  });
}

/** The technologies that an entry is named for. Its plugin's name does not count. */
export function namedTechnologiesOf(entry: Entry): string[] {
  return technologiesIn(phraseOf(bareName(entry)));
}

export function projectTechnologies({ registry }: Catalog): string[] {
  return unique(registry.stack.flatMap(technologiesOfFile));
}

function compiledGlobs(): Map<string, (path: string) => boolean> {
  return new Map();
}
