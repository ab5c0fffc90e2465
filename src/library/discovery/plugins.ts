import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { uniq } from 'es-toolkit';
import * as z from 'zod';
import { quietly } from '../../base/errors';
import { isInside, resolveTyped } from '../../base/paths';
import { oneLine, quoted } from '../../base/wording';
import { flag, list, text } from '../lenient';
import type { ScanLog } from '../scanLog';
import type { EntryKind } from '../types';
import { KINDS, type Location } from './locations';
import { serverNamesIn, serverNamesInFiles } from './mcpServers';

/** Where a plugin is installed, and what its host's settings say about it. */
export interface PluginInstall {
  root: string;
  name?: string;
  enabled?: boolean;
  /** The folder of the marketplace that lists it. */
  marketplace?: string;
  isInProject?: boolean;
  /** It lies in a folder of skills, where a SKILL.md at its top is an ordinary skill. */
  isAmongSkills?: boolean;
}

export interface Plugin {
  name: string;
  root: string;
  locations: Location[];
  serverNames: string[];
}

const MANIFESTS = [
  '.claude-plugin/plugin.json',
  'plugin.json',
  '.github/plugin/plugin.json',
  '.plugin/plugin.json',
  '.codex-plugin/plugin.json',
];
const MARKETPLACE_FILES = ['.claude-plugin/marketplace.json', '.github/plugin/marketplace.json'];

const manifestSchema = z
  .object({
    name: text,
    defaultEnabled: flag,
    skills: list(text),
    agents: list(text),
    commands: list(text),
    mcpServers: list(z.union([z.string(), z.record(z.string(), z.unknown())])),
  })
  .partial();

const listingSchema = manifestSchema.pick({ name: true, skills: true, agents: true, commands: true }).extend({
  source: z.unknown().optional(),
});
const marketplaceSchema = z.object({ plugins: z.array(listingSchema.catch({})).default([]) });

/** Undefined for a plugin that is disabled or gone. */
export function readPlugin({ root, enabled, ...install }: PluginInstall, log: ScanLog): Plugin | undefined {
  if (enabled === false) return undefined;
  if (!existsSync(log.consult(root))) {
    log.warn(root, 'A plugin is listed as installed here, but the folder is gone.');
    return undefined;
  }
  const manifestPath = MANIFESTS.map((name) => log.consult(join(root, name))).find(existsSync) ?? root;
  const manifest = (manifestPath === root ? undefined : log.readHostFile(manifestPath, manifestSchema)) ?? {};
  if (!(enabled ?? manifest.defaultEnabled ?? true)) return undefined;

  const name = oneLine(install.name ?? manifest.name ?? basename(root));
  const usual = (...names: string[]): string[] => names.map((folder) => join(root, folder));
  const custom = (typed: string): string[] => {
    const path = resolveTyped(typed.replace(/^\$\{\w*PLUGIN_ROOT\}/, '.'), root, root);
    if (isInside(root, path) && existsSync(log.consult(path))) return [path];
    log.warn(manifestPath, `${quoted(typed)} is not a path in this plugin.`);
    return [];
  };
  const listing = listingOf(name, [install.marketplace ?? root, root], log);
  const listed = (typed: string[] = []): string[] => typed.flatMap(custom);
  // Plugins that share their marketplace's own folder each have only the skills that it lists for them.
  const sharesFolder = listing?.skills !== undefined && (listing.source === './' || listing.source === '.');
  const skillFolders = [
    ...(sharesFolder ? [] : [...usual('skills'), ...listed(manifest.skills)]),
    ...listed(listing?.skills),
  ];
  const paths: Record<EntryKind, string[]> = {
    skill:
      sharesFolder || install.isAmongSkills || skillFolders.some(existsSync)
        ? skillFolders
        : [...skillFolders, ...usual('SKILL.md')],
    agent: [
      ...(manifest.agents?.flatMap(custom) ?? usual('agents', 'com.github.copilot/agents')),
      ...listed(listing?.agents),
    ],
    command: [
      ...(manifest.commands?.flatMap(custom) ?? usual('commands', 'com.github.copilot/commands')),
      ...listed(listing?.commands),
    ],
  };
  const locations = KINDS.flatMap((kind) =>
    paths[kind].map((path): Location => ({
      path,
      kind,
      scope: 'plugin',
      owner: name,
      pluginRoot: root,
      isInProject: install.isInProject,
    })),
  );

  const serverNames = [
    ...serverNamesInFiles(usual('.mcp.json', 'mcp.json'), log),
    ...(manifest.mcpServers ?? []).flatMap((item) =>
      typeof item === 'string' ? serverNamesInFiles(custom(item), log) : serverNamesIn(item),
    ),
  ];
  return { name, root, locations, serverNames };
}

function listingOf(
  name: string,
  folders: readonly string[],
  log: ScanLog,
): z.infer<typeof listingSchema> | undefined {
  return uniq(folders)
    .flatMap((folder) => MARKETPLACE_FILES.map((file) => join(folder, file)))
    .filter(existsSync)
    .flatMap((path) => log.readHostFile(path, marketplaceSchema)?.plugins ?? [])
    .find((listing) => listing.name === name);
}

export function subfolders(folder: string): string[] {
  return (quietly(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((child) => !child.isFile())
    .map(({ name }) => join(folder, name))
    .sort();
}
