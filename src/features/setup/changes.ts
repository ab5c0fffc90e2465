import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { groupBy } from '../../base/collections';
import { messageOf, quietly, Refusal } from '../../base/errors';
import { OWNER_ONLY, writeAtomically } from '../../base/files';
import { digestOf, isInside } from '../../base/paths';
import type { SetupRecord } from '../../library/hostRules/setupRecord';
import { concerns, type Edit, edited, readExactly } from './editing/edits';
import { namesRouter } from './launch';

// Carrying edits out on files that their hosts may be saving at the same moment.

const MOST_ATTEMPTS = 20;

/** What some edits would make of one file as it is now. Undefined stands for no file. */
export interface FileChange {
  path: string;
  edits: readonly Edit[];
  before?: string;
  after?: string;
  kept: string[];
}

class SavedMeanwhile extends Error {}

/** Writes nothing. One file that cannot be edited refuses them all. */
export function changesFor(edits: readonly Edit[], dataFolder: string): FileChange[] {
  return [...groupBy(edits, ({ path }) => path)].flatMap(([path, own]) => {
    try {
      return concerns(own) ? [changeFor(own, dataFolder)] : [];
    } catch (error) {
      throw new Refusal(`Nothing was changed, because ${path} cannot be edited. ${messageOf(error)}`);
    }
  });
}

interface Setting {
  dataFolder: string;
  /** Is brought up to date. */
  made: SetupRecord['made'];
  /** Those of the workspaces. */
  roots: readonly string[];
  /** The files that hide a listing already. */
  withSwitches: readonly string[];
}

/** Reads the file again just before it is replaced, and starts over if its host has saved it since. */
export function carryOut({ edits }: FileChange, setting: Setting): FileChange {
  for (let attempt = 1; ; attempt++) {
    const change = changeFor(edits, setting.dataFolder);
    try {
      if (change.after !== change.before) write(change, setting);
      return change;
    } catch (error) {
      const isOvertaken = error instanceof Error && (error.cause ?? error) instanceof SavedMeanwhile;
      if (!isOvertaken || attempt === MOST_ATTEMPTS) throw error;
    }
  }
}

/** Where a file is kept as it was before set-up first changed it. */
export function backupPathOf(path: string, dataFolder: string): string {
  return join(dataFolder, 'backups', `${digestOf(path)}-${basename(path)}`);
}

function changeFor(edits: readonly Edit[], dataFolder: string): FileChange {
  const { path } = edits[0]!;
  const before = readExactly(path);
  const original = quietly(() => readExactly(backupPathOf(path, dataFolder)));
  const { text: after, kept } = edited(edits, before, original);
  return { path, edits, before, after, kept };
}

function write({ path, edits, before, after }: FileChange, setting: Setting): void {
  const { dataFolder, made, withSwitches } = setting;
  const backup = backupPathOf(path, dataFolder);
  const beforeReplacing = (): void => {
    if (readExactly(path) !== before) throw new SavedMeanwhile('Another program keeps saving it.');
  };
  if (after === undefined) {
    beforeReplacing();
    removeUpTo(path, made[path] ?? hostFolderOf(path, setting.roots));
    delete made[path];
    return;
  }
  if (before === undefined) {
    made[path] = highestMadeFor(path, Object.values(made));
    removeUpTo(backup, dirname(backup));
  } else if (
    edits.some(({ verb }) => verb === 'add') &&
    !namesRouter(before) &&
    !withSwitches.includes(path)
  ) {
    writeAtomically(backup, before, { isPrivate: true });
  }
  // Hosts go on to keep secrets in the files that set-up creates.
  writeAtomically(path, after, { mode: OWNER_ONLY.file, beforeReplacing });
  // A backup holds the file's secrets, so it goes once the file is as it was.
  if (quietly(() => readExactly(backup)) === after) removeUpTo(backup, dirname(backup));
}

function highestMadeFor(path: string, madeBefore: readonly string[]): string {
  const isOurs = (folder: string): boolean =>
    !existsSync(folder) || madeBefore.some((made) => isInside(made, folder));
  let highest = path;
  while (dirname(highest) !== highest && isOurs(dirname(highest))) highest = dirname(highest);
  return highest;
}

/** Such as a workspace's `.claude`. Outside a workspace, an empty folder may be one that a variable names. */
function hostFolderOf(path: string, roots: readonly string[]): string {
  const root = roots.findLast((each) => isInside(each, path));
  return root === undefined ? path : join(root, relative(root, path).split(sep)[0]!);
}

/** A folder that holds anything else stays. */
function removeUpTo(path: string, highest: string): void {
  rmSync(path, { force: true });
  for (
    let folder = dirname(path);
    isInside(highest, folder) && folder !== dirname(folder);
    folder = dirname(folder)
  )
    quietly(() => rmdirSync(folder));
}
