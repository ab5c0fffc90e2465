import { existsSync, renameSync } from 'node:fs';
import type * as z from 'zod';
import { readText, type WriteOptions, writeAtomically } from '../base/files';

/** Undefined for a file that is missing, damaged or of a later version. */
export function readState<T>(path: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(readText(path)));
  } catch {
    return undefined;
  }
}

/** A file that cannot be read is set aside rather than overwritten. */
export function writeState<T>(path: string, schema: z.ZodType<T>, value: T, options?: WriteOptions): void {
  if (isUnreadable(path, schema)) renameSync(path, setAsidePathOf(path));
  writeAtomically(path, JSON.stringify(value), options);
}

export function isUnreadable(path: string, schema: z.ZodType): boolean {
  return existsSync(path) && readState(path, schema) === undefined;
}

export function setAsidePathOf(path: string): string {
  return `${path}.unreadable`;
}
