import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { userFolders } from '../../src/base/userFolders';
import { progressOf } from '../process/progress';
import { Gatherer } from '../../src/workspace/gather';
import { modelStamp } from '../../src/language/encoder/model';
import { Meaning } from '../../src/language/encoder/meaning';

export const METHODS = { words: 'words alone', meaning: 'with the model' } as const;

/** Undefined where the model is not installed. */
export function openMeaning(): Meaning | undefined {
  const { model, cache } = userFolders();
  const runtimeFolder = join(import.meta.dirname, '..', '..', 'dist');
  if (!modelStamp(model)) return undefined;
  if (!existsSync(join(runtimeFolder, 'embedder.mjs'))) throw new Error('Run `npm run build` first.');
  return new Meaning({ modelFolder: model, cacheFolder: cache, runtimeFolder });
}

/** Tools cost no tokens here, so that the budget has no say in a score. */
export function gathererWith(meaning?: Meaning): Gatherer {
  const onProgress = progressOf('Working out vectors, which are then cached');
  const compare: Meaning['compare'] = async (request, documents) => {
    const comparison = (await meaning?.compare(request, documents, onProgress)) ?? { state: 'not-installed' };
    if (comparison.state === 'failed') throw new Error('The embedding model failed. Install it again.');
    return comparison;
  };
  return new Gatherer({ compare }, async (texts) => texts.map(() => 0));
}
