import { realPathOf } from '../../base/paths';
import { Uninstall } from '../../features/setup/uninstall';
import { ADAPTERS } from '../../hosts/table';
import { stopResident } from '../../resident/stop';
import { mayGoAhead } from '../questions';
import type { CommonOptions, Shell } from '../shell';

export interface UninstallOptions extends CommonOptions {
  data?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

export async function uninstall(
  shell: Shell,
  { cwd, data = false, dryRun, yes }: UninstallOptions,
): Promise<void> {
  const { folders } = shell;
  const roots = shell.rootsOf({ cwd }).flatMap((root) => realPathOf(root) ?? []);
  const work = new Uninstall({
    folders,
    roots,
    hosts: ADAPTERS,
    deletesData: data,
    toDeleteData: 'add --data',
  });
  const preview = work.preview();
  if (preview === undefined) shell.say('No host is set up.');
  else shell.print(`${preview}\n`);
  if (dryRun || (preview !== undefined && !(await mayGoAhead(yes, shell)))) return;

  const { notes, isComplete } = await work.apply(() => stopResident(folders));
  if (preview !== undefined && isComplete)
    shell.say('Done. Sessions that are open keep their hooks until they end.');
  shell.say(...notes);
  if (!isComplete) shell.exitCode = 1;
}
