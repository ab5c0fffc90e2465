import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { once } from 'es-toolkit';
import * as z from 'zod';
import { keepNewest, newestFirst, readCacheFile, writeCacheFile } from '../../base/cacheFile';
import { messageOf } from '../../base/errors';
import { readText } from '../../base/files';
import { NO_TERMS } from '../../language/termIndex';
import { loadTokenCounter } from '../../language/tokens';
import type { EntryKind } from '../types';
import { entryFactsSchema } from './facts';
import { type ParsedEntry, parseEntry } from './parse';

/** A digest of what `parseEntry` makes of some samples. A test gives the new one when that changes. */
export const CACHE_VERSION = 'a4fb22be9814167c0df0';
const MOST_WORKSPACES = 30;
/** A long scan may be cut short, so it stores its progress this often, but spends no more than this share on that. */
const CHECKPOINT = { everyMs: 1_000, share: 0.05 };
/** Writing a large cache takes longer than reading a few files again, so a process that lives on puts it off. */
const UNSAVED_SHARE = 0.001;

const recordSchema = z.object({
  key: z.string(),
  fingerprint: z.string(),
  facts: entryFactsSchema.optional(),
  findings: z.array(
    z.object({
      severity: z.enum(['error', 'warning', 'info']),
      message: z.string(),
      line: z.number().optional(),
    }),
  ),
  termCount: z.number(),
});

const headerSchema = z.object({
  version: z.literal(CACHE_VERSION),
  // One writer made all the records and the checksum vouches for them, so the first stands for the rest.
  records: z.custom<z.infer<typeof recordSchema>[]>(
    (records) => Array.isArray(records) && recordSchema.optional().safeParse(records[0]).success,
  ),
});

type CachedEntry = ParsedEntry & { fingerprint: string };

/** Parsed entries by file. Only a file whose fingerprint changed is read again. */
export class EntryCache {
  filesRead = 0;
  private stored = new Map<string, CachedEntry>();
  private used = new Map<string, CachedEntry>();
  /** How many records differ from those on disk. */
  private unsaved = 0;
  private hasScanned = false;
  private nextCheckpoint?: number;
  private readonly tokenCounter = once(loadTokenCounter);

  constructor(private readonly path: string) {
    let file = readCacheFile(path, headerSchema);
    if (!file) {
      // A new workspace shares the user's own skills and plugins with the last one.
      const [latest] = newestFirst(dirname(path));
      file = latest === undefined ? undefined : readCacheFile(latest, headerSchema);
      this.unsaved++;
    }
    if (!file) return;
    const { buffer, byteOffset, length } = file.numbers;
    const allTerms = new Uint32Array(buffer, byteOffset, length >> 2);
    let start = 0;
    for (const { key, fingerprint, facts, findings, termCount } of file.header.records) {
      const terms = allTerms.subarray(start, (start += termCount));
      this.stored.set(key, { fingerprint, facts, findings, terms });
    }
  }

  async read(path: string, kind: EntryKind, givenName?: string): Promise<ParsedEntry> {
    const key = `${kind}\0${path}\0${givenName ?? ''}`;
    try {
      const { size, mtimeMs, ctimeMs, ino } = statSync(path);
      // The change time and the inode catch a restored or swapped file with the same size and modification time.
      const fingerprint = `${size} ${mtimeMs} ${ctimeMs} ${ino}`;
      let entry = this.stored.get(key);
      if (entry?.fingerprint !== fingerprint) {
        const parsed = parseEntry(readText(path), path, kind, await this.tokenCounter(), givenName);
        // A copy, since a string that was cut from the file's text keeps all of that text in memory.
        entry = { ...structuredClone(parsed), fingerprint };
        this.filesRead++;
        this.unsaved++;
        this.stored.set(key, entry);
        this.checkpoint();
      }
      this.used.set(key, entry);
      return entry;
    } catch (error) {
      return { terms: NO_TERMS, findings: [{ severity: 'error', message: messageOf(error) }] };
    }
  }

  /** Ends a scan: keeps what it used, and forgets the files that are gone. */
  save(): void {
    this.unsaved += this.stored.size - this.used.size;
    if (this.unsaved > (this.hasScanned ? Math.floor(this.used.size * UNSAVED_SHARE) : 0)) {
      this.write(this.used);
      this.unsaved = 0;
    }
    [this.stored, this.used, this.hasScanned] = [this.used, new Map<string, CachedEntry>(), true];
    this.nextCheckpoint = undefined;
  }

  clear(): void {
    this.stored.clear();
  }

  private checkpoint(): void {
    const start = performance.now();
    if (start < (this.nextCheckpoint ??= start + CHECKPOINT.everyMs)) return;
    this.write(this.stored);
    const end = performance.now();
    this.nextCheckpoint = end + Math.max(CHECKPOINT.everyMs, (end - start) / CHECKPOINT.share);
  }

  private write(entries: ReadonlyMap<string, CachedEntry>): void {
    const records = [...entries].map(([key, { terms, ...rest }]) => ({
      key,
      termCount: terms.length,
      ...rest,
    }));
    const terms = [...entries.values()].map((entry) => entry.terms);
    writeCacheFile(this.path, { version: CACHE_VERSION, records }, terms);
    keepNewest(dirname(this.path), MOST_WORKSPACES);
  }
}
