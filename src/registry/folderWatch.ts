import { type FSWatcher, statfsSync, watch } from 'node:fs';
import { dirname } from 'node:path';
import { uniq } from 'es-toolkit';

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

/** Hears whether anything happens in some folders, and not what. */
export class FolderWatch {
  hasHeard = false;
  private readonly watchers: FSWatcher[] = [];

  /** Undefined where silence would prove nothing. Only Linux tells of a change before the call that made it returns. */
  static over(folders: ReadonlySet<string>): FolderWatch | undefined {
    if (process.platform !== 'linux') return undefined;
    const made = new FolderWatch();
    const hear = (): void => void (made.hasHeard = true);
    try {
      const parents = uniq([...folders].map((folder) => dirname(folder)));
      if (!parents.every((parent) => LOCAL_FILE_SYSTEMS.includes(statfsSync(parent).type))) return undefined;
      for (const folder of folders)
        made.watchers.push(watch(folder, { persistent: false }, hear).on('error', hear));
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
