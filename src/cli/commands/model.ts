import { Refusal } from '../../base/errors';
import { installModel } from '../../language/encoder/install';
import { passagesOfEntries } from '../../workspace/gather';
import type { CommonOptions, Shell } from '../shell';

/** Also works out this workspace's vectors, since hooks use only those that are cached. */
export function install(shell: Shell, options: CommonOptions): Promise<void> {
  return shell.withWorkspace(options, async ({ folders, catalog, meaning }) => {
    await installModel(folders.model, { onProgress: shell.progressOf('Fetching the embedding model') });
    const { state } = await meaning.compare(
      '',
      { entries: passagesOfEntries(await catalog()), tools: [] },
      shell.progressOf('Working out what each entry means'),
    );
    if (state !== 'used') throw new Refusal(`The model is in ${folders.model}, but it does not run here.`);
    shell.say(`The embedding model is installed in ${folders.model}.`);
  });
}
