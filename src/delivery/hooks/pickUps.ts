import { quietly } from '../../base/errors';
import type { Ledger } from '../../state/ledger';

/** Journals that the user or the model loaded a skill after the last routed prompt, which may have missed it. */
export async function notePickUp(ledger: Ledger, name: string, byModel: boolean): Promise<void> {
  const { lastTurn } = ledger.read();
  if (!lastTurn) return;
  // Imported on use, since most tool calls load nothing.
  const { Journal } = await import('../../state/journal');
  const load = { action: 'load' as const, skills: [{ name, tokens: 0 }], turnId: lastTurn.id, byModel };
  quietly(() =>
    new Journal(lastTurn.journal).append({ version: 1, type: 'action', at: Date.now(), ...load }),
  );
}
