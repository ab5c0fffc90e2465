import { description, version } from '../../../package.json';
import { ROUTER_NAME } from './launch';

// How entries call the router where they cannot name a path on this machine: in a repository, and in a package.

export const PACKAGE_IDENTITY = { name: ROUTER_NAME, version, description };

/** The package that hosts with Claude Code's layout share. Each reads a manifest of its own from it. */
export const SHARED_PLUGIN = 'plugin';

/** Where a package holds its copy of the command line. */
export const PACKAGED_RUNTIME = 'runtime';
export const PACKAGED_CLI = `${PACKAGED_RUNTIME}/cli.js`;

/** For sh. Where the router is not on the path, the host gets no opinion. */
export function teamHook(host: string): string {
  return `${ROUTER_NAME} hook ${host} || echo "{}"`;
}

/** The same for PowerShell, whose version 5.1 has no `||`. */
export function teamHookForPowerShell(host: string): string {
  return `try { ${ROUTER_NAME} hook ${host} } catch { echo '{}' }; exit 0`;
}

/**
 * For a host that has one command for both shells. To sh, the backticks hold a comment, and so does all after `exit`.
 * To PowerShell, all from `<#` to `#>` is one.
 */
export function teamHookForEitherShell(host: string): string {
  return `echo \`# <#\` >/dev/null; ${teamHook(host)}; exit 0 #> | Out-Null; ${teamHookForPowerShell(host)}`;
}

/** `root` is the host's variable for the package's folder. */
export function packagedHook(host: string, root: string): string {
  return `node "${root}/${PACKAGED_CLI}" hook ${host}`;
}

export function packagedServer(root: string): { command: string; args: string[] } {
  return { command: 'node', args: [`${root}/${PACKAGED_CLI}`, 'mcp'] };
}
