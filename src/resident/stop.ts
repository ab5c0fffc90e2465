import type { UserFolders } from '../base/userFolders';
import { addressOf } from './address';
import { ask } from './client';
import { kill, pidAt } from './control';

const PATIENCE_MS = 5_000;

/** Ends the resident, by force if it does not answer. */
export async function stopResident(folders: UserFolders): Promise<{ stopped: boolean; pid?: number }> {
  const address = addressOf(folders);
  const pid = pidAt(address);
  const { kind } = await ask(address, { kind: 'stop' }, Date.now() + PATIENCE_MS);
  if (kind === 'silent') kill(address);
  return kind === 'absent' ? { stopped: false } : { stopped: true, pid };
}
