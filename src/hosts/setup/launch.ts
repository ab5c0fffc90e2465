import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { withForwardSlashes } from '../../base/paths';
import type { UserFolders } from '../../base/userFolders';
import type { Patch } from './jsonEdits';

// How hosts' settings name the router's launcher. A hook that fails blocks the prompt or the tool, so on a machine
// without the launcher each command must still succeed.

export const ROUTER_NAME = 'context-router';
export const HOOK_TIMEOUT_SECONDS = 30;

export function runtimeFolderIn(dataFolder: string): string {
  return join(dataFolder, 'runtime');
}

export function launchersIn(dataFolder: string): { sh: string; cmd: string } {
  const sh = join(runtimeFolderIn(dataFolder), ROUTER_NAME);
  return { sh, cmd: `${sh}.cmd` };
}

/** For a program that starts the launcher with no shell. */
export function launchOf({ data }: UserFolders, argument: string): { command: string; args: string[] } {
  const { sh, cmd } = launchersIn(data);
  return process.platform === 'win32'
    ? { command: 'cmd', args: ['/c', cmd, argument] }
    : { command: sh, args: [argument] };
}

export function serverSettings(folders: UserFolders): Patch {
  return { mcpServers: { [ROUTER_NAME]: { type: 'stdio', ...launchOf(folders, 'mcp') } } };
}

/** Copilot reads only the first of these two files, so a new `.mcp.json` would hide the other's servers. */
export function projectServersPath(root: string): string {
  const usual = join(root, '.mcp.json');
  return [usual, join(root, '.github', 'mcp.json')].find(existsSync) ?? usual;
}

export function shHook(args: string, { data }: UserFolders): string {
  return `${shQuoted(launchersIn(data).sh)} hook ${args} || true`;
}

export function powerShellHook(args: string, { data }: UserFolders): string {
  return `try { & ${powerShellQuoted(launchersIn(data).cmd)} hook ${args} } catch {}; exit 0`;
}

export function shQuoted(path: string): string {
  const spelled = process.platform === 'win32' ? withForwardSlashes(path) : path;
  return `'${spelled.replaceAll("'", `'\\''`)}'`;
}

/** PowerShell takes the typographic single quotes as quotes too. */
export function powerShellQuoted(path: string): string {
  return `'${path.replace(/['\u2018-\u201B]/g, '$&$&')}'`;
}
