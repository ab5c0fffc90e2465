import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:net';
import { quietly, Refusal } from '../base/errors';
import { type Address, isPrivate, USES_PIPES } from './address';

/** The resident's hold on its address. The process whose socket is there is the resident. */
export class SocketOwner {
  private readonly identity: string | undefined;

  private constructor(private readonly address: Address) {
    this.identity = identityOf(address.socketFile);
  }

  /** Fails if the address is taken. */
  static async open(server: Server, address: Address): Promise<SocketOwner> {
    if (!isPrivate(address)) throw new Refusal(`${address.folder} is not yours alone.`);
    // All users share the names of pipes, so none can be known beforehand.
    const path = USES_PIPES ? `\\\\.\\pipe\\context-router-${randomUUID()}` : address.socketFile;
    await once(server.listen(path), 'listening');
    if (USES_PIPES) writeFileSync(address.socketFile, path, { flag: 'wx' });
    chmodSync(address.socketFile, 0o600);
    quietly(() => writeFileSync(address.heartbeatFile, String(process.pid)));
    return new SocketOwner(address);
  }

  isOurs(): boolean {
    return identityOf(this.address.socketFile) === this.identity;
  }

  beat(): void {
    quietly(() => utimesSync(this.address.heartbeatFile, new Date(), new Date()));
  }

  /** The server is never closed, since Node would then delete whatever is at its path, a successor's socket too. */
  close(): void {
    if (this.isOurs())
      for (const path of [this.address.heartbeatFile, this.address.socketFile]) rmSync(path, { force: true });
  }
}

function identityOf(path: string): string | undefined {
  const stats = quietly(() => statSync(path));
  return stats && `${stats.ino} ${stats.mtimeMs}`;
}
