import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  chmodSync,
  chownSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { codeOf, messageOf, quietly, Refusal, unlessMissing } from './errors';
import { LIMITS } from './limits';
import { isInside, withLinksResolved } from './paths';

/** With these delays, about 20 seconds: long enough for a killed holder's lock to expire several times over. */
const LOCK_ATTEMPTS = 100;
const RENAME_PAUSES_MS = [10, 20, 40, 80, 160, 320];

export const OWNER_ONLY = { file: 0o600, folder: 0o700 };

export interface WriteOptions {
  /** For a new file. One that exists keeps its own. */
  mode?: number;
  /** Only the user may read it, or enter any folder that is made for it. */
  isPrivate?: boolean;
  /** The last moment at which to call the write off, by throwing. */
  beforeReplacing?: () => void;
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
  return unlessMissing(() => readText(path, maxBytes));
}

/**
 * The file is either replaced whole or left as it was, and then this throws. Links of both kinds survive.
 * `write-file-atomic` and `atomically` both take a short write for a whole one, which cuts a file on a full disk.
 */
export function writeAtomically(path: string, content: string | Buffer, options: WriteOptions = {}): void {
  const { isPrivate = false, isDisposable = false, beforeReplacing } = options;
  const target = withLinksResolved(path);
  const draft = draftBeside(target);
  try {
    mkdirSync(dirname(target), { recursive: true, mode: isPrivate ? OWNER_ONLY.folder : undefined });
    const old = statSync(target, { throwIfNoEntry: false });
    const mode = isPrivate ? OWNER_ONLY.file : (old?.mode ?? options.mode);
    if (old?.isFile() && old.nlink > 1) {
      beforeReplacing?.();
      return overwrite(target, Buffer.from(content), old.size);
    }
    writeFileSync(draft, content, { flag: 'wx', mode, flush: !isDisposable });
    if (old && mode !== undefined) {
      // Only root may give a file away, and only root needs to.
      quietly(() => chownSync(draft, old.uid, old.gid));
      chmodSync(draft, mode);
    }
    beforeReplacing?.();
    renameWhenFree(draft, target);
  } catch (error) {
    quietly(() => rmSync(draft));
    throw new Refusal(`${path} could not be written, and is as it was. ${messageOf(error)}`, {
      cause: error,
    });
  }
}

/** A rename would part a file from its hard links. The file grows first, so that a full disk changes nothing. */
function overwrite(path: string, bytes: Buffer, oldSize: number): void {
  try {
    appendFileSync(path, Buffer.alloc(Math.max(0, bytes.length - oldSize), ' '));
  } catch (error) {
    truncateSync(path, oldSize);
    throw error;
  }
  writeFileSync(path, bytes, { flag: 'r+', flush: true });
  truncateSync(path, bytes.length);
}

/** On Windows a virus scanner or an indexer may hold either file for a moment. */
export function renameWhenFree(from: string, to: string): void {
  for (const pauseMs of RENAME_PAUSES_MS) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!['EPERM', 'EBUSY', 'EACCES'].includes(codeOf(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
    }
  }
  renameSync(from, to);
}

export function isLinked(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats !== undefined && (stats.isSymbolicLink() || stats.nlink > 1);
}

/** Where to prepare a file or folder, so that one rename puts it in place. */
export function draftBeside(path: string): string {
  return join(dirname(path), `.${randomUUID()}.draft`);
}

/** Keeps a repository from steering a write, by a link, to a file of the user's elsewhere. */
export function requireInside(root: string, path: string): void {
  const target = withLinksResolved(path);
  if (!isInside(withLinksResolved(root), target))
    throw new Refusal(`${path} leads out of the workspace, to ${target}. The router does not write there.`);
}

/** Serialises a read-modify-write of `path` across processes. A killed holder's lock expires. */
export async function withLock<T>(path: string, work: () => T, attempts = LOCK_ATTEMPTS): Promise<T> {
  const [{ default: lockfile }, { default: retry }] = await Promise.all([
    import('proper-lockfile'),
    import('p-retry'),
  ]);
  mkdirSync(dirname(path), { recursive: true, mode: OWNER_ONLY.folder });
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
