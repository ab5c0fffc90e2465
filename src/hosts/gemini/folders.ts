import { join } from 'node:path';
import { pathIn, type UserFolders } from '../../base/userFolders';

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};

/** `managed` is the file of an administrator's settings. */
export function geminiFolders(folders: UserFolders): Record<'own' | 'managed', string> {
  const usual = join(MANAGED[process.platform] ?? '/etc/gemini-cli', 'settings.json');
  return {
    own: join(pathIn(folders, 'GEMINI_CLI_HOME') ?? folders.home, '.gemini'),
    managed: pathIn(folders, 'GEMINI_CLI_SYSTEM_SETTINGS_PATH') ?? usual,
    ...folders.hosts?.gemini,
  };
}
