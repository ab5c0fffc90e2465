import { join } from 'node:path';
import { serverNamesInFiles } from '../../library/discovery/mcpServers';
import type { FoldersByKind, HostRules } from '../../library/hostRules/rules';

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

function foldersUnder(base: string): FoldersByKind {
  return { skill: [join(base, 'skills')], agent: [join(base, 'agents')], command: [join(base, 'commands')] };
}
