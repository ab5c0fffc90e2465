import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { isMissing, Refusal } from './errors';
import { LIMITS } from './limits';

export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

export function readText(path: string, maxBytes: number = LIMITS.fileBytes): string {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Refusal('It is not a regular file.');
  if (stats.size > maxBytes) throw new Refusal(`The file is over the limit of ${maxBytes / 2 ** 20} MiB.`);
  return decodeText(readFileSync(path));
}

export function readTextIfPresent(path: string, maxBytes?: number): string | undefined {
  try {
    return readText(path, maxBytes);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Readers see the old file or the new one, never a part of either. */
export function writeAtomically(path: string, content: string | Buffer, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, content, { fsync: false, mode });
}

/** Serialises a read-modify-write of `path` across processes. A killed holder's lock expires. */
export async function withLock<T>(path: string, work: () => T): Promise<T> {
  const { default: lockfile } = await import('proper-lockfile');
  mkdirSync(dirname(path), { recursive: true });
  const release = await lockfile.lock(path, {
    realpath: false,
    stale: 5_000,
    retries: { retries: 100, minTimeout: 10, maxTimeout: 200, randomize: true },
  });
  try {
    return work();
  } finally {
    await release();
  }
}
