import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../base/errors';
import { OWNER_ONLY } from '../base/files';
import { type JournalRecord, recordSchema, withSecretsMasked } from './records';

export const SEGMENT_BYTES = 512 * 1024;
export const MOST_SEGMENTS = 6;
const SEGMENT_NAME = /^\d{8}\.jsonl$/;

interface ReadSegment {
  /** Tells a segment from a later one of the same name. */
  born: number;
  bytes: number;
  records: JournalRecord[];
}

/**
 * An append-only log in numbered segments. No file is ever rewritten or renamed, so writers need no lock:
 * each appends a whole line, and the oldest segment is deleted when a new one starts.
 */
export class Journal {
  private segments = new Map<string, ReadSegment>();

  constructor(readonly folder: string) {}

  append(record: JournalRecord): void {
    mkdirSync(this.folder, { recursive: true, mode: OWNER_ONLY.folder });
    const names = this.segmentNames();
    const last = names.at(-1);
    const hasRoom =
      last !== undefined &&
      (statSync(join(this.folder, last), { throwIfNoEntry: false })?.size ?? 0) < SEGMENT_BYTES;
    const name = hasRoom ? last : `${String(parseInt(last ?? '0') + 1).padStart(8, '0')}.jsonl`;
    // The line break in front ends whatever a killed writer left unfinished.
    const line = JSON.stringify({ ...record, isMasked: true });
    appendFileSync(join(this.folder, name), `\n${line}\n`, { mode: OWNER_ONLY.file });
    if (!hasRoom)
      for (const old of names.slice(0, 1 - MOST_SEGMENTS)) rmSync(join(this.folder, old), { force: true });
  }

  /** The oldest first. Only what was appended since the last call is parsed. */
  read(): JournalRecord[] {
    this.segments = new Map(this.segmentNames().map((name) => [name, this.readSegment(name)]));
    return [...this.segments.values()].flatMap(({ records }) => records);
  }

  clear(): void {
    for (const name of this.segmentNames()) rmSync(join(this.folder, name), { force: true });
    this.segments.clear();
  }

  private readSegment(name: string): ReadSegment {
    const path = join(this.folder, name);
    const { size = 0, birthtimeMs: born = 0 } = { ...statSync(path, { throwIfNoEntry: false }) };
    const earlier = this.segments.get(name);
    const known = earlier?.born === born && earlier.bytes <= size ? earlier : { born, bytes: 0, records: [] };
    if (known.bytes === size) return known;
    const content = unlessMissing(() => readFileSync(path)) ?? Buffer.alloc(0);
    const bytes = content.lastIndexOf('\n') + 1;
    const added = content.toString('utf8', known.bytes, bytes).split('\n').flatMap(parseLine);
    return { born, bytes, records: [...known.records, ...added] };
  }

  private segmentNames(): string[] {
    return (unlessMissing(() => readdirSync(this.folder)) ?? [])
      .filter((name) => SEGMENT_NAME.test(name))
      .sort();
  }
}

/** A torn line, or one of a later version, loses only itself. */
function parseLine(line: string): JournalRecord[] {
  try {
    if (line === '') return [];
    const stored = JSON.parse(line) as { isMasked?: true };
    const record = recordSchema.parse(stored);
    return [stored.isMasked || record.type !== 'turn' ? record : withSecretsMasked(record)];
  } catch {
    return [];
  }
}
