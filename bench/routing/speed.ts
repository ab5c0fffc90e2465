import assert from 'node:assert/strict';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { type Gatherer, passagesOfEntries } from '../../src/workspace/gather';
import { Catalog } from '../../src/routing/catalog';
import { decide } from '../../src/routing/decide';
import type { Meaning } from '../../src/language/encoder/meaning';
import { BASELINES } from './baselines';
import { gathererWith, METHODS } from './nearness';
import { scanAlone } from './suites';

const WARM_UP = 50;

interface Cost {
  'median ms': number;
  'p95 ms': number;
  MB: number;
}

/** The time for one request and the memory held, with the skills of all these folders installed together. */
export async function measureSpeed(
  folders: string[],
  queries: readonly string[],
  meaning?: Meaning,
): Promise<{ skills: number; costs: Record<string, Cost> }> {
  let before = heldBytes();
  const costOf = async (answer: (query: string) => unknown): Promise<Cost> => {
    const times: number[] = [];
    for (const query of [...queries.slice(0, WARM_UP), ...queries]) {
      const start = performance.now();
      await answer(query);
      times.push(performance.now() - start);
    }
    const sorted = times.slice(-queries.length).sort((a, b) => a - b);
    const at = (share: number): number => Number(sorted[Math.floor(share * sorted.length)]!.toFixed(1));
    return { 'median ms': at(0.5), 'p95 ms': at(0.95), MB: Math.round((heldBytes() - before) / 1e6) };
  };

  const catalog = new Catalog(await scanAlone(folders));
  // A skill's tokens are counted once, when it first loads. That is no part of deciding.
  for (const { size } of catalog.registry.entries) assert.ok(size.tokens >= 0);
  const decideWith = (gatherer: Gatherer) => async (text: string) =>
    decide(catalog, await gatherer.gather(catalog, { request: { text, files: [] } }, { pins: [], kept: [] }));
  const costs: Record<string, Cost> = { [METHODS.words]: await costOf(decideWith(gathererWith())) };
  if (meaning) {
    await meaning.prepare({ entries: passagesOfEntries(catalog), tools: [] });
    costs[METHODS.meaning] = await costOf(decideWith(gathererWith(meaning)));
  }
  for (const [name, prepare] of Object.entries(BASELINES)) {
    before = heldBytes();
    costs[name] = await costOf(prepare({ documents: catalog.skills }));
  }
  return { skills: catalog.skills.length, costs };
}

/** Of this thread, so without the model. */
function heldBytes(): number {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  collect();
  collect();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
