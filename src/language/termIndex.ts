import { chunk } from 'es-toolkit';
import { getOrCreate } from '../base/collections';
import { pairTerm, wordReader } from './words';

/**
 * `usage` is what says when to use a document: headings, tags and "when to use" sections.
 * `against` is what says when not to.
 */
export const FIELDS = ['name', 'description', 'usage', 'body', 'against'] as const;
export type Field = (typeof FIELDS)[number];

const COUNT_BITS = 6;
const MOST_COUNTED = 2 ** COUNT_BITS - 1;
/** A term's top bits choose its bucket. That frees as many bits of a posting for the document's number. */
const BUCKET_BITS = 10;
const SEGMENT_DOCUMENTS = 2 ** BUCKET_BITS;
/** Enough for the vocabulary of several hundred skills. */
const wordsOf = wordReader(60_000);

/** One document: each field's length, then pairs of a term and its counts in all fields, packed. */
export type DocumentTerms = Uint32Array;

/**
 * The postings of up to 1,024 documents, in one array: the number of documents, where each bucket starts, each
 * document's field lengths, then the postings. It never changes, so it is stored as it is and workspaces share it.
 */
export type Segment = Uint32Array;

export interface PlaceInSegment {
  segment: Segment;
  at: number;
}

/** Plain data, so that it moves between threads as it is. */
export interface TermIndex {
  size: number;
  /** Documents that have any text. */
  filled: number;
  lengths: Uint32Array;
  /** `documents` gives the number in this index of each of a segment's documents, or -1. */
  parts: { segment: Segment; documents: Int32Array }[];
}

const STARTS = 1;
const LENGTHS = STARTS + 2 ** BUCKET_BITS + 1;

export function termsOf(fields: Partial<Record<Field, string>>): DocumentTerms {
  const counts = new Map<number, number>();
  const lengths = FIELDS.map((field, position) => {
    const count = (term: number): void => {
      const packed = counts.get(term | 0) ?? 0;
      if (countIn(packed, position) < MOST_COUNTED)
        counts.set(term | 0, packed + (1 << (position * COUNT_BITS)));
    };
    const words = wordsOf(fields[field] ?? '');
    words.forEach((word, at) => {
      count(word.stemTerm);
      if (field === 'body' || field === 'against') return;
      count(word.exactTerm);
      const next = words[at + 1];
      if (next) count(pairTerm(word, next));
    });
    return words.length;
  });
  const terms = new Uint32Array(FIELDS.length + counts.size * 2);
  terms.set(lengths);
  let at: number = FIELDS.length;
  counts.forEach((packed, term) => {
    terms[at++] = term;
    terms[at++] = packed;
  });
  return terms;
}

export function countIn(packed: number, fieldPosition: number): number {
  return (packed >>> (fieldPosition * COUNT_BITS)) & MOST_COUNTED;
}

/** A counting sort, linear in the postings. */
export function buildSegment(documents: readonly DocumentTerms[]): Segment {
  const starts = new Uint32Array(2 ** BUCKET_BITS + 1);
  starts[0] = LENGTHS + documents.length * FIELDS.length;
  for (const terms of documents)
    for (let at: number = FIELDS.length; at < terms.length; at += 2) starts[bucketOf(terms[at]!) + 1]! += 2;
  for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket]! += starts[bucket - 1]!;

  const segment = new Uint32Array(starts.at(-1)!);
  segment[0] = documents.length;
  segment.set(starts, STARTS);
  documents.forEach((terms, document) => {
    segment.set(terms.subarray(0, FIELDS.length), LENGTHS + document * FIELDS.length);
    for (let at: number = FIELDS.length; at < terms.length; at += 2) {
      const end = (starts[bucketOf(terms[at]!)]! += 2);
      segment[end - 2] = (terms[at]! << BUCKET_BITS) | document;
      segment[end - 1] = terms[at + 1]!;
    }
  });
  return segment;
}

/** An index of documents that lie in any segments. One with no place has no text. */
export function joinSegments(places: readonly (PlaceInSegment | undefined)[]): TermIndex {
  const lengths = new Uint32Array(places.length * FIELDS.length);
  const partsBySegment = new Map<Segment, TermIndex['parts']>();
  let filled = 0;
  for (const [document, place] of places.entries()) {
    if (!place) continue;
    const { segment, at } = place;
    const own = segment.subarray(LENGTHS + at * FIELDS.length, LENGTHS + (at + 1) * FIELDS.length);
    lengths.set(own, document * FIELDS.length);
    if (own.some(Boolean)) filled++;
    // Two files may have the same text, and then the second needs a part of its own.
    const parts = getOrCreate(partsBySegment, segment, () => []);
    let part = parts.find(({ documents }) => documents[at] === -1);
    if (!part) parts.push((part = { segment, documents: new Int32Array(segment[0]!).fill(-1) }));
    part.documents[at] = document;
  }
  return { size: places.length, filled, lengths, parts: [...partsBySegment.values()].flat() };
}

export function buildIndex(documents: readonly DocumentTerms[]): TermIndex {
  return joinSegments(
    chunk(documents, SEGMENT_DOCUMENTS).flatMap((some) => {
      const segment = buildSegment(some);
      return some.map((_, at) => ({ segment, at }));
    }),
  );
}

/** Pairs of a document that has the term, and its packed counts, in no order. */
export function postingsOf({ parts }: TermIndex, term: number): number[] {
  const found: number[] = [];
  const [bucket, rest] = [STARTS + bucketOf(term), (term << BUCKET_BITS) >>> BUCKET_BITS];
  for (const { segment, documents } of parts)
    for (let at = segment[bucket]!, end = segment[bucket + 1]!; at < end; at += 2) {
      if (segment[at]! >>> BUCKET_BITS !== rest) continue;
      const document = documents[segment[at]! % SEGMENT_DOCUMENTS]!;
      if (document >= 0) found.push(document, segment[at + 1]!);
    }
  return found;
}

function bucketOf(term: number): number {
  return term >>> (32 - BUCKET_BITS);
}
