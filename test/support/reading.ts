import type { Catalog } from '../../src/routing/catalog';
import { productNameStemsIn } from '../../src/routing/ranking/entries';
import { readRequest } from '../../src/routing/request/reading';
import { wordingOf } from '../../src/routing/request/wording';

/** A first request, as the engine would read it without the embedding model. */
export function readingOf(text: string, files: string[] = [], catalog?: Catalog) {
  return readRequest(wordingOf({ text, files }), { productNameStems: catalog?.derive(productNameStemsIn) });
}
