import { userFolders } from '../../base/userFolders';
import { addressOf } from '../../resident/address';
import { ask } from '../../resident/client';
import { kill, pidAt } from '../../resident/control';
import { printJson, say } from '../terminal';
import type { CommonOptions } from '../workspace';

const PATIENCE_MS = 5_000;

export async function stop({ json }: CommonOptions): Promise<void> {
  const address = addressOf(userFolders());
  const pid = pidAt(address);
  const { kind } = await ask(address, { kind: 'stop' }, Date.now() + PATIENCE_MS);
  if (kind === 'silent') kill(address);
  const stopped = kind !== 'absent';
  if (json) printJson({ stopped, ...(stopped && { pid }) }, 2);
  else say(stopped ? 'The resident router has stopped.' : 'The resident router is not running.');
}
