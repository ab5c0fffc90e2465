import { isSamePath, realPathOf } from '../../base/paths';
import { userFolders } from '../../base/userFolders';
import type { Adapter } from '../../hosts/adapter';
import { gatingCaveatOf } from '../../features/setup/health';
import type { Step } from '../../features/setup/plan';
import { Setup } from '../../features/setup/setup';
import { mergeLayers, readLayers } from '../../library/config/layers';
import { ScanLog } from '../../library/scanLog';
import type { Catalog } from '../../routing/catalog';
import { turnsIn } from '../../state/history';
import { levelsOf, workspaceRootOf } from '../../workspace/roots';
import { mayGoAhead, say } from '../terminal';
import { type CommonOptions, runtimeFolder, withWorkspace } from '../workspace';

export interface SetupOptions extends CommonOptions {
  user?: boolean;
  team?: boolean;
  remove?: boolean;
  listing?: 'on' | 'off';
  dryRun?: boolean;
  yes?: boolean;
}

export async function setup(adapter: Adapter, options: SetupOptions): Promise<void> {
  const folders = userFolders();
  const root = options.user ? undefined : realPathOf(workspaceRootOf(options.cwd, folders.home));
  const step = await stepOf(adapter, options);
  const work = new Setup({ adapter, root, folders, isTeam: options.team }, step);
  const preview = work.preview();
  if (preview === undefined) say('No settings need to change.');
  else process.stdout.write(`${preview}\n`);
  if (root !== work.target.root)
    say(`${adapter.title} reads the home folder’s settings everywhere, so this is the same as --user.`);
  else if (step.kind !== 'remove' && root !== undefined && isSamePath(root, folders.home))
    say('This is for the home folder alone. For all your workspaces, add --user.');
  if (options.dryRun || (preview !== undefined && !(await mayGoAhead(options.yes)))) return;

  (await work.apply(runtimeFolder(), process.execPath)).forEach((note) => say(note));
  if (preview !== undefined) say(`Done. It applies from the next ${adapter.title} session.`);
  work.caveats().forEach((caveat) => say(caveat));
  if (step.kind === 'install') {
    // Only the config: a scan of a large library would hold set-up for a minute.
    const roots = levelsOf(workspaceRootOf(options.cwd, folders.home), folders.home);
    const gating = gatingCaveatOf(mergeLayers(readLayers(roots, folders, new ScanLog())));
    if (gating !== undefined) say(gating);
    if (!options.team)
      say(`To save the tokens of ${adapter.title}’s own skill listing, run this again with --listing off.`);
  }
}

async function stepOf(adapter: Adapter, { remove, listing, cwd }: SetupOptions): Promise<Step> {
  if (listing === undefined) return { kind: remove ? 'remove' : 'install' };
  if (listing === 'on') return { kind: 'show-listing' };
  return withWorkspace({ cwd, caller: { host: adapter.name } }, async ({ catalog, store, roots }) => ({
    kind: 'hide-listing',
    roots,
    entries: (await catalog()).registry.entries,
    isHeard: turnsIn(store.records()).some(({ host }) => host === adapter.name),
  }));
}

export function catalogIn({ name: host }: Adapter, cwd?: string): Promise<Catalog> {
  return withWorkspace({ cwd, caller: { host } }, ({ catalog }) => catalog());
}
