import { stopResident } from '../../resident/stop';
import { type CommonOptions, type Shell } from '../shell';

export async function stop(shell: Shell, { json }: CommonOptions): Promise<void> {
  const outcome = await stopResident(shell.folders);
  if (json) shell.printJson(outcome);
  else
    shell.say(outcome.stopped ? 'The resident router has stopped.' : 'The resident router is not running.');
}
