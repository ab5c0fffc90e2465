import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type * as z from 'zod';
import { quietly } from './errors';
import { writeAtomically } from './files';

// Layout: checksum (4 bytes), length of the JSON (4 bytes), the JSON padded to 4 bytes, the numbers.
const PREFIX_BYTES = 8;
/** Finding the oldest files means looking at them all, so a folder may first outgrow its bound by this share. */
const SURPLUS = 0.1;

export interface CacheFile<Header> {
  header: Header;
  numbers: Buffer;
}

/** Undefined for a cache that is missing, damaged or of another version: the caller works it out again. */
export function readCacheFile<Header>(
  path: string,
  schema: z.ZodType<Header>,
): CacheFile<Header> | undefined {
  try {
    const bytes = readFileSync(path);
    if (bytes.readUInt32LE(0) !== crc32(bytes.subarray(4))) return undefined;
    const end = PREFIX_BYTES + bytes.readUInt32LE(4);
    const header = schema.parse(JSON.parse(bytes.toString('utf8', PREFIX_BYTES, end)));
    return { header, numbers: bytes.subarray(end) };
  } catch {
    return undefined;
  }
}

export function writeCacheFile(path: string, header: unknown, numbers: readonly ArrayBufferView[]): void {
  const json = Buffer.from(JSON.stringify(header));
  const padding = Buffer.alloc(-json.length & 3, ' ');
  const blocks = numbers.map((view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
  const bytes = Buffer.concat([Buffer.alloc(PREFIX_BYTES), json, padding, ...blocks]);
  bytes.writeUInt32LE(json.length + padding.length, 4);
  bytes.writeUInt32LE(crc32(bytes.subarray(4)), 0);
  // An unwritable cache costs the next start some time and nothing else.
  quietly(() => writeAtomically(path, bytes, { isDisposable: true }));
}

export function newestFirst(folder: string): string[] {
  return (quietly(() => readdirSync(folder)) ?? [])
    .map((name) => join(folder, name))
    .map((path) => ({ path, written: quietly(() => statSync(path).mtimeMs) ?? 0 }))
    .sort((a, b) => b.written - a.written)
    .map(({ path }) => path);
}

/** Bounds a folder of caches, and in time clears what a killed writer left there. */
export function keepNewest(folder: string, count: number): void {
  if ((quietly(() => readdirSync(folder).length) ?? 0) <= count * (1 + SURPLUS)) return;
  for (const path of newestFirst(folder).slice(count)) quietly(() => rmSync(path));
}
