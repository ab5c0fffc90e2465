import { type FSWatcher, watch } from 'node:fs';

/** Hears whether anything happens in some folders, and not what. */
export class FolderWatch {
  /** At first, since what happened before the watch began went unheard. */
  hasHeard = true;
  private readonly watchers: FSWatcher[] = [];

  /** Undefined where the system will not watch them all. */
  static over(folders: Iterable<string>): FolderWatch | undefined {
    const made = new FolderWatch();
    const hear = (): void => void (made.hasHeard = true);
    try {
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
