import { pairTerm, wordReader } from './words';

/**
 * `usage` is what says when to use a document: headings, tags and "when to use" sections.
 * `against` is what says when not to.
 */
export const FIELDS = ['name', 'description', 'usage', 'body', 'against'] as const;
export type Field = (typeof FIELDS)[number];

const COUNT_BITS = 6;
const MOST_COUNTED = 2 ** COUNT_BITS - 1;
/** Few enough buckets that filling them stays inside the processor’s cache. */
const BUCKET_BITS = 10;
/** Enough for the vocabulary of several hundred skills. */
const wordsOf = wordReader(60_000);

/** One document: each field's length, then pairs of a term and its counts in all fields, packed. */
export type DocumentTerms = Uint32Array;

/** Postings of all documents, bucketed by term. Typed arrays only, so that it moves between threads as it is. */
export interface TermIndex {
  size: number;
  /** Documents that have any text. */
  filled: number;
  lengths: Uint32Array;
  bucketStarts: Uint32Array;
  /** Triples of term, document and packed counts. */
  postings: Uint32Array;
}

export const NO_TERMS: DocumentTerms = new Uint32Array(FIELDS.length);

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

/** A counting sort: linear in the postings, and quick enough to run at every start. */
export function buildIndex(documents: readonly DocumentTerms[]): TermIndex {
  const bucketStarts = new Uint32Array(2 ** BUCKET_BITS + 1);
  for (const terms of documents) tally(terms, bucketStarts);
  for (let bucket = 1; bucket < bucketStarts.length; bucket++)
    bucketStarts[bucket]! += bucketStarts[bucket - 1]!;

  const postings = new Uint32Array(bucketStarts[2 ** BUCKET_BITS]!);
  const lengths = new Uint32Array(documents.length * FIELDS.length);
  const nextFree = bucketStarts.slice();
  documents.forEach((terms, document) => {
    lengths.set(terms.subarray(0, FIELDS.length), document * FIELDS.length);
    place(terms, document, postings, nextFree);
  });
  const filled = documents.filter((terms) => terms.length > FIELDS.length).length;
  return { size: documents.length, filled, lengths, bucketStarts, postings };
}

/** Pairs of a document that has the term, and its packed counts. */
export function postingsOf({ bucketStarts, postings }: TermIndex, term: number): number[] {
  const found: number[] = [];
  const bucket = bucketOf(term);
  for (let at = bucketStarts[bucket]!, end = bucketStarts[bucket + 1]!; at < end; at += 3) {
    if (postings[at] === term) found.push(postings[at + 1]!, postings[at + 2]!);
  }
  return found;
}

function bucketOf(term: number): number {
  return term >>> (32 - BUCKET_BITS);
}

function tally(terms: DocumentTerms, sizes: Uint32Array): void {
  for (let at: number = FIELDS.length; at < terms.length; at += 2) sizes[bucketOf(terms[at]!) + 1]! += 3;
}

function place(terms: DocumentTerms, document: number, postings: Uint32Array, nextFree: Uint32Array): void {
  for (let at: number = FIELDS.length; at < terms.length; at += 2) {
    const end = (nextFree[bucketOf(terms[at]!)]! += 3);
    postings[end - 3] = terms[at]!;
    postings[end - 2] = document;
    postings[end - 1] = terms[at + 1]!;
  }
}
