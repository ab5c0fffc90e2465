import { getOrCreate } from '../../base/collections';
import { countIn, FIELDS, postingsOf, type TermIndex } from '../../language/termIndex';
import type { Word } from '../../language/words';
import type { SearchTerms } from '../request/searchTerms';
import { BM25 } from '../tuning';
import type { Columns } from './columns';

export interface WordMatch {
  word: Word;
  /** Its weight in the request times its rarity. */
  worth: number;
  /** Pairs of a document and its packed counts. */
  postings: number[];
}

const [NAME, DESCRIPTION, USAGE, BODY, AGAINST] = [0, 1, 2, 3, 4];
const fieldScales = new WeakMap<TermIndex, Float32Array>();

/** Fills in the features that come from shared words, by BM25F. */
export function measureWords(index: TermIndex, query: SearchTerms, features: Columns): WordMatch[] {
  const scales = getOrCreate(fieldScales, index, () => scalesOf(index));
  const words = query.words.map(({ word, weight }) => {
    const postings = postingsOf(index, word.stemTerm);
    return { word, postings, worth: weight * rarityOf(index, postings, word.everyday) };
  });
  const total = words.reduce((sum, { worth }) => sum + worth, 0);
  const damping = (total + BM25.shortRequest) ** -BM25.lengthDamping;
  const [claimed, coverage] = [new Float32Array(index.size), new Float32Array(index.size)];

  const { words: inAll, body, rarest, anywhere } = features;
  words.forEach(({ word, worth, postings }, position) => {
    const [weight, damped] = [query.words[position]!.weight, worth * damping];
    for (let at = 0; at < postings.length; at += 2) {
      const document = postings[at]!;
      const counts = postings[at + 1]!;
      const strength = damped * strengthOf(counts, document, scales);
      inAll[document]! += strength;
      if (strength > rarest[document]!) rarest[document] = strength;
      if (strength > 0) anywhere[document]! += worth / total;
      if (countIn(counts, BODY) > 0)
        body[document]! += damped * strengthOf(counts, document, scales, BODY, BODY);
      if (countIn(counts, NAME) > 0)
        features.name[document]! += weight / index.lengths[document * FIELDS.length]!;
      if (isClaimed(counts)) {
        features.claims[document]! += damped * strengthOf(counts, document, scales, NAME, DESCRIPTION);
        coverage[document]! += worth / total;
        if (!word.everyday) claimed[document]! += weight;
      } else if (countIn(counts, AGAINST) > 0) features.against[document]! += damped;
    }
    addTerm(features.exact, postingsOf(index, word.exactTerm), damped, scales);
  });
  for (const { term, weight } of query.pairs) {
    const postings = postingsOf(index, term);
    addTerm(features.pairs, postings, weight * rarityOf(index, postings, false) * damping, scales);
  }
  for (let document = 0; document < index.size; document++)
    if (claimed[document]! < 2) features.lone[document] = 1 - coverage[document]!;
  return words;
}

export interface FoundWord {
  word: Word;
  worth: number;
  claimed: boolean;
}

/** For each of some documents, the request's words that it has, the most telling first. */
export function wordsFoundIn(
  words: readonly WordMatch[],
  documents: readonly number[],
  size: number,
): FoundWord[][] {
  const found = documents.map((): FoundWord[] => []);
  const slots = new Uint32Array(size);
  documents.forEach((document, at) => (slots[document] = at + 1));
  for (const { word, worth, postings } of words)
    for (let at = 0; at < postings.length; at += 2) {
      const slot = slots[postings[at]!]!;
      if (slot === 0) continue;
      const counts = postings[at + 1]!;
      const claimed = isClaimed(counts);
      if (claimed || countIn(counts, USAGE) + countIn(counts, BODY) > 0)
        found[slot - 1]!.push({ word, worth, claimed });
    }
  return found.map((own) => own.sort((a, b) => Number(b.claimed) - Number(a.claimed) || b.worth - a.worth));
}

/** Whether a word is in the name or description, by which an author says what a document is for. */
function isClaimed(counts: number): boolean {
  return countIn(counts, NAME) + countIn(counts, DESCRIPTION) > 0;
}

function addTerm(
  column: Float32Array,
  postings: readonly number[],
  worth: number,
  scales: Float32Array,
): void {
  for (let at = 0; at < postings.length; at += 2)
    column[postings[at]!]! += worth * strengthOf(postings[at + 1]!, postings[at]!, scales);
}

/** BM25F's saturating term frequency, from 0 to 1. */
function strengthOf(counts: number, document: number, scales: Float32Array, from = NAME, to = BODY): number {
  let frequency = 0;
  for (let field = from; field <= to; field++)
    frequency += countIn(counts, field) * scales[document * FIELDS.length + field]!;
  return frequency / (frequency + BM25.saturation);
}

/** Inverse document frequency, as if the library also held a number of typical documents. */
function rarityOf({ filled }: TermIndex, postings: readonly number[], isEveryday: boolean): number {
  let claims = 0;
  for (let at = 1; at < postings.length; at += 2) if (isClaimed(postings[at]!)) claims++;
  const typical = BM25.priorDocuments * (isEveryday ? BM25.everydayShare : BM25.rareShare);
  const surprise = (count: number): number => Math.log((filled + BM25.priorDocuments) / (count + typical));
  return BM25.claimRarity * surprise(claims) + (1 - BM25.claimRarity) * surprise(postings.length / 2);
}

/** What one occurrence counts for, by document and field. */
function scalesOf(index: TermIndex): Float32Array {
  const scales = new Float32Array(index.lengths.length);
  BM25.fields.forEach(({ weight, lengthEffect }, field) => {
    let total = 0;
    for (let at = field; at < scales.length; at += FIELDS.length) total += index.lengths[at]!;
    const average = total / index.filled || 1;
    for (let at = field; at < scales.length; at += FIELDS.length)
      scales[at] = weight / (1 - lengthEffect + (lengthEffect * (index.lengths[at]! || 1)) / average);
  });
  for (let at = 0; at < scales.length; at += FIELDS.length)
    scales[at + DESCRIPTION]! *= 1 + BM25.thinBody / (BM25.thinBody + index.lengths[at + BODY]!);
  return scales;
}
