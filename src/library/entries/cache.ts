import { randomUUID } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import * as z from 'zod';
import { keepNewest, newestFirst, readCacheFile, writeCacheFile } from '../../base/cacheFile';
import { getOrCreate, groupBy } from '../../base/collections';
import { messageOf, quietly } from '../../base/errors';
import { readText } from '../../base/files';
import { digestOf } from '../../base/paths';
import { buildSegment, type DocumentTerms, type PlaceInSegment } from '../../language/termIndex';
import type { EntryKind } from '../types';
import { nameFromPath, type ParsedEntry, parseEntry } from './parse';

// Parsed entries are stored in segments, by content, for every workspace to share. A workspace's own file only says
// which content each of its files had, and in which segment that is.

/** A digest of what `parseEntry` makes of some samples. A test gives the new one when that changes. */
export const CACHE_VERSION = '44b5c6d49907413b89cb';
const MOST_WORKSPACES = 30;
/** About a second's work, which is all that an interrupted scan loses. */
const SEGMENT_ENTRIES = 600;
/** Each edit adds a small segment. Past this many, those with few entries are parsed into one again. */
const SCATTERED = { segments: 100, entries: 50 };
/** Another process may be about to list a segment that is younger than this. */
const UNLISTED_MS = 60 * 60 * 1000;

/** The checksum vouches for what is in a list. */
const headerOf = <Item>(): z.ZodType<{ items: Item[] }> =>
  z.object({ version: z.literal(CACHE_VERSION), items: z.custom<Item[]>(Array.isArray) });
const listingSchema = headerOf<[file: string, stamp: string, content: string, segment: string]>();
const segmentSchema = headerOf<Pick<CachedEntry, 'content' | 'facts' | 'findings'>>();

export interface CachedEntry extends Omit<ParsedEntry, 'terms'> {
  /** A digest of all that its parse depends on. */
  content: string;
  /** Absent until the scan ends, for an entry that is new. */
  place?: PlaceInSegment & { name: string };
}

interface KnownFile {
  stamp: string;
  entry: CachedEntry;
}

export class EntryCache {
  filesRead = 0;
  filesParsed = 0;
  private readonly listingPath: string;
  private known = new Map<string, KnownFile>();
  private used = new Map<string, KnownFile>();
  private isChanged = false;
  // These three last for one scan.
  private readonly segments = new Map<string, Map<string, CachedEntry>>();
  private readonly unstored = new Map<string, { entry: CachedEntry; terms: DocumentTerms }>();
  private segmentsByContent?: Map<string, string>;

  constructor(
    private readonly folder: string,
    workspace: string,
  ) {
    this.listingPath = join(folder, 'index', workspace);
    const items = readCacheFile(this.listingPath, listingSchema)?.header.items ?? [];
    const bySegment = groupBy(items, ([, , , segment]) => segment);
    const isScattered = bySegment.size > SCATTERED.segments;
    if (isScattered) this.clear();
    for (const [segment, own] of bySegment)
      for (const [file, stamp, content] of isScattered && own.length < SCATTERED.entries ? [] : own) {
        const entry = this.segmentCalled(segment).get(content);
        if (entry) this.known.set(file, { stamp, entry });
      }
  }

  read(path: string, kind: EntryKind, givenName = ''): CachedEntry {
    const file = `${kind}\0${path}\0${givenName}`;
    try {
      const { size, mtimeMs, ctimeMs, ino } = statSync(path);
      // The change time and the inode catch a restored or swapped file with the same size and modification time.
      const stamp = `${size} ${mtimeMs} ${ctimeMs} ${ino}`;
      let known = this.known.get(file);
      if (known?.stamp !== stamp) known = { stamp, entry: this.byContent(path, kind, givenName) };
      this.used.set(file, known);
      if (this.unstored.size === SEGMENT_ENTRIES) this.store(new Map([...this.known, ...this.used]));
      return known.entry;
    } catch (error) {
      return { content: '', findings: [{ severity: 'error', message: messageOf(error) }] };
    }
  }

  /** Ends a scan: keeps what it used, and forgets the files that are gone. */
  save(): void {
    if (this.isChanged || this.known.size !== this.used.size) {
      this.store(this.used);
      if (this.filesParsed > 0) this.removeUnlisted();
    }
    [this.known, this.used, this.isChanged] = [this.used, new Map<string, KnownFile>(), false];
    this.segments.clear();
    this.segmentsByContent = undefined;
  }

  /** The next scan parses every file. */
  clear(): void {
    this.known.clear();
    this.segmentsByContent = new Map();
  }

  private byContent(path: string, kind: EntryKind, givenName: string): CachedEntry {
    const source = readText(path);
    const content = digestOf([kind, givenName, nameFromPath(path), extname(path), source].join('\0'));
    this.filesRead++;
    this.isChanged = true;
    this.segmentsByContent ??= new Map(this.allListed().map(([, , each, segment]) => [each, segment]));
    const segment = this.segmentsByContent.get(content);
    const stored = segment === undefined ? undefined : this.segmentCalled(segment).get(content);
    if (stored) return stored;
    return getOrCreate(this.unstored, content, () => {
      const { terms, ...parsed } = parseEntry(source, path, kind, givenName || undefined);
      this.filesParsed++;
      // A copy, since a string that was cut from the file's text keeps all of that text in memory.
      return { entry: JSON.parse(JSON.stringify({ content, ...parsed })) as CachedEntry, terms };
    }).entry;
  }

  private segmentCalled(name: string): Map<string, CachedEntry> {
    return getOrCreate(this.segments, name, () => {
      const file = readCacheFile(join(this.folder, 'segments', name), segmentSchema);
      if (!file) return new Map();
      const segment = new Uint32Array(new Uint8Array(file.numbers).buffer);
      return new Map(
        file.header.items.map((item, at) => [item.content, { ...item, place: { segment, at, name } }]),
      );
    });
  }

  private store(files: ReadonlyMap<string, KnownFile>): void {
    const added = [...this.unstored.values()];
    this.unstored.clear();
    if (added.length > 0) {
      const [name, segment] = [randomUUID(), buildSegment(added.map(({ terms }) => terms))];
      const header = { version: CACHE_VERSION, items: added.map(({ entry }) => entry) };
      writeCacheFile(join(this.folder, 'segments', name), header, [segment]);
      added.forEach(({ entry }, at) => (entry.place = { segment, at, name }));
    }
    const items = [...files].map(([file, { stamp, entry }]) => [
      file,
      stamp,
      entry.content,
      entry.place?.name,
    ]);
    writeCacheFile(this.listingPath, { version: CACHE_VERSION, items }, []);
  }

  private allListed(): z.infer<typeof listingSchema>['items'] {
    return newestFirst(join(this.folder, 'index'))
      .reverse()
      .flatMap((path) => readCacheFile(path, listingSchema)?.header.items ?? []);
  }

  private removeUnlisted(): void {
    keepNewest(join(this.folder, 'index'), MOST_WORKSPACES);
    const listed = new Set(this.allListed().map(([, , , segment]) => segment));
    for (const path of newestFirst(join(this.folder, 'segments')))
      if (!listed.has(basename(path)))
        quietly(() => Date.now() - statSync(path).mtimeMs > UNLISTED_MS && rmSync(path));
  }
}
