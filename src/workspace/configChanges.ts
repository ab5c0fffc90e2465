import { dirname } from 'node:path';
import { groupBy } from '../base/collections';
import { Refusal } from '../base/errors';
import { requireInside } from '../base/files';
import { isInside, realPathOf } from '../base/paths';
import { maskSecrets } from '../language/secrets';
import { type ConfigEdit, editConfigFile } from '../library/config/edit';
import { configPathIn } from '../library/config/layers';
import type { Entry } from '../library/types';
import type { Catalog } from '../routing/catalog';
import type { Workspace } from './open';

/** The config files that the user's actions may change. */
export interface Configs {
  /** The trusted workspace folders. */
  roots: readonly string[];
  home: string;
  /** Reads the files again. */
  refresh: () => Promise<Catalog>;
}

export function configsOf(
  { folders, rescan }: Pick<Workspace, 'folders' | 'rescan'>,
  roots: readonly string[],
): Configs {
  return { roots, home: folders.home, refresh: rescan };
}

export interface ConfigChange<Edit extends ConfigEdit = ConfigEdit> {
  path: string;
  edit: Edit;
}

/** A workspace's config is shared with a team, so it holds rules for that workspace's entries only. */
export function configPathFor({ roots, home }: Configs, { scope, path }: Entry): string {
  const own = roots.find((root) => isInside(realPathOf(root) ?? root, path)) ?? roots[0];
  return configPathIn(scope === 'workspace' ? (own ?? home) : home);
}

/** Lists add up across the files, so an item has to leave them all. */
export function everywhere<Edit extends ConfigEdit>(
  { roots, home }: Configs,
  edit: Edit,
): ConfigChange<Edit>[] {
  return [...roots, home].map((folder) => ({ path: configPathIn(folder), edit }));
}

export async function applyChanges(configs: Configs, changes: readonly ConfigChange[]): Promise<Catalog> {
  await writeChanges(configs, changes);
  return configs.refresh();
}

/** Returns those that changed a file. */
export async function writeChanges<Edit extends ConfigEdit>(
  configs: Configs,
  changes: readonly ConfigChange<Edit>[],
): Promise<ConfigChange<Edit>[]> {
  // The personal config may well be a link into the user's dotfiles.
  for (const { path } of changes) if (dirname(path) !== configs.home) requireInside(dirname(path), path);
  const made: ConfigChange<Edit>[] = [];
  for (const [path, own] of groupBy(changes, (change) => change.path)) {
    const wanted = own.map(({ edit }) => edit);
    const edits = await editConfigFile(path, wanted);
    made.push(...edits.map((edit) => ({ path, edit })));
  }
  return made;
}

export async function setManualOnly(configs: Configs, entry: Entry, manualOnly: boolean): Promise<void> {
  const where = { keys: ['manual_only'], item: entry.name };
  const changes: ConfigChange[] = manualOnly
    ? [{ path: configPathFor(configs, entry), edit: { kind: 'add', ...where } }]
    : everywhere(configs, { kind: 'remove', ...where });
  const catalog = await applyChanges(configs, changes);
  if (!manualOnly && catalog.registry.entries.find(({ path }) => path === entry.path)?.manualOnly)
    throw new Refusal(
      `${entry.name} stays manual-only, by its own file, a host’s settings or a pattern in manual_only.`,
    );
}

/** `tools.granted` leaves the gating mode as it is. */
export async function grantTool(configs: Configs, skill: Entry, tool: string): Promise<void> {
  const edit: ConfigEdit = { kind: 'add', keys: ['tools', 'granted', skill.name], item: tool };
  await applyChanges(configs, [{ path: configPathFor(configs, skill), edit }]);
}

/** `pattern` is the assignment as the config has it. */
export async function revokeTool(configs: Configs, skill: Entry, pattern: string): Promise<void> {
  const removal = { kind: 'remove', item: pattern } as const;
  const edits: ConfigEdit[] = [
    { ...removal, keys: ['tools', 'granted', skill.name] },
    { ...removal, keys: ['mcp_tools', skill.name] },
    { ...removal, skill: skill.name, keys: ['mcp_tools'] },
  ];
  const removals = edits.flatMap((edit) => everywhere(configs, edit));
  const catalog = await applyChanges(configs, removals);
  if (catalog.registry.entries.find(({ path }) => path === skill.path)?.tools.includes(pattern))
    throw new Refusal(
      `${pattern} stays assigned to ${skill.name}, by its own file or by a rule with a glob.`,
    );
}

/** An agent gets its trigger in a route, which is named after it. */
export async function addTrigger(configs: Configs, entry: Entry, typed: string): Promise<void> {
  const trigger = maskSecrets(typed);
  const path = configPathFor(configs, entry);
  if (entry.kind !== 'agent') {
    await applyChanges(configs, [
      { path, edit: { kind: 'add', skill: entry.name, keys: ['triggers'], item: trigger } },
    ]);
    return;
  }
  const route = ['dispatch', 'routes', trigger.toLowerCase().replace(/\s+/g, '-')];
  await applyChanges(configs, [
    { path, edit: { kind: 'add', keys: [...route, 'triggers'], item: trigger } },
    { path, edit: { kind: 'set', keys: [...route, 'agent'], value: entry.name } },
  ]);
}
