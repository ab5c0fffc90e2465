import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { uniq } from 'es-toolkit';
import * as z from 'zod';
import { keepNewest } from '../base/cacheFile';
import { quietly } from '../base/errors';
import { withLock } from '../base/files';
import { digestOf } from '../base/paths';
import { gateSchema } from '../routing/loading/gating/schema';
import { heldSchema } from './held';
import { readState, writeState } from './stateFile';

const MOST_LEDGERS = 200;
/** About a second. A hook does without the lock rather than keep its host waiting. */
const LOCK_ATTEMPTS = 10;

const names = z.array(z.string());

const contentSchema = z.object({
  version: z.literal(1),
  /** The text that the conversation has been given. */
  held: z.array(heldSchema),
  /** The skills that the model has asked to load since the subject last changed. */
  fetched: names,
  /** Absent unless the config says `tools.gating: strict`. */
  gate: gateSchema.optional(),
  lastPrompt: z.string().optional(),
  /** The files of the skills that have applied. One that waited for a file in play need not wait again. */
  reached: names.optional(),
  forkedFrom: z.string().optional(),
  /** The skills of the latest turn. */
  current: names.optional(),
  /** The skills that the host keeps from the agent that has the conversation. */
  withheld: names.optional(),
  /** The latest routed prompt, and the folder of the journal that holds it. */
  lastTurn: z.object({ id: z.string(), journal: z.string() }).optional(),
});

export type LedgerContent = z.infer<typeof contentSchema>;

/** What the hooks know of one conversation in another host. It is all that a tool hook reads. */
export class Ledger {
  private readonly path: string;

  constructor(
    private readonly stateFolder: string,
    private readonly host: string,
    session: string,
  ) {
    this.path = join(stateFolder, 'hooks', `${digestOf(`${host} ${session}`)}.json`);
  }

  /** That of another conversation in the same host. */
  of(session: string): Ledger {
    return new Ledger(this.stateFolder, this.host, session);
  }

  read(): LedgerContent {
    return readState(this.path, contentSchema) ?? { version: 1, held: [], fetched: [] };
  }

  /** A host runs nothing else in a conversation while it waits for a prompt hook or compacts. */
  write(changes: Partial<LedgerContent>): void {
    const isNew = !existsSync(this.path);
    // Losing it costs only a second copy of a skill, and a prompt waits for each write.
    writeState(this.path, contentSchema, { ...this.read(), ...changes }, { isDisposable: true });
    if (isNew) keepNewest(dirname(this.path), MOST_LEDGERS);
  }

  /** For tool hooks, which run side by side. */
  change(changesTo: (content: LedgerContent) => Partial<LedgerContent>): Promise<void> {
    return withLock(this.path, () => this.write(changesTo(this.read())), LOCK_ATTEMPTS);
  }

  /** Lets more tools through the gate. One that cannot be written refuses nothing anyway. */
  open(patterns: readonly string[]): Promise<void> {
    return this.change(({ gate }) => ({
      gate: gate && { ...gate, open: uniq([...gate.open, ...patterns]) },
    })).catch(() => {});
  }

  /** False for all but the first of the hooks that a host runs on one prompt. In doubt, it is the first. */
  claim(prompt: string): Promise<boolean> {
    const takeIfFree = (): boolean => {
      if (this.read().lastPrompt === prompt) return false;
      this.write({ lastPrompt: prompt });
      return true;
    };
    return withLock(this.path, takeIfFree, LOCK_ATTEMPTS).catch(() => true);
  }

  /** What cannot be brought up to date is deleted, which even a full disk allows, so that no old gate stays shut. */
  writeOrDrop(changes: Partial<LedgerContent>): void {
    try {
      this.write(changes);
    } catch {
      quietly(() => rmSync(this.path));
    }
  }
}
