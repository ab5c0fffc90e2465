// Fits the ranker's weights, on everything and without each fold: npm run fit -- <suites folder> [kind…]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Models } from '../src/routing/ranking/odds';
import FITTED from '../src/routing/ranking/weights.json';
import type { Kind } from './routing/cases';
import { casesToFit, fitWeights, USED } from './routing/fitting';
import { FOLDS_FILE, heldOutModels } from './routing/folds';
import { gathererWith, openMeaning } from './routing/nearness';
import { loadSuites } from './routing/suites';

const WEIGHTS_FILE = join(import.meta.dirname, '..', 'src', 'routing', 'ranking', 'weights.json');

const [folder, ...asked] = process.argv.slice(2);
const meaning = openMeaning();
if (!folder || !meaning) {
  console.error('Usage: npm run fit -- <suites folder> [kind…], after `context-router model install`.');
  process.exit(2);
}

const suites = await loadSuites(folder);
const models: Models = FITTED;
const folds = heldOutModels();
for (const kind of (Object.keys(USED) as Kind[]).filter(
  (each) => asked.length === 0 || asked.includes(each),
)) {
  for (const method of kind === 'routes' ? (['words'] as const) : (['words', 'meaning'] as const)) {
    const cases = await casesToFit(suites, kind, gathererWith(method === 'meaning' ? meaning : undefined));
    const weights = (models[kind][method] = fitWeights(cases, USED[kind]));
    for (const [fold, heldOut] of folds.entries())
      heldOut[kind][method] = fitWeights(
        cases.filter((each) => each.fold !== fold),
        USED[kind],
        weights,
      );
    console.log(`${kind}, ${method}: fitted on ${cases.length} cases`);
  }
}
await meaning.close();
writeFileSync(WEIGHTS_FILE, `${JSON.stringify(models, null, 2)}\n`);
writeFileSync(FOLDS_FILE, `${JSON.stringify(folds)}\n`);
