import { getOrCreate } from '../../base/collections';
import type { TermIndex } from '../../language/termIndex';
import type { Entry } from '../../library/types';

/** A skill, agent, route or tool, as the ranker sees it. A tool has only its text. */
export type Rankable = Pick<Entry, 'name'> &
  Partial<
    Pick<
      Entry,
      | 'purpose'
      | 'triggers'
      | 'negativeTriggers'
      | 'examples'
      | 'counterExamples'
      | 'declaredIntents'
      | 'shadowedBy'
    >
  >;

/** Things to rank, with their indexes. Each index is built on first use. */
export class Corpus<T extends Rankable = Rankable> {
  /** The places in `items` of those that may be chosen. */
  readonly places: readonly number[];
  private readonly derived = new Map<unknown, unknown>();
  /** The names that each item answers to. */
  readonly addresses: () => string[][];

  /** `items` are the documents of `index`, in the same order. */
  constructor(
    readonly items: readonly T[],
    readonly index: TermIndex,
    isEligible: (item: T) => boolean = () => true,
    addressesOf: (item: T) => string[] = () => [],
  ) {
    this.places = items.flatMap((item, at) => (isEligible(item) ? at : []));
    this.addresses = () => items.map(addressesOf);
  }

  /** As `Catalog.derive`. */
  derive<Index>(build: (corpus: Corpus) => Index): Index {
    return getOrCreate(this.derived, build, () => build(this)) as Index;
  }
}
