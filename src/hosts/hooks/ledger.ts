import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { keepNewest } from '../../base/cacheFile';
import { withLock } from '../../base/files';
import { digestOf } from '../../base/paths';
import { readState, writeState } from '../../session/stateFile';
import type { Host } from '../host';

const MOST_LEDGERS = 200;

const names = z.array(z.string());

const gateSchema = z.object({
  servers: names,
  /** Patterns of the tools that this turn's decision assigns. */
  open: names,
  /** The skills that the model may load, with the tools that each would open. */
  owners: z.array(z.object({ addresses: names, tools: names })),
});

const heldSchema = z.object({
  kind: z.enum(['skill', 'doc']),
  name: z.string(),
  level: z.number(),
  since: z.number(),
  /** A digest of the request that filled in a skill's `$ARGUMENTS`, where that is known. */
  request: z.string().optional(),
});

const contentSchema = z.object({
  version: z.literal(1),
  /** The text that the conversation has been given. */
  held: z.array(heldSchema),
  /** The skills that the model has asked to load since the subject last changed. */
  fetched: names,
  /** Absent unless the config says `tools.gating: strict`. */
  gate: gateSchema.optional(),
  lastPrompt: z.string().optional(),
});

export type HookGate = z.infer<typeof gateSchema>;
export type Held = z.infer<typeof heldSchema>;
export type LedgerContent = z.infer<typeof contentSchema>;

/** What the hooks know of one conversation in another host. It is all that a tool hook reads. */
export class Ledger {
  private readonly path: string;

  constructor(stateFolder: string, host: Host, session: string) {
    this.path = join(stateFolder, 'hooks', `${digestOf(`${host} ${session}`)}.json`);
  }

  read(): LedgerContent {
    return readState(this.path, contentSchema) ?? { version: 1, held: [], fetched: [] };
  }

  /** A host runs nothing else in a conversation while it waits for a prompt hook or compacts. */
  write(changes: Partial<LedgerContent>): void {
    const isNew = !existsSync(this.path);
    writeState(this.path, contentSchema, { ...this.read(), ...changes });
    if (isNew) keepNewest(dirname(this.path), MOST_LEDGERS);
  }

  /** For tool hooks, which run side by side. */
  change(changesTo: (content: LedgerContent) => Partial<LedgerContent>): Promise<void> {
    return withLock(this.path, () => this.write(changesTo(this.read())));
  }
}

export function withHeld(held: readonly Held[], added: readonly Held[]): Held[] {
  const isReplaced = (old: Held): boolean =>
    added.some(({ kind, name }) => kind === old.kind && name === old.name);
  return [...held.filter((old) => !isReplaced(old)), ...added];
}
