import type { UserFolders } from '../base/userFolders';
import { passagesOfEntries } from '../workspace/gather';
import type { Catalog } from '../routing/catalog';
import { type Documents, Meaning } from '../language/encoder/meaning';
import { endsBy, NotReady } from '../workspace/open';
import type { Progress } from '../workspace/liveCatalog';

/** As many passages as take about a second. A job waits for so few, as after an edit, and not for more. */
const FEW_PASSAGES = 40;

/** One model, which every workspace shares. It works out vectors in the background. */
export class WarmMeaning {
  private readonly meaning: Meaning;

  constructor({ model, cache }: UserFolders, runtimeFolder: string) {
    this.meaning = new Meaning({
      modelFolder: model,
      cacheFolder: cache,
      runtimeFolder,
      patience: 'background',
    });
  }

  get progress(): Progress | undefined {
    return this.meaning.progressOn();
  }

  prepareFor(catalog: Catalog): void {
    const entries = catalog.derive(passagesOfEntries);
    void this.meaning.prepare({ entries, tools: [] });
  }

  /** For a job that can wait until the deadline. */
  until(deadline: number, needsVectors = false): Pick<Meaning, 'compare'> {
    return {
      compare: async (request, documents) => {
        let comparison = await this.meaning.compare(request, documents);
        if (comparison.state !== 'warming-up') return comparison;
        if (await this.isSoonReady(documents, deadline))
          comparison = await this.meaning.compare(request, documents);
        if (needsVectors && comparison.state === 'warming-up') throw new NotReady('Vectors are missing.');
        return comparison;
      },
    };
  }

  close(): Promise<void> {
    return this.meaning.close();
  }

  private async isSoonReady(documents: Documents, deadline: number): Promise<boolean> {
    const { done = 0, total = 0 } = this.meaning.progressOn(documents) ?? {};
    return total - done <= FEW_PASSAGES && endsBy(deadline, this.meaning.prepare(documents));
  }
}
