import { once } from 'es-toolkit';
import type { Entry } from '../../registry/types';
import type { TermIndex } from '../../text/termIndex';
import { type DeclarationIndex, indexDeclarations } from './declared';
import { indexExamples } from './examples';
import { indexPurposes } from './purposes';

/** A skill, agent, route or tool, as the ranker sees it. A tool has only its text. */
export type Rankable = Pick<Entry, 'name'> &
  Partial<
    Pick<
      Entry,
      'purpose' | 'triggers' | 'negativeTriggers' | 'examples' | 'counterExamples' | 'declaredIntents'
    >
  >;

/** Things to rank, with their indexes. Each index is built on first use. */
export class Corpus<T extends Rankable = Rankable> {
  /** The places in `items` of those that may be chosen. */
  readonly places: readonly number[];
  readonly purposes = once(() => indexPurposes(this));
  readonly examples = once(() => indexExamples(this));
  readonly declarations: () => DeclarationIndex;

  /** `items` are the documents of `index`, in the same order. */
  constructor(
    readonly items: readonly T[],
    readonly index: TermIndex,
    isEligible: (item: T) => boolean = () => true,
    addressesOf: (item: T) => string[] = () => [],
  ) {
    this.places = items.flatMap((item, at) => (isEligible(item) ? at : []));
    this.declarations = once(() => indexDeclarations(items, items.map(addressesOf)));
  }
}
