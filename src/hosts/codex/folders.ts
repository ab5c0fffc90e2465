import { join } from 'node:path';
import { pathIn, type UserFolders } from '../../base/userFolders';

export function codexFolders(folders: UserFolders): { own: string } {
  return { own: pathIn(folders, 'CODEX_HOME') ?? join(folders.home, '.codex'), ...folders.hosts?.codex };
}
