import { join } from 'node:path';
import { serverNamesInFiles } from '../../library/discovery/mcpServers';
import { foldersUnder, type HostRules } from '../../library/hostRules/rules';

export const cursorRules: HostRules = {
  name: 'cursor',
  projectFolders: foldersUnder('.cursor'),
  foldersOf: ({ home }) => ({ own: join(home, '.cursor') }),
  personalFolders: foldersUnder,
  readSettings: ({ roots, folders, log }) => ({
    locations: [],
    plugins: [],
    serverNames: serverNamesInFiles(
      [...roots, folders.home].map((base) => join(base, '.cursor', 'mcp.json')),
      log,
    ),
    switches: [],
  }),
};
