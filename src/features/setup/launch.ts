import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { withForwardSlashes } from '../../base/paths';
import type { UserFolders } from '../../base/userFolders';
import type { Settings } from '../../library/hostRules/setupRecord';

// How hosts' settings name the router's launcher. A hook that fails blocks the prompt or the tool, so on a machine
// without the launcher each command must still succeed.

export const ROUTER_NAME = 'context-router';
export const HOOK_TIMEOUT_SECONDS = 30;

const LAUNCHER = String.raw`runtime[\\/]+${ROUTER_NAME}`;
const HOOK_CALL = new RegExp(
  String.raw`(?:(${LAUNCHER})|(?<![\w./\\-])${ROUTER_NAME})(?:\.cmd)?['"]? +hook +(\w+)`,
);
const ANY_ENTRY = new RegExp(
  String.raw`(?:runtime|local)[\\/]+${ROUTER_NAME}|${ROUTER_NAME} (?:hook|setup) `,
);

/** Tells the router's hooks from the user's, and one set-up's from another's: a team's name no launcher. */
export function hookCalledBy({ command, args, bash, powershell }: Settings): string | undefined {
  const [call, launcher, host] = HOOK_CALL.exec([command, args, bash, powershell].flat().join(' ')) ?? [];
  return call && `${launcher ? 'personal' : 'team'} ${host}`;
}

export function callsLauncher(command: string): boolean {
  return new RegExp(LAUNCHER).test(command);
}

/** Whether a file's text holds anything that set-up put there. */
export function namesRouter(text: string): boolean {
  return ANY_ENTRY.test(text);
}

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

export function serverSettings(folders: UserFolders): Settings {
  return { mcpServers: { [ROUTER_NAME]: { type: 'stdio', ...launchOf(folders, 'mcp') } } };
}

export function projectServersPaths(root: string): [string, string] {
  return [join(root, '.mcp.json'), join(root, '.github', 'mcp.json')];
}

/** Copilot reads only the first of the two files, so a new `.mcp.json` would hide the other's servers. */
export function projectServersPath(root: string): string {
  return projectServersPaths(root).find(existsSync) ?? projectServersPaths(root)[0];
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
