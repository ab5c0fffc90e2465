import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseConfig } from '../../src/library/config/parse';
import { SessionStore } from '../../src/state/store';
import { scratch } from '../../test/support/scratch';
import { bundled, type Run, runHook, runNode } from '../process/node';
import { check, median } from '../process/results';
import { jobOf, library, skillFile } from './library';

const HOOKS = 20;
const WRITERS = 4;
const ROUNDS = 5;
const CONFIG = '.context-router.yml';
const HAND_WRITTEN = '# Written by hand\nrouting:      # aligned\n    mode: auto\n';

/**
 * Hooks share one cache, journal and workspace with processes that write pins and config edits. A hook writes
 * for an instant, so it is those writers, which do nothing else, that a kill is likely to catch mid-write.
 */
export async function crowd(): Promise<void> {
  const place = scratch({ ...library(), [CONFIG]: HAND_WRITTEN });
  const writer = bundled(join(import.meta.dirname, 'writer.ts'), place);
  const hooks = new Map<string, Run>();
  const writers: Run[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    // An edit makes every hook of the round write the cache.
    place.write(skillFile(0, `Round ${round}.`));
    const usualMs = median([...hooks.values()].filter(({ status }) => status === 0).map(({ ms }) => ms));
    await Promise.all([
      ...Array.from({ length: HOOKS }, async (_, at) => {
        const prompt = `${jobOf(at)} in round ${round}, hook ${at}`;
        const isKilled = round > 0 && at % 4 === 0;
        hooks.set(
          prompt,
          await runHook(place, prompt, isKilled ? { timeout: Math.round(usualMs * (0.6 + at / 50)) } : {}),
        );
      }),
      ...Array.from({ length: WRITERS }, async (_, at) => {
        writers.push(
          await runNode(
            place,
            [writer, `w${round}-${at}`],
            at === 0 ? { killAfterOutputMs: 3 + 4 * round } : {},
          ),
        );
      }),
    ]);
  }

  const store = new SessionStore(place.folders.state, [place.workspace]);
  const journalled = store
    .records()
    .flatMap((record) =>
      record.type === 'turn'
        ? [record.request]
        : record.type === 'action'
          ? record.skills.map(({ name }) => name)
          : [],
    );
  const config = readFileSync(place.path(CONFIG), 'utf8');
  // With no resident, a hook that waits too long for a core gives no opinion. That is no finished turn.
  const ended = [...hooks].filter(([, { status }]) => status === 0);
  const finished = ended.filter(([, { stdout }]) => stdout.trim() !== '{}').map(([prompt]) => prompt);
  console.log(`       ${ended.length - finished.length} of ${ended.length} hooks ran out of time`);
  const written = writers.flatMap(({ stdout }) => stdout.split('\n').filter(Boolean));
  const killed = (runs: Run[]): number => runs.filter(({ status }) => status === null).length;
  const failed = [...hooks.values(), ...writers].filter(({ status }) => status !== 0 && status !== null);
  check(
    failed.length === 0 && killed([...hooks.values()]) > 0 && killed(writers) > 0,
    `${hooks.size} hooks (${killed([...hooks.values()])} killed) and ${writers.length} writers (${killed(writers)} killed); ${failed.length} failed`,
  );
  checkKept('journal entries', [...finished, ...written], journalled);
  checkKept(
    'pins',
    written,
    store.pins().map(({ name }) => name),
  );
  checkKept('config edits', written, parseConfig(config).settings?.exclude ?? []);
  check(config.startsWith(HAND_WRITTEN), 'the config’s own text is as it was');
}

function checkKept(what: string, completed: readonly string[], stored: readonly string[]): void {
  const lost = completed.filter((item) => !stored.includes(item));
  check(
    completed.length > 0 && lost.length === 0,
    `${what}: ${lost.length} lost of ${completed.length} completed`,
  );
}
