import { existsSync, opendirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { uniq } from 'es-toolkit';
import { quietly, Refusal } from '../base/errors';
import { isInside, withForwardSlashes } from '../base/paths';
import { foldersUpFrom, repositoryAround } from '../base/repository';
import type { UserFolders } from '../base/userFolders';
import { CONFIG_NAMES } from '../library/discovery/locations';
import type { HostRules } from '../library/hostRules/rules';

const PROJECT_SIGNS = [...CONFIG_NAMES, '.git'];
/** Enough for skills that are sorted into folders, and little enough for every hook to look. */
const SKILL_DEPTH = 3;

/** Tells which folders are a workspace's, by the folders that hosts keep in a project. */
export class RootFinder {
  private readonly entryFolders: string[];
  /** A package of a larger project may have one of these too, as for its CODEOWNERS. */
  private readonly hostFolders: string[];

  constructor(hostRules: readonly HostRules[]) {
    const all = hostRules.map(({ projectFolders }) => projectFolders);
    this.entryFolders = uniq(all.flatMap((byKind) => Object.values(byKind).flat()));
    this.hostFolders = uniq(
      all.flatMap(({ skill }) => skill).map((path) => withForwardSlashes(path).split('/')[0]!),
    );
  }

  /** The folder that was `named`, or else the project around the current one. Then the projects around that. */
  rootsOf(
    named: string | undefined,
    { current, home }: Pick<UserFolders, 'current' | 'home'>,
  ): [string, ...string[]] {
    if (named === '') throw new Refusal('--cwd is empty. Give it a folder.');
    const root = named === undefined ? this.projectAround(current, home) : resolve(current, named);
    if (!statSync(root, { throwIfNoEntry: false })?.isDirectory())
      throw new Refusal(`${named ?? root} is not a folder.`);
    // Hosts read a repository up to its top.
    const top = repositoryAround(root, home) ?? root;
    const isProject = (folder: string): boolean =>
      holdsAny(folder, [...PROJECT_SIGNS, ...this.hostFolders]) || this.holdsEntries(folder);
    return [
      root,
      ...foldersUpFrom(root, home).filter(
        (folder) => folder !== root && isInside(top, folder) && isProject(folder),
      ),
    ];
  }

  /** The nearest project from `start` upwards, short of home. Failing that, `start`. */
  projectAround(start: string, home: string): string {
    const folders = foldersUpFrom(start, home);
    return (
      folders.find((folder) => holdsAny(folder, PROJECT_SIGNS) || this.holdsEntries(folder)) ??
      folders.find((folder) => holdsAny(folder, this.hostFolders)) ??
      start
    );
  }

  /** A plain `skills` may be a folder of code, or part of a host's folder. */
  private holdsEntries(folder: string): boolean {
    if (this.hostFolders.includes(basename(folder))) return false;
    return holdsAny(folder, this.entryFolders) || holdsSkill(join(folder, 'skills'), SKILL_DEPTH);
  }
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
