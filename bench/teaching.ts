// What lessons and imported examples gain on real conversations: npm run bench:teaching -- <suites folder>
import { join } from 'node:path';
import { gathererWith, METHODS, openMeaning } from './routing/nearness';
import { loadConversations, readLines } from './routing/suites';
import { importGain, learningCurve } from './routing/teaching';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Name the folder of the suites.');
const [suite, second] = await loadConversations(folder);
const rows = readLines<{ skill: string; examples: string[] }>(
  join(folder, 'conversations', 'examples.jsonl'),
);
const meaning = openMeaning();

for (const [method, gatherer] of Object.entries({
  [METHODS.words]: gathererWith(),
  ...(meaning && { [METHODS.meaning]: gathererWith(meaning) }),
})) {
  for (const each of [suite!, second!]) {
    console.log(`\nLessons in ${each.name}, ${method}`);
    console.table(await learningCurve(each, gatherer));
  }
  console.log(`\nImported examples, ${method}`);
  console.table(await importGain(suite!, rows, gatherer));
}
await meaning?.close();
