import { join } from 'node:path';
import { digestOf, realPathOf } from '../base/paths';

/** Where a workspace's pins, conversations and journal are. A workspace goes by its first folder. */
export function sessionFolderOf(stateFolder: string, roots: readonly string[]): string {
  const [root] = roots;
  return join(
    stateFolder,
    'workspaces',
    root === undefined ? 'no-folder' : digestOf(realPathOf(root) ?? root),
  );
}

export function journalFolderIn(sessionFolder: string): string {
  return join(sessionFolder, 'journal');
}
