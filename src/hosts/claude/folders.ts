import { join } from 'node:path';
import { pathIn, type UserFolders } from '../../base/userFolders';

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/** `managed` holds what an administrator installs. */
export function claudeFolders(folders: UserFolders): Record<'own' | 'plugins' | 'managed', string> {
  const own = pathIn(folders, 'CLAUDE_CONFIG_DIR') ?? join(folders.home, '.claude');
  const plugins = pathIn(folders, 'CLAUDE_CODE_PLUGIN_CACHE_DIR') ?? join(own, 'plugins');
  return { own, plugins, managed: MANAGED[process.platform] ?? '/etc/claude-code', ...folders.hosts?.claude };
}
