import { chmodSync, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod';
import { quietly } from '../base/errors';
import { OWNER_ONLY, readText, renameWhenFree, writeAtomically, type WriteOptions } from '../base/files';

/** Undefined for a file that is missing, damaged or of a later version. */
export function readState<T>(path: string, schema: z.ZodType<T>): T | undefined {
  return quietly(() => schema.parse(JSON.parse(readText(path))));
}

/** A file that cannot be read is set aside rather than overwritten. */
export function writeState<T>(path: string, schema: z.ZodType<T>, value: T, options?: WriteOptions): void {
  if (isUnreadable(path, schema)) renameWhenFree(path, setAsidePathOf(path));
  writeAtomically(path, JSON.stringify(value), { ...options, isPrivate: true });
}

export function isUnreadable(path: string, schema: z.ZodType): boolean {
  return existsSync(path) && readState(path, schema) === undefined;
}

export function setAsidePathOf(path: string): string {
  return `${path}.unreadable`;
}

/** Closes a state folder that others can enter, and all that is in it. */
export function keepPrivate(stateFolder: string): void {
  quietly(() => {
    if (process.platform === 'win32' || (statSync(stateFolder).mode & 0o077) === 0) return;
    for (const item of readdirSync(stateFolder, { recursive: true, withFileTypes: true })) {
      const mode = item.isDirectory() ? OWNER_ONLY.folder : OWNER_ONLY.file;
      if (!item.isSymbolicLink()) quietly(() => chmodSync(join(item.parentPath, item.name), mode));
    }
    chmodSync(stateFolder, OWNER_ONLY.folder);
  });
}
