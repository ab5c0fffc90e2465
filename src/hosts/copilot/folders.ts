import { join } from 'node:path';
import { pathIn, type UserFolders } from '../../base/userFolders';

/** `skills` are those that its environment adds, and `editors` hold the settings of VS Code's two builds. */
export function copilotFolders(folders: UserFolders): { own: string; skills: string[]; editors: string[] } {
  const { home, env } = folders;
  const applications =
    process.platform === 'darwin'
      ? join(home, 'Library', 'Application Support')
      : (pathIn(folders, process.platform === 'win32' ? 'APPDATA' : 'XDG_CONFIG_HOME') ??
        join(home, '.config'));
  return {
    own: pathIn(folders, 'COPILOT_HOME') ?? join(home, '.copilot'),
    skills: env.COPILOT_SKILLS_DIRS?.match(/[^,\s][^,]*/g)?.map((path) => path.trim()) ?? [],
    editors: ['Code', 'Code - Insiders'].map((name) => join(applications, name, 'User')),
    ...folders.hosts?.copilot,
  };
}
