import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { quietly } from './errors';
import { readText } from './files';
import { isSamePath, realPathOf, selfAndAncestors } from './paths';

/** From `start` upwards, short of the home folder and of the file system's root. */
export function foldersUpFrom(start: string, home: string): string[] {
  const folders = selfAndAncestors(start);
  const homeAt = folders.findIndex((folder) => isSamePath(folder, home));
  return folders.slice(0, homeAt);
}

/** The top of the git checkout that holds a folder. Dotfiles in the home folder make no project of it. */
export function repositoryAround(start: string, home: string): string | undefined {
  return foldersUpFrom(start, home).find((folder) => existsSync(join(folder, '.git')));
}

/** For a folder that `git worktree add` made, the checkout that it was made from. */
export function mainCheckoutOf(folder: string): string | undefined {
  return quietly(() => {
    const own = resolve(folder, readText(join(folder, '.git')).replace('gitdir:', '').trim());
    return realPathOf(dirname(resolve(own, readText(join(own, 'commondir')).trim())));
  });
}
