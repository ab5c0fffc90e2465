import { basename, dirname } from 'node:path';
import type { EntryFile } from '../discovery/discover';
import type { Entry } from '../types';
import type { Caller, HostRules } from './rules';
import type { HostSwitch } from './survey';

/** By host, what each one that finds a file would call it. */
export function hostNamesOf(
  { sightings }: EntryFile,
  ownName: string,
  hostRules: readonly HostRules[],
): Entry['hostNames'] {
  const names: Entry['hostNames'] = {};
  for (const { name: host, nameOf = () => ownName } of hostRules) {
    const found = sightings.find(({ location }) => location.hosts?.includes(host));
    const name = found && nameOf(found.path, found.location, ownName);
    if (name !== undefined) names[host] = name;
  }
  return names;
}

/** A config may give one of the user's skills a new name. The user's rules for the old one still hold. */
export function formerNamesOf({ name, kind, sightings }: EntryFile): string[] {
  if (kind !== 'skill' || name === undefined) return [];
  return sightings
    .filter(({ location }) => location.scope !== 'workspace')
    .map(({ path }) => basename(dirname(path)));
}

export function switchesOn(
  entry: Entry,
  file: EntryFile,
  switches: readonly HostSwitch[],
  caller?: Caller,
): HostSwitch[] {
  const isHeldOnlyBy = (host: string): boolean =>
    file.sightings.length > 0 && file.sightings.every(({ location }) => location.hosts?.join() === host);
  const foundAt = file.sightings.map(({ path }) => path);
  const binds = ({ host, reach }: HostSwitch): boolean =>
    host === caller?.host ||
    reach === 'everywhere' ||
    (reach === 'router' && !caller) ||
    (reach === 'own-folders' && isHeldOnlyBy(host));
  return switches.filter(
    (each) =>
      binds(each) &&
      each.covers(entry, [entry.hostNames[each.host] ?? entry.name, ...formerNamesOf(file)], foundAt),
  );
}
