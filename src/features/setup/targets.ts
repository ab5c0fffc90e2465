import { existsSync } from 'node:fs';
import { uniqWith } from 'es-toolkit';
import { quietly } from '../../base/errors';
import { withLock } from '../../base/files';
import { isInside, isSamePath } from '../../base/paths';
import { setupRecordPathIn, type UserFolders } from '../../base/userFolders';
import type { SetupRecord } from '../../library/hostRules/setupRecord';
import { concerns, type Edit, edited, readExactly } from './editing/edits';
import type { Place, SettingsByPath, SetupHost } from './host';
import { isListingHidden } from './listing';
import { readRecord, writeRecord } from './record';

type RecordedPlace = SetupRecord['places'][number];

/** A user's folders and every host. A step for one host must know the others, since they share files. */
export interface Machine {
  folders: UserFolders;
  hosts: readonly SetupHost[];
}

/** One host's set-up in one place. */
export interface Target extends Place, Machine {
  adapter: SetupHost;
  /** For entries that the workspace's repository can commit. */
  isTeam?: boolean;
}

/** Where a host takes the home folder's settings for the user's own, the two set-ups are one. */
export function normalised(target: Target): Target {
  const { adapter, root, folders, isTeam } = target;
  if (root === undefined || isTeam || !isSamePath(root, folders.home)) return target;
  const user = { ...target, root: undefined };
  const own = adapter.hooksPath(target);
  return removalsOf(user).some(({ path }) => isSamePath(path, own)) ? user : target;
}

/** The settings that make the host run the router there. */
export function settingsFor(target: Target): SettingsByPath {
  const { adapter, root, isTeam } = target;
  return isTeam && root !== undefined
    ? adapter.teamSettings({ ...target, root })
    : adapter.routingSettings(target);
}

/** For every file that may hold its entries. */
export function removalsOf(target: Target): Edit[] {
  const wanted = settingsFor(target);
  return [wanted, target.adapter.otherPlacesFor?.(target, wanted) ?? {}]
    .flatMap((files) => Object.entries(files))
    .map(([path, settings]) => ({ path, verb: 'remove', settings }));
}

/** The files that hold its hooks. */
export function hookFilesOf(target: Target): string[] {
  return removalsOf(target)
    .filter(({ path, settings }) => isOwn(path, target) && (settings.hooks ?? settings.source))
    .map((edit) => (edit.settings.hooks ? { ...edit, settings: { hooks: edit.settings.hooks } } : edit))
    .filter(wouldChange)
    .map(({ path }) => path);
}

export function isSetUp(target: Target): boolean {
  return hookFilesOf(target).length > 0;
}

/** Whether anything of it is left, even if only its server. */
export function hasEntries(target: Target): boolean {
  return removalsOf(target).some((edit) => isOwn(edit.path, target) && wouldChange(edit));
}

/** Its folder has been deleted or moved. In the second case its entries still call the router. */
export function isGone({ root }: Pick<Place, 'root'>): boolean {
  return root !== undefined && !existsSync(root);
}

/** Those on record, those for the user, and those in `roots`. Each may or may not be set up. */
export function knownTargets(
  record: SetupRecord,
  { folders, hosts }: Machine,
  roots: readonly (string | undefined)[],
): Target[] {
  const targets = hosts.flatMap((adapter) =>
    [
      ...record.places
        .filter(({ host }) => host === adapter.name)
        .map(({ root, hostFolder }) => ({
          adapter,
          root,
          hosts,
          folders: hostFolder ? { ...folders, hosts: { [adapter.name]: { own: hostFolder } } } : folders,
        })),
      ...[undefined, ...roots].map((root) => ({ adapter, root, folders, hosts })),
    ].map(normalised),
  );
  return uniqWith(targets, isSamePlace);
}

export function isSamePlace(a: Target, b: Target): boolean {
  return a.adapter === b.adapter && isAt(placeOf(a), b);
}

/** The set-up that is meant, also where it was made while a variable named another folder for the host. */
export function whereSetUp(target: Target, record: SetupRecord): Target {
  const isThere = (each: Target): boolean => hasEntries(each) || isListingHidden(each, record);
  if (target.root !== undefined || isThere(target)) return target;
  const others = knownTargets(record, target, []);
  return others.find((each) => each.adapter === target.adapter && !each.root && isThere(each)) ?? target;
}

export function placeOf({ adapter, root, folders }: Target): RecordedPlace {
  return { host: adapter.name, root, hostFolder: adapter.rules.foldersOf(folders).own };
}

export function isAt({ host, root, hostFolder }: RecordedPlace, target: Target): boolean {
  const own = placeOf(target);
  const isSameFolder = root !== undefined || hostFolder === undefined || hostFolder === own.hostFolder;
  return host === own.host && root === own.root && isSameFolder;
}

/** Puts a place on record. One that is set up already was moved there, or else the record has gaps. */
export function withPlace(record: SetupRecord, target: Target): SetupRecord {
  const place = placeOf(target);
  if (record.places.some((each) => isAt(each, target))) return record;
  const hasPersonalEntries = hasEntries({ ...target, isTeam: false });
  const isFound = hasPersonalEntries || isListingHidden(target, record);
  const formerPlace = record.places.find((each) => isFound && each.host === place.host && isGone(each));
  return {
    ...record,
    places: [...record.places.filter((each) => each !== formerPlace), place],
    isPartial: record.isPartial || (hasPersonalEntries && !formerPlace),
  };
}

/** For a hook that runs in a workspace, so that `uninstall` finds one that has been moved or copied. */
export async function noteWorkspace(target: Target & { root: string }): Promise<void> {
  const { data } = target.folders;
  const record = readRecord(data);
  const isKnown = record.places.some((place) => isAt(place, target));
  if (isKnown || record.places.length === 0 || !(isSetUp(target) || isListingHidden(target, record))) return;
  await withLock(setupRecordPathIn(data), () => writeRecord(data, withPlace(readRecord(data), target)), 1);
}

/** As against a file that it shares with the host's other set-ups. */
function isOwn(path: string, { adapter, root, folders }: Target): boolean {
  if (root !== undefined) return isInside(root, path);
  return !adapter.sharedFolders?.(folders).some((folder) => isInside(folder, path));
}

/** A file that names the router and cannot be parsed counts too. */
function wouldChange(edit: Edit): boolean {
  if (!quietly(() => concerns([edit]))) return false;
  const isSame = quietly(() => {
    const before = readExactly(edit.path);
    return edited([edit], before).text === before;
  });
  return !isSame;
}
