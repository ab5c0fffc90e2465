// Scores routing on labelled suites: npm run bench -- <suites folder> [--check | --save | --shipped] [--only NAME]
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { figure } from '../src/base/wording';
import { gathererWith, METHODS, openMeaning } from './routing/nearness';
import { type Results, scoreSuite } from './routing/quality';
import { regressions } from './routing/regressions';
import { measureSpeed } from './routing/speed';
import { loadSuites } from './routing/suites';

const SCORES_FILE = join(import.meta.dirname, 'scores.json');
const TIMED_PROMPTS = 400;

const { positionals, values: flags } = parseArgs({
  allowPositionals: true,
  options: {
    check: { type: 'boolean' },
    save: { type: 'boolean' },
    shipped: { type: 'boolean' },
    only: { type: 'string' },
  },
});
const [folder = ''] = positionals;
const suites = existsSync(folder) ? await loadSuites(folder) : [];
if (suites.length === 0 || (flags.shipped && flags.save)) {
  console.error(
    'Usage: npm run bench -- <suites folder> [--check | --save | --shipped] [--only NAME]. See docs/benchmarks.md.',
  );
  process.exit(2);
}

const meaning = openMeaning();
if (!meaning) console.error('The embedding model is not installed, so only words are scored.');
const results: Results = {};
const gatherers = {
  [METHODS.words]: gathererWith(),
  ...(meaning && { [METHODS.meaning]: gathererWith(meaning) }),
};
for (const suite of suites.filter(({ name }) => name.includes(flags.only ?? ''))) {
  for (const [name, methods] of Object.entries(
    await scoreSuite({ ...suite, isShipped: flags.shipped }, gatherers),
  )) {
    results[name] = methods;
    console.log(`\n${name}`);
    console.table(JSON.parse(JSON.stringify(methods)));
  }
}
await meaning?.close();

const committed = JSON.parse(readFileSync(SCORES_FILE, 'utf8')) as Results;
if (flags.check) {
  const drops = regressions(committed, results);
  console.log(drops.join('\n') || 'No score is more than a point worse than in bench/scores.json.');
  process.exitCode = drops.length > 0 ? 1 : 0;
} else if (flags.save) {
  for (const [name, methods] of Object.entries(results)) committed[name] = { ...committed[name], ...methods };
  writeFileSync(SCORES_FILE, `${JSON.stringify(committed, null, 2)}\n`);
} else if (flags.only === undefined) {
  const [largest] = suites.toSorted((a, b) => b.prompts.length - a.prompts.length);
  const step = Math.ceil(largest!.prompts.length / TIMED_PROMPTS);
  const queries = largest!.prompts.filter((_, at) => at % step === 0).map(({ query }) => query);
  // A fresh one, so that the vectors it holds count towards the memory.
  const timed = openMeaning();
  const folders = [largest!.name, 'library'].map((name) => join(folder, name));
  const { skills, costs } = await measureSpeed(folders, queries, timed);
  await timed?.close();
  console.log(`\nOne request among ${figure(skills)} skills`);
  console.table(costs);
}
