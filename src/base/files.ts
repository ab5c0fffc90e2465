import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { codeOf, isMissing, messageOf, quietly, Refusal } from './errors';
import { LIMITS } from './limits';
import { isInside, realPathOf, withLinksResolved } from './paths';

/** With these delays, about 20 seconds: long enough for a killed holder's lock to expire several times over. */
const LOCK_ATTEMPTS = 100;

export interface WriteOptions {
  /** For a new file. One that exists keeps its own. */
  mode?: number;
  /** For what can be worked out again, and so need not wait for the disk. */
  isDisposable?: boolean;
}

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

/**
 * The file is either replaced whole or left as it was, and then this throws. A link is written through.
 * `write-file-atomic` and `atomically` both take a short write for a whole one, which cuts a file on a full disk.
 */
export function writeAtomically(
  path: string,
  content: string | Buffer,
  { mode, isDisposable = false }: WriteOptions = {},
): void {
  const target = realPathOf(path) ?? path;
  const draft = draftBeside(target);
  try {
    mkdirSync(dirname(target), { recursive: true });
    const old = statSync(target, { throwIfNoEntry: false });
    writeFileSync(draft, content, { flag: 'wx', mode: old?.mode ?? mode, flush: !isDisposable });
    if (old) {
      // Only root may give a file away, and only root needs to.
      quietly(() => chownSync(draft, old.uid, old.gid));
      chmodSync(draft, old.mode);
    }
    renameSync(draft, target);
  } catch (error) {
    quietly(() => rmSync(draft));
    throw new Refusal(`${path} could not be written, and is as it was. ${messageOf(error)}`);
  }
}

/** Where to prepare a file or folder, so that one rename puts it in place. */
export function draftBeside(path: string): string {
  return join(dirname(path), `.${randomUUID()}.draft`);
}

/** Keeps a repository from steering a write, by a link, to a file of the user's elsewhere. */
export function requireInside(root: string, path: string): void {
  // A link may lead to a file that does not exist yet.
  const linked = quietly(() => resolve(withLinksResolved(dirname(path)), readlinkSync(path)));
  const target = withLinksResolved(linked ?? path);
  if (!isInside(withLinksResolved(root), target))
    throw new Refusal(`${path} leads out of the workspace, to ${target}. The router does not write there.`);
}

/** Serialises a read-modify-write of `path` across processes. A killed holder's lock expires. */
export async function withLock<T>(path: string, work: () => T, attempts = LOCK_ATTEMPTS): Promise<T> {
  const [{ default: lockfile }, { default: retry }] = await Promise.all([
    import('proper-lockfile'),
    import('p-retry'),
  ]);
  mkdirSync(dirname(path), { recursive: true });
  const release = await retry(() => lockfile.lock(path, { realpath: false, stale: 5_000 }), {
    retries: attempts - 1,
    minTimeout: 10,
    maxTimeout: 200,
    randomize: true,
    // The lock's own retries would also wait out a full or read-only disk.
    shouldRetry: ({ error }) => codeOf(error) === 'ELOCKED',
  });
  try {
    return work();
  } finally {
    await release();
  }
}
