import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { quietly } from '../../src/base/errors';
import { figure } from '../../src/base/wording';
import { turnsOf } from '../../test/support/hooks';
import type { Scratch } from '../../test/support/scratch';
import type { Run } from '../process/node';
import { check } from '../process/results';
import { Installed } from '../resident/installed';
import { jobOf, library, LIBRARY_SIZE } from './library';

const HOOKS = 24;
const PROMPTS_EACH = 20;
const LONGEST_LIFE_MS = 3_000;
/** For a resident that has lost its address to notice. */
const SETTLE_MS = 2_000;

/** Hooks keep coming, all at once, while the resident is killed at random moments: also while it starts. */
export async function kills(): Promise<void> {
  if (process.platform !== 'linux') return console.log('Not run: it finds its processes in /proc.');
  const installed = await Installed.with(library());
  const { place } = installed;
  const prompts: { prompt: string; skill: string; run: Run }[] = [];
  const killed = new Set<number>();
  let isOver = false;
  const killer = (async () => {
    for (; !isOver; await pause(Math.random() * LONGEST_LIFE_MS))
      for (const pid of residentsOf(place)) if (quietly(() => process.kill(pid, 'SIGKILL'))) killed.add(pid);
  })();
  await Promise.all(
    Array.from({ length: HOOKS }, async (_, hook) => {
      for (let at = 0; at < PROMPTS_EACH; at++) {
        const job = (hook + at) % LIBRARY_SIZE;
        const prompt = `${jobOf(job)} for customer${hook}x${at}`;
        prompts.push({
          prompt,
          skill: `job-${job}`,
          run: await installed.hook(installed.promptEvent(prompt)),
        });
      }
    }),
  );
  isOver = true;
  await killer;

  const failed = prompts.filter(
    ({ skill, run }) => run.stderr !== '' || !run.stdout.includes(`<skill name=\\"${skill}\\"`),
  );
  const slowest = Math.max(...prompts.map(({ run }) => run.ms));
  check(
    failed.length === 0 && killed.size > 0,
    `${prompts.length} prompts, ${HOOKS} at a time, over ${killed.size} kills: ${failed.length} went without their skill; the slowest took ${figure(slowest)} ms`,
  );
  for (const { run } of failed.slice(0, 3)) console.log(run);
  const journalled = turnsOf(place).map(({ request }) => request);
  const lost = prompts.filter((each) => !failed.includes(each) && !journalled.includes(each.prompt));
  check(
    lost.length === 0,
    `journal entries: ${lost.length} lost, ${journalled.length - new Set(journalled).size} twice`,
  );
  await installed.hook(installed.promptEvent('good morning'));
  await pause(SETTLE_MS);
  check(residentsOf(place).length === 1, `residents at the end: ${residentsOf(place).length}`);
  await installed.stop();
  check(residentsOf(place).length === 0, `residents after stop: ${residentsOf(place).length}`);
}

/** Those that run the copy of the command line in this scratch folder, which only its hooks can have started. */
function residentsOf({ folders }: Scratch): number[] {
  const isOurs = (command = ''): boolean =>
    command.includes(`\0${folders.data}/`) && command.endsWith('\0resident\0');
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && isOurs(quietly(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'))));
}
