import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { once } from 'es-toolkit';
import type { LabelledPrompt } from '../../src/features/eval/evaluation';
import type { Models } from '../../src/routing/ranking/odds';
import { hash } from '../../src/language/words';

export const FOLDS = 5;
export const FOLDS_FILE = join(import.meta.dirname, 'folds.json');

const fitted = once(() => JSON.parse(readFileSync(FOLDS_FILE, 'utf8')) as Models[]);

/** A project's turns stay together, and so do the prompts of one author. */
export function foldOf({
  project,
  source,
  query,
}: Pick<LabelledPrompt, 'project' | 'source' | 'query'>): number {
  return hash(project ?? source ?? query) % FOLDS;
}

/** For each fold, the weights that `npm run fit` fitted without it. */
export function heldOutModels(): Models[] {
  return fitted();
}
