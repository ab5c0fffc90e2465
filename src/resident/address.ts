import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { UserFolders } from '../base/userFolders';

/** Where a user's resident is found. */
export interface Address {
  /** Only the user may enter it. */
  folder: string;
  /** The socket. On Windows, where pipes are not files, a file that holds the pipe's name. */
  socketFile: string;
  /** Holds the resident's process id, and is touched for as long as it responds. */
  heartbeatFile: string;
}

export const USES_PIPES = process.platform === 'win32';

/**
 * A socket's path may have only about 100 bytes, and a home folder may be shared by several machines. So it is in
 * `/tmp`, whatever `TMPDIR` says: hosts set that differently.
 */
export function addressOf({ cache }: Pick<UserFolders, 'cache'>): Address {
  const folder = USES_PIPES ? join(cache, 'resident') : `/tmp/context-router-${process.getuid?.()}`;
  const socketFile = join(folder, shortNameOf(cache));
  return { folder, socketFile, heartbeatFile: `${socketFile}.pid` };
}

/** Anyone can make a folder in `/tmp`, and a socket of theirs would be sent the user's prompts. */
export function isPrivate({ folder }: Address): boolean {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return false;
  return USES_PIPES || (stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0);
}

export function socketPathOf({ socketFile }: Address): string {
  return USES_PIPES ? readFileSync(socketFile, 'utf8') : socketFile;
}

/** FNV-1a. Loading `node:crypto` would cost a hook more than all its own work. */
function shortNameOf(path: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(path)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}
