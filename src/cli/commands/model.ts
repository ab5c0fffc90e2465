import { Refusal } from '../../base/errors';
import { passagesOfEntries } from '../../workspace/gather';
import { installModel } from '../../language/encoder/install';
import { progressOf, say } from '../terminal';
import { type CommonOptions, withWorkspace } from '../workspace';

/** Also works out this workspace's vectors, since hooks use only those that are cached. */
export function install(options: CommonOptions): Promise<void> {
  return withWorkspace(options, async ({ folders, catalog, meaning }) => {
    await installModel(folders.model, { onProgress: progressOf('Fetching the embedding model') });
    const { state } = await meaning.compare('', { entries: passagesOfEntries(await catalog()), tools: [] });
    if (state !== 'used') throw new Refusal(`The model is in ${folders.model}, but it does not run here.`);
    say(`The embedding model is installed in ${folders.model}.`);
  });
}
