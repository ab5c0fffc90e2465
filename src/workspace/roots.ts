import { existsSync, opendirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { uniq } from 'es-toolkit';
import { quietly, Refusal } from '../base/errors';
import { isInside, withForwardSlashes } from '../base/paths';
import { foldersUpFrom, repositoryAround } from '../base/repository';
import { CONFIG_NAMES } from '../library/discovery/locations';
import { projectLocations } from '../library/hostRules/survey';
import { HOST_RULES } from '../hosts/rules';

const PROJECT_MARKS = [...CONFIG_NAMES, '.git'];
/** A package of a larger project may have one of these too, as for its CODEOWNERS. */
const HOST_FOLDERS = uniq(
  HOST_RULES.flatMap(({ projectFolders }) => projectFolders.skill).map(
    (path) => withForwardSlashes(path).split('/')[0]!,
  ),
);
/** Enough for skills that are sorted into folders, and little enough for every hook to look. */
const SKILL_DEPTH = 3;

/** A folder that was named is taken as it is. */
export function workspaceRootOf(cwd: string | undefined, home: string): string {
  if (cwd === undefined) return projectAround(process.cwd(), home);
  if (cwd === '') throw new Refusal('--cwd is empty. Give it a folder.');
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Refusal(`${cwd} is not a folder.`);
  return resolve(cwd);
}

/** The nearest project from `start` upwards, short of home. Failing that, `start`. */
export function projectAround(start: string, home: string): string {
  const folders = foldersUpFrom(start, home);
  return (
    folders.find((folder) => holdsAny(folder, PROJECT_MARKS) || holdsEntries(folder)) ??
    folders.find((folder) => holdsAny(folder, HOST_FOLDERS)) ??
    start
  );
}

/** A project and, as hosts read them too, the projects around it up to the top of its repository. */
export function levelsOf(root: string, home: string): string[] {
  const top = repositoryAround(root, home) ?? root;
  const isLevel = (folder: string): boolean =>
    holdsAny(folder, [...PROJECT_MARKS, ...HOST_FOLDERS]) || holdsEntries(folder);
  return uniq([
    root,
    ...foldersUpFrom(root, home).filter(
      (folder) => folder !== root && isInside(top, folder) && isLevel(folder),
    ),
  ]);
}

/** A plain `skills` may be a folder of code, or part of a host's folder. */
function holdsEntries(folder: string): boolean {
  if (HOST_FOLDERS.includes(basename(folder))) return false;
  return projectLocations(folder).some(({ path }) =>
    path === join(folder, 'skills') ? holdsSkill(path, SKILL_DEPTH) : existsSync(path),
  );
}

/** Every prompt asks this, so a folder of thousands is read only as far as its first skill. */
function holdsSkill(folder: string, depth: number): boolean {
  const listing = quietly(() => opendirSync(folder));
  if (!listing) return false;
  try {
    for (let item; (item = listing.readSync());)
      if (
        item.name === 'SKILL.md' ||
        (depth > 0 && !item.isFile() && holdsSkill(join(folder, item.name), depth - 1))
      )
        return true;
    return false;
  } finally {
    listing.closeSync();
  }
}

function holdsAny(folder: string, names: readonly string[]): boolean {
  return names.some((name) => existsSync(join(folder, name)));
}
