import { pick } from 'es-toolkit';
import { isRecord } from '../../../base/collections';
import { Refusal } from '../../../base/errors';
import { quoted } from '../../../base/wording';
import type { Settings } from '../../../library/hostRules/setupRecord';
import { callsLauncher, ROUTER_NAME } from '../launch';
import { addHooks, removeHooks } from './hookEntries';
import type { SettingsFile } from './settingsFile';

// The entries that make a host run the router: hooks, an MCP server and a plugin's place. Each names the router, so
// no record is needed to find it again.

const SERVER_TABLES = ['mcpServers', 'mcp_servers'];

export function addEntries(file: SettingsFile, entries: Settings): void {
  for (const [key, wanted] of Object.entries(entries)) {
    if (key === 'hooks') addHooks(file, wanted);
    else if (SERVER_TABLES.includes(key))
      addServer(file, key, (wanted as Record<string, Settings>)[ROUTER_NAME]!);
    else file.addValues({ [key]: wanted });
  }
}

export function removeEntries(file: SettingsFile, entries: Settings): void {
  for (const [key, wanted] of Object.entries(entries)) {
    if (key === 'hooks') removeHooks(file, wanted);
    else if (SERVER_TABLES.includes(key)) file.remove([key], ourServersIn(file, key));
    else if (isRecord(wanted) && isRecord(file.at([key])))
      file.remove(
        [key],
        Object.keys(wanted).filter((name) => file.at([key, name]) !== undefined),
      );
  }
  // A plain value, such as the version of a file of hooks, is needed for as long as the file holds anything else.
  const left = Object.entries(file.at([]) ?? {});
  if (left.every(([key, value]) => key in entries && typeof value !== 'object'))
    file.remove(
      [],
      left.map(([key]) => key),
    );
}

function addServer(file: SettingsFile, table: string, server: Settings): void {
  const servers = file.at([table]);
  if (!isRecord(servers ?? {})) throw new Refusal(`${quoted(table)} is not an object.`);
  const isServer = (value: unknown): boolean => isRecord(value) && ('command' in value || 'url' in value);
  if (table === 'mcpServers' && servers === undefined && Object.values(file.at([]) ?? {}).some(isServer))
    throw new Refusal(
      'Move its servers under “mcpServers” first. Beside that key, hosts would not see them.',
    );

  const [ours] = ourServersIn(file, table);
  if (ours !== undefined)
    for (const [key, value] of Object.entries(pick(server, ['command', 'args'])))
      file.set([table, ours, key], value);
  else if (file.at([table, ROUTER_NAME]) === undefined) file.add([table], { [ROUTER_NAME]: server });
  else file.kept.push(`${table}.${ROUTER_NAME}`);
}

function ourServersIn(file: SettingsFile, table: string): string[] {
  return Object.entries(file.at([table]) ?? {})
    .filter(([, server]) => isRecord(server) && callsLauncher([server.command, server.args].flat().join(' ')))
    .map(([name]) => name);
}
