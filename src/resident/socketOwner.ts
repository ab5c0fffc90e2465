import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:net';
import { quietly, Refusal } from '../base/errors';
import { type Address, isPrivate, USES_PIPES } from './address';

/** The resident's hold on its address. Whoever's door stands there is the resident. */
export class Door {
  private readonly identity: string | undefined;

  private constructor(private readonly address: Address) {
    this.identity = identityOf(address.door);
  }

  /** Fails if the address is taken. */
  static async open(server: Server, address: Address): Promise<Door> {
    if (!isPrivate(address)) throw new Refusal(`${address.folder} is not yours alone.`);
    // All users share the names of pipes, so none can be known beforehand.
    const path = USES_PIPES ? `\\\\.\\pipe\\context-router-${randomUUID()}` : address.door;
    await once(server.listen(path), 'listening');
    if (USES_PIPES) writeFileSync(address.door, path, { flag: 'wx' });
    chmodSync(address.door, 0o600);
    quietly(() => writeFileSync(address.pulse, String(process.pid)));
    return new Door(address);
  }

  isOurs(): boolean {
    return identityOf(this.address.door) === this.identity;
  }

  beat(): void {
    quietly(() => utimesSync(this.address.pulse, new Date(), new Date()));
  }

  /** The server is never closed, since Node would then delete whatever is at its path, a successor's socket too. */
  close(): void {
    if (this.isOurs())
      for (const path of [this.address.pulse, this.address.door]) rmSync(path, { force: true });
  }
}

function identityOf(path: string): string | undefined {
  const stats = quietly(() => statSync(path));
  return stats && `${stats.ino} ${stats.mtimeMs}`;
}
