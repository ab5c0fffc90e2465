import { join } from 'node:path';
import { pathIn, type UserFolders } from '../../base/userFolders';

/** All but `own` come from its environment: another config folder, a config, and the folders to keep out of. */
export function opencodeFolders(folders: UserFolders): {
  own: string;
  extra: string[];
  config: { path?: string; text?: string };
  ignores: string[];
} {
  const isOn = (what: string): boolean => /^(1|true)$/i.test(folders.env[`OPENCODE_DISABLE_${what}`] ?? '');
  const ignoresClaude = isOn('CLAUDE_CODE') || isOn('CLAUDE_CODE_SKILLS');
  return {
    own: join(pathIn(folders, 'XDG_CONFIG_HOME') ?? join(folders.home, '.config'), 'opencode'),
    extra: [pathIn(folders, 'OPENCODE_CONFIG_DIR') ?? []].flat(),
    config: { path: pathIn(folders, 'OPENCODE_CONFIG'), text: folders.env.OPENCODE_CONFIG_CONTENT },
    ignores: isOn('EXTERNAL_SKILLS') ? ['.claude', '.agents'] : ignoresClaude ? ['.claude'] : [],
    ...folders.hosts?.opencode,
  };
}
