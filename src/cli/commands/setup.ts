import { isSamePath, realPathOf } from '../../base/paths';
import { gatingCaveatOf } from '../../features/setup/health';
import type { SetupStep } from '../../features/setup/plan';
import { Setup } from '../../features/setup/setup';
import type { Adapter } from '../../hosts/adapter';
import { adapterNamed, ADAPTERS } from '../../hosts/table';
import { mergeLayers, readLayers } from '../../library/config/layers';
import { ScanLog } from '../../library/scanLog';
import { turnsIn } from '../../state/history';
import { mayGoAhead } from '../questions';
import { type CommonOptions, runtimeFolder, type Shell } from '../shell';

export interface SetupOptions extends CommonOptions {
  user?: boolean;
  team?: boolean;
  remove?: boolean;
  listing?: 'on' | 'off';
  dryRun?: boolean;
  yes?: boolean;
}

export async function setup(shell: Shell, options: SetupOptions, [host = '']: string[]): Promise<void> {
  const [adapter, { folders }] = [adapterNamed(host), shell];
  const root = options.user ? undefined : realPathOf(shell.rootsOf(options)[0]);
  const step = await stepOf(shell, adapter, options);
  const work = new Setup({ adapter, root, folders, hosts: ADAPTERS, isTeam: options.team }, step);
  const preview = work.preview();
  if (preview === undefined) shell.say('No settings need to change.');
  else shell.print(`${preview}\n`);
  if (root !== work.target.root)
    shell.say(`${adapter.title} reads the home folder’s settings everywhere, so this is the same as --user.`);
  else if (step.kind !== 'remove' && root !== undefined && isSamePath(root, folders.home))
    shell.say('This is for the home folder alone. For all your workspaces, add --user.');
  if (options.dryRun || (preview !== undefined && !(await mayGoAhead(options.yes, shell)))) return;

  shell.say(...(await work.apply(runtimeFolder(), process.execPath)));
  if (preview !== undefined) shell.say(`Done. It applies from the next ${adapter.title} session.`);
  shell.say(...work.caveats());
  if (step.kind === 'install') {
    // Only the config: a scan of a large library would hold set-up for a minute.
    const roots = shell.rootsOf(options);
    const gating = gatingCaveatOf(mergeLayers(readLayers(roots, folders, new ScanLog())));
    if (gating !== undefined) shell.say(gating);
    if (!options.team)
      shell.say(
        `To save the tokens of ${adapter.title}’s own skill listing, run this again with --listing off.`,
      );
  }
}

async function stepOf(
  shell: Shell,
  adapter: Adapter,
  { remove, listing, cwd }: SetupOptions,
): Promise<SetupStep> {
  if (listing === undefined) return { kind: remove ? 'remove' : 'install' };
  if (listing === 'on') return { kind: 'show-listing' };
  return shell.withWorkspace({ cwd, caller: { host: adapter.name } }, async ({ catalog, store, roots }) => ({
    kind: 'hide-listing',
    roots,
    entries: (await catalog()).registry.entries,
    isHeard: turnsIn(store.records()).some(({ host }) => host === adapter.name),
  }));
}
