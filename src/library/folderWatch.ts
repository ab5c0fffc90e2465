import { type FSWatcher, realpathSync, statfsSync, watch } from 'node:fs';
import { dirname } from 'node:path';
import { uniq } from 'es-toolkit';
import { outermost } from '../base/paths';

/** A network drive, or a folder that a virtual machine shares, tells of no change that is made elsewhere. */
const LOCAL_FILE_SYSTEMS = Object.values({
  btrfs: 0x9123683e,
  ext4: 0xef53,
  f2fs: 0xf2f52010,
  overlay: 0x794c7630,
  tmpfs: 0x01021994,
  xfs: 0x58465342,
  zfs: 0x2fc12fc1,
});

/**
 * Hears whether anything happens in some folders, and not what. Linux tells of a change before the call that made it
 * returns. macOS and Windows do some milliseconds later, which is sooner than anyone can send a prompt.
 */
export class FolderWatch {
  hasHeard = false;
  private readonly watchers: FSWatcher[] = [];

  /** Undefined where silence would prove nothing. */
  static over(folders: ReadonlySet<string>): FolderWatch | undefined {
    const made = new FolderWatch();
    const hear = (): void => void (made.hasHeard = true);
    try {
      const parents = uniq([...folders].map((folder) => dirname(folder)));
      if (!parents.every(isLocal)) return undefined;
      // Linux watches each folder by itself. Elsewhere one watch covers a tree, and thousands would be slow.
      const recursive = process.platform !== 'linux';
      for (const folder of recursive ? outermost(parents) : folders)
        made.watchers.push(watch(folder, { persistent: false, recursive }, hear).on('error', hear));
      return made;
    } catch {
      made.close();
      return undefined;
    }
  }

  close(): void {
    for (const watcher of this.watchers.splice(0)) watcher.close();
  }
}

function isLocal(folder: string): boolean {
  if (process.platform === 'win32') return !realpathSync.native(folder).startsWith('\\\\');
  if (process.platform === 'darwin') return !realpathSync.native(folder).startsWith('/Volumes/');
  return LOCAL_FILE_SYSTEMS.includes(statfsSync(folder).type);
}
