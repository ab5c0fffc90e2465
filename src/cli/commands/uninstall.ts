import { realPathOf } from '../../base/paths';
import { userFolders } from '../../base/userFolders';
import { Uninstall } from '../../features/setup/uninstall';
import { stopResident } from '../../resident/stop';
import { levelsOf, workspaceRootOf } from '../../workspace/roots';
import { mayGoAhead, say } from '../terminal';
import type { CommonOptions } from '../workspace';

export interface UninstallOptions extends CommonOptions {
  data?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

export async function uninstall({ cwd, data = false, dryRun, yes }: UninstallOptions): Promise<void> {
  const folders = userFolders();
  const roots = levelsOf(workspaceRootOf(cwd, folders.home), folders.home).flatMap(
    (root) => realPathOf(root) ?? [],
  );
  const work = new Uninstall({ folders, roots, deletesData: data });
  const preview = work.preview();
  if (preview === undefined) say('No host is set up.');
  else process.stdout.write(`${preview}\n`);
  if (dryRun || (preview !== undefined && !(await mayGoAhead(yes)))) return;

  const { notes, isComplete } = await work.apply(() => stopResident(folders));
  if (preview !== undefined && isComplete)
    say('Done. Sessions that are open keep their hooks until they end.');
  notes.forEach((note) => say(note));
  if (!isComplete) process.exitCode = 1;
}
