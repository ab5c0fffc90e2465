import { dirname, isAbsolute, join } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { isInside, resolveTyped } from '../base/paths';
import type { UserFolders } from '../base/userFolders';
import type { Location } from '../library/discovery/locations';
import type { ScanOptions } from '../library/scanner';
import type { EntryKind } from '../library/types';

/** For each kind: the setting that adds folders, and the contribution point of other extensions. */
const SOURCES: [kind: EntryKind, setting: string, contribution: string][] = [
  ['skill', 'chat.agentSkillsLocations', 'chatSkills'],
  ['agent', 'chat.agentFilesLocations', 'chatAgents'],
  ['command', 'chat.promptFilesLocations', 'chatPromptFiles'],
];
export const PLUGIN_SETTING = 'chat.pluginLocations';

export const LOCATION_SETTINGS = [...SOURCES.map(([, setting]) => setting), PLUGIN_SETTING];

const switchesSchema = z.record(z.string(), z.boolean().catch(false)).catch({});
const manifestSchema = z.object({
  contributes: z.record(z.string(), z.array(z.object({ path: z.string() })).catch([])),
});

export function workspaceRoots(): string[] {
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === 'file')
    .map(({ uri }) => uri.fsPath);
}

/** Where to look, as the editor has it now. */
export function scanOptionsOf(
  context: vscode.ExtensionContext,
  folders: UserFolders,
): Omit<ScanOptions, 'hostRules'> {
  const roots = workspaceRoots();
  const profile = dirname(dirname(context.globalStorageUri.fsPath));
  const locations: Location[] = [
    ...SOURCES.flatMap(([kind, setting]) =>
      fromSetting(setting, roots, folders.home).map((found) => ({ ...found, kind })),
    ),
    { path: join(profile, 'prompts'), kind: 'agent', scope: 'personal' },
    { path: join(profile, 'prompts'), kind: 'command', scope: 'personal' },
    ...vscode.extensions.all.flatMap(fromExtension),
  ];
  // A plugin is not held to the workspace's path rules, so only the user's own settings may add one.
  const plugins = fromSetting(PLUGIN_SETTING, roots, folders.home).filter(
    ({ scope }) => scope === 'personal',
  );
  const editor = {
    locations,
    plugins: plugins.map(({ path }) => ({ root: path })),
    mcpFiles: [join(profile, 'mcp.json')],
  };
  return { roots, trusted: vscode.workspace.isTrusted, folders, editor };
}

/** A path is the user's own only if their own settings give it, and not from the workspace root. */
function fromSetting(setting: string, roots: readonly string[], home: string): Omit<Location, 'kind'>[] {
  const configuration = vscode.workspace.getConfiguration();
  const own = switchesSchema.parse(configuration.inspect(setting)?.globalValue);
  const defaults = switchesSchema.parse(configuration.inspect(setting)?.defaultValue);
  const added = Object.entries(switchesSchema.parse(configuration.get(setting))).filter(
    ([typed, isOn]) => isOn && !defaults[typed],
  );
  return added.flatMap(([typed]): Omit<Location, 'kind'>[] => {
    const isPersonal = own[typed] === true && (typed.startsWith('~') || isAbsolute(typed));
    const bases = isPersonal ? [home] : roots;
    return bases.map((base) => ({
      path: resolveTyped(typed, base, home),
      scope: isPersonal ? 'personal' : 'workspace',
    }));
  });
}

function fromExtension({ id, extensionPath, packageJSON }: vscode.Extension<unknown>): Location[] {
  const contributes = manifestSchema.safeParse(packageJSON).data?.contributes ?? {};
  return SOURCES.flatMap(([kind, , contribution]) =>
    (contributes[contribution] ?? [])
      .map(({ path }): Location => ({ path: join(extensionPath, path), kind, scope: 'extension', owner: id }))
      .filter(({ path }) => isInside(extensionPath, path)),
  );
}
