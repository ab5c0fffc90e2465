// How long indexing takes. Usage: npm run bench:index -- [--editor] SUITE...
import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { figure } from '../src/base/wording';
import { scratch } from '../test/support/scratch';
import { measureEditor } from './indexing/editor';
import { libraryOf } from './indexing/library';
import type { ScanCost } from './indexing/probe';
import { buildProduct, bundled, mustRun } from './process/node';
import { check, mebibytes, median } from './process/results';

const USUAL_SIZE = 500;
const LARGER_SIZES = [1_000, 2_500, 5_000];
const COLD_RUNS = 5;
const WARM_RUNS = 5;

const { values, positionals: suites } = parseArgs({
  allowPositionals: true,
  options: { editor: { type: 'boolean' } },
});
if (suites.length === 0) {
  console.error(
    'Usage: npm run bench:index -- [--editor] SUITE...   (folders that hold skills/<name>/SKILL.md)',
  );
  process.exit(2);
}

if (values.editor) {
  await measureEditor(libraryOf(suites, USUAL_SIZE));
} else {
  buildProduct();
  await measureScaling();
}

async function measureScaling(): Promise<void> {
  console.log('\n| Skills | Cold | From the cache | After one edit | Memory held | Peak memory, cold |');
  const usual = await measureScans(USUAL_SIZE, COLD_RUNS);
  let largest = usual;
  for (const size of LARGER_SIZES) largest = await measureScans(size, 1);
  const growth = largest.cold.entries / usual.cold.entries;
  const grown = (of: (costs: typeof usual) => number): number => of(largest) / of(usual);
  const share = (100 * usual.warm.ms) / usual.cold.ms;
  console.log();
  check(usual.cold.ms < 3_000, `cold: ${figure(usual.cold.ms)} ms (under 3,000)`);
  check(share < 15, `from the cache: ${share.toFixed(1)}% of that (under 15)`);
  check(largest.edited.filesRead === 1, `files read after one edit: ${largest.edited.filesRead}`);
  for (const [what, factor] of Object.entries({
    'cold time': grown(({ cold }) => cold.ms),
    'time from the cache': grown(({ warm }) => warm.ms),
    'memory held': grown(({ warm }) => warm.retainedBytes),
  })) {
    check(factor <= growth, `${growth} times the skills take ${factor.toFixed(1)} times the ${what}`);
  }
}

async function measureScans(
  size: number,
  runs: number,
): Promise<Record<'cold' | 'warm' | 'edited', ScanCost>> {
  const files = libraryOf(suites, size);
  const place = scratch(files);
  const probe = bundled(join(import.meta.dirname, 'indexing/probe.ts'), place);
  const medianScan = async (count: number, prepare?: () => void): Promise<ScanCost> => {
    const costs: ScanCost[] = [];
    while (costs.length < count) {
      prepare?.();
      costs.push(JSON.parse((await mustRun(place, [probe])).stdout) as ScanCost);
    }
    const middle = median(costs.map(({ ms }) => ms));
    return costs.find(({ ms }) => ms === middle)!;
  };
  const cold = await medianScan(runs, () => place.remove(place.folders.cache));
  const warm = await medianScan(WARM_RUNS);
  const edited = await medianScan(1, () =>
    appendFileSync(place.path(Object.keys(files)[0]!), '\nOne more line.\n'),
  );
  assert.deepEqual([cold.entries, cold.filesRead, warm.entries, warm.filesRead], [size, size, size, 0]);
  const times = [cold, warm, edited].map(({ ms }) => `${figure(ms)} ms`);
  console.log(
    `| ${[figure(size), ...times, mebibytes(warm.retainedBytes), mebibytes(cold.peakBytes)].join(' | ')} |`,
  );
  place.remove();
  return { cold, warm, edited };
}
