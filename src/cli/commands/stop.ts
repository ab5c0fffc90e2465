import { userFolders } from '../../base/userFolders';
import { stopResident } from '../../resident/stop';
import { printJson, say } from '../terminal';
import type { CommonOptions } from '../workspace';

export async function stop({ json }: CommonOptions): Promise<void> {
  const outcome = await stopResident(userFolders());
  if (json) printJson(outcome, 2);
  else say(outcome.stopped ? 'The resident router has stopped.' : 'The resident router is not running.');
}
