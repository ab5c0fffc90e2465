import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { sumBy } from 'es-toolkit';
import { figure } from '../../src/base/wording';
import { Gatherer } from '../../src/workspace/gather';
import { Router } from '../../src/workspace/router';
import { RegistryWatcher } from '../../src/library/watcher';
import { Catalog } from '../../src/routing/catalog';
import { MOST_SEGMENTS, SEGMENT_BYTES } from '../../src/state/journal';
import { SessionStore } from '../../src/state/store';
import { countAllTokens } from '../../src/language/tokens';
import { type Scratch, scratch } from '../../test/support/scratch';
import { retainedBytes } from '../process/heap';
import { check, mebibytes } from '../process/results';
import { jobOf, library, LIBRARY_SIZE, skillFile } from './library';

const TURNS = 10_000;
const TURNS_PER_CHANGE = 50;
const TURNS_PER_CONVERSATION = 10;
const TURNS_PER_SAMPLE = 1_000;
/** By then the journal and the list of conversations are full. */
const WARM_UP_SAMPLES = 3;
const MOST_GROWTH = 0.1;

/** One long-lived process, as the editor is, with its watcher running and its journal read. */
export async function turns(): Promise<void> {
  const place = scratch(library());
  const scanner = place.scanner();
  const watcher = new RegistryWatcher(() => {}, assert.ifError);
  const store = new SessionStore(place.folders.state, [place.workspace]);
  let catalog = new Catalog(await scanner.scan());
  const gatherer = new Gatherer({ compare: async () => ({ state: 'not-installed' }) }, countAllTokens);
  const router = new Router(async () => catalog, gatherer, store);
  const memory: number[] = [];
  let [loads, journalBytes] = [0, 0];
  for (let turn = 1; turn <= TURNS; turn++) {
    const request = { text: `${jobOf(turn)} for customer${turn}`, files: [] };
    const routed = await router.begin({ request }, 'chat', String(Math.floor(turn / TURNS_PER_CONVERSATION)));
    loads += Number(routed.end('answered').decision.action === 'load');
    if (turn % TURNS_PER_CHANGE > 0) continue;
    change(place, turn / TURNS_PER_CHANGE);
    catalog = new Catalog(await scanner.scan());
    await watcher.follow(catalog.registry);
    await pause(50);
    store.records();
    journalBytes = Math.max(journalBytes, bytesIn(join(store.folder, 'journal')));
    if (turn % TURNS_PER_SAMPLE === 0) memory.push(retainedBytes());
  }
  await watcher.close();

  const [early, late] = [memory[WARM_UP_SAMPLES - 1]!, memory.at(-1)!];
  // A segment closes with the record that fills it.
  const bound = MOST_SEGMENTS * SEGMENT_BYTES * 1.02;
  check(
    loads > TURNS / 2,
    `${figure(TURNS)} turns over ${TURNS / TURNS_PER_CHANGE} changes; ${figure(loads)} loaded a skill`,
  );
  check(
    late < early * (1 + MOST_GROWTH),
    `memory: ${mebibytes(early)} at turn ${figure(WARM_UP_SAMPLES * TURNS_PER_SAMPLE)}, ${mebibytes(late)} at the last`,
  );
  check(journalBytes <= bound, `journal: at most ${mebibytes(journalBytes)}`);
}

/** Edits a skill, swaps one for a new one, and rewrites the config, which now and then is broken. */
function change(place: Scratch, step: number): void {
  place.remove(`skills/job-${step - 1}`);
  place.write({
    ...skillFile(step + 1, `Revised for edition${step}.`),
    ...skillFile(step - 1 + LIBRARY_SIZE),
    '.context-router.yml':
      step % 7 === 0 ? 'routing: [' : `skills: [{name: job-${step + 2}, unload_after: session}]`,
  });
}

function bytesIn(folder: string): number {
  return sumBy(readdirSync(folder), (name) => statSync(join(folder, name)).size);
}
