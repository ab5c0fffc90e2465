import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Refusal } from '../base/errors';
import { realPathOf } from '../base/paths';

/** The surest first. A package may have a `.github` of its own, and `skills` may be code or a host's subfolder. */
const PROJECT_MARKS = [
  ['.context-router.yml', '.context-router.yaml', '.git'],
  ['.claude', '.github', '.agents', '.cursor', '.codex'],
  ['skills'],
];

/** A folder that was named is taken as it is. */
export function workspaceRootOf(cwd: string | undefined, home: string): string {
  if (cwd === undefined) return projectAround(process.cwd(), home);
  if (cwd === '') throw new Refusal('--cwd is empty. Give it a folder.');
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Refusal(`${cwd} is not a folder.`);
  return resolve(cwd);
}

/** The nearest folder from `start` upwards, short of home, with the surest mark of a project. Failing that, `start`. */
export function projectAround(start: string, home: string): string {
  const homes = [home, realPathOf(home)];
  for (const marks of PROJECT_MARKS) {
    for (
      let folder = start;
      !homes.includes(folder) && folder !== dirname(folder);
      folder = dirname(folder)
    ) {
      if (marks.some((mark) => existsSync(join(folder, mark)))) return folder;
    }
  }
  return start;
}
