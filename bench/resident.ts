// What hooks cost with the resident router, on the command that set-up installs. The first suite gives the prompts.
import assert from 'node:assert/strict';
import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { figure } from '../src/base/wording';
import { addressOf } from '../src/resident/address';
import { ask, clientOf } from '../src/resident/client';
import { turnsOf } from '../test/support/hooks';
import { libraryOf } from './indexing/library';
import { buildProduct, CLI, mustRun, type Run } from './process/node';
import { check, median } from './process/results';
import { Installed } from './resident/installed';
import { cacheStandInVectors } from './resident/standInVectors';

const SIZES = { usual: 505, large: 20_000 };
const TIMED_RUNS = 61;
const COLD_RUNS = 5;
const TURNS = 10_000;
const TURNS_PER_SAMPLE = 500;
const TURNS_PER_CONVERSATION = 10;
const TURNS_PER_EDIT = 1_100;
const HOOK_PATIENCE_MS = 4_400;
const MOST_GROWTH = 0.1;
const FIRST_PROMPT_MS = 5_000;
const GATE = {
  '.context-router.yml': 'tools: { gating: strict, always: [github/list_issues] }',
  '~/.cursor/mcp.json': { mcpServers: { github: {} } },
};
const PARTS = { cold, words, model, large };

const { values, positionals: suites } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', multiple: true }, turns: { type: 'string', default: String(TURNS) } },
});
const modelFolder = process.env.CONTEXT_ROUTER_MODEL_DIR;
if (!suites[0] || !modelFolder || values.only?.some((part) => !(part in PARTS))) {
  const parts = Object.keys(PARTS).join('|');
  console.error(
    `Usage: CONTEXT_ROUTER_MODEL_DIR=… npm run bench:resident -- [--only ${parts}] [--turns N] SUITE...`,
  );
  process.exit(2);
}
const queries: string[] = readFileSync(join(suites[0], 'queries.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line).query);
/** Spread evenly over the suite. */
const timedPrompt = (at: number): string => queries[Math.floor((at * queries.length) / TIMED_RUNS)]!;

buildProduct();
for (const [name, part] of Object.entries(PARTS)) if (values.only?.includes(name) ?? true) await part();

async function cold(): Promise<void> {
  const installed = await Installed.with(libraryOf(suites, SIZES.usual));
  const { place } = installed;
  const empty = async () => {
    await installed.stop();
    place.remove(place.folders.cache);
  };
  await time(installed, 'cold index of 505 skills, by route', 40, COLD_RUNS, async () => {
    await empty();
    return mustRun(place, [CLI, 'route', timedPrompt(0)]);
  });
  await time(installed, 'a second route', 3, TIMED_RUNS, (at) =>
    mustRun(place, [CLI, 'route', timedPrompt(at)]),
  );
  await time(installed, 'the same skills in a second worktree', 10, COLD_RUNS, (at) => {
    const cwd = place.path(`../worktree-${at}`);
    cpSync(place.workspace, cwd, { recursive: true });
    return mustRun(place, [CLI, 'route', timedPrompt(0)], { cwd });
  });
  await empty();
  place.env.CONTEXT_ROUTER_MODEL_DIR = resolve(modelFolder!);
  await firstPrompt(installed, '505 skills, no cache');
  await installed.stop();
}

async function words(): Promise<void> {
  const installed = await Installed.with({ ...libraryOf(suites, SIZES.usual), ...GATE });
  await installed.prepared();
  await timePrompts(installed, '505 skills, words alone', 1.8, 'not-installed');
  await installed.hook(installed.promptEvent('good morning', 'gated'));
  for (const [tool, isRefused] of [
    ['list_issues', false],
    ['delete_repository', true],
  ] as const)
    await time(
      installed,
      `tool hook, ${isRefused ? 'refused' : 'let through'}`,
      1.5,
      TIMED_RUNS,
      async () => {
        const run = await installed.hook(
          installed.eventOf('PreToolUse', 'gated', { tool_name: `mcp__github__${tool}` }),
        );
        assert.equal(run.stdout.includes('deny'), isRefused);
        return run;
      },
    );
  await afterEdit(installed, SIZES.usual);
  await installed.stop();
}

async function model(): Promise<void> {
  const installed = await Installed.with(libraryOf(suites, SIZES.usual));
  installed.place.env.CONTEXT_ROUTER_MODEL_DIR = resolve(modelFolder!);
  const start = performance.now();
  await installed.prepared();
  console.log(
    `       index and vectors of 505 skills, in the background: ${figure((performance.now() - start) / 1000)} s`,
  );
  await timePrompts(installed, '505 skills, with the model', 2, 'used');
  await memory(installed, '505 skills', 250);
  await installed.stop();
  await firstPrompt(installed, '505 skills, from the cache');
  await installed.stop();
}

async function large(): Promise<void> {
  const installed = await Installed.with(libraryOf(suites, SIZES.large));
  const start = performance.now();
  await firstPrompt(installed, '20,000 skills, no cache');
  await installed.prepared();
  console.log(
    `       index of 20,000 skills, in the background: ${figure((performance.now() - start) / 1000)} s`,
  );
  await installed.stop();
  console.log(`       ${figure(await cacheStandInVectors(installed.place))} passages have stand-in vectors`);
  installed.place.env.CONTEXT_ROUTER_MODEL_DIR = resolve(modelFolder!);
  await firstPrompt(installed, '20,000 skills, from the cache');
  await installed.prepared();
  await timePrompts(installed, '20,000 skills, with the model', 3, 'used');
  await afterEdit(installed, SIZES.large);
  await installed.prepared();
  await memory(installed, '20,000 skills', 600);
  await installed.stop();
}

/** Each run is paired with a bare Node's, so that both meet the same load on the machine. */
async function time(
  { place }: Installed,
  what: string,
  most: number,
  runs: number,
  run: (at: number) => Promise<Run>,
) {
  const pairs = [];
  for (let at = 0; at < runs; at++)
    pairs.push({ bare: (await mustRun(place, ['-e', '0'])).ms, ms: (await run(at)).ms });
  const [bare, ms] = [median(pairs.map((pair) => pair.bare)), median(pairs.map((pair) => pair.ms))];
  check(
    ms <= most * bare,
    `${what}: ${figure(ms)} ms, ${(ms / bare).toFixed(2)} times a bare Node (${figure(bare)} ms); at most ${most}`,
  );
}

async function timePrompts(installed: Installed, what: string, most: number, meaning: string): Promise<void> {
  await time(installed, `prompt hook, ${what}`, most, TIMED_RUNS, (at) =>
    installed.hook(installed.promptEvent(timedPrompt(at))),
  );
  const routed = turnsOf(installed.place)
    .slice(-TIMED_RUNS)
    .filter(({ decision }) => decision.meaning === meaning);
  assert.equal(routed.length, TIMED_RUNS, 'Some timed prompts were not routed as the measure says.');
}

async function firstPrompt(installed: Installed, what: string): Promise<void> {
  const { ms, outcome } = await outcomeOf(installed);
  check(ms <= FIRST_PROMPT_MS, `first prompt, ${what}: ${figure(ms)} ms, ${outcome}`);
}

async function afterEdit(installed: Installed, size: number): Promise<void> {
  edit(installed);
  const { ms, outcome } = await outcomeOf(installed);
  check(
    outcome !== 'not routed',
    `the prompt after an edit, ${figure(size)} skills: ${figure(ms)} ms, ${outcome}`,
  );
}

async function outcomeOf(installed: Installed): Promise<{ ms: number; outcome: string }> {
  const start = Date.now();
  const { ms } = await installed.hook(installed.promptEvent(timedPrompt(1)));
  const turn = turnsOf(installed.place).find(({ at }) => at >= start);
  return {
    ms,
    outcome: turn
      ? `routed ${turn.decision.meaning === 'used' ? 'with the model' : 'by words'}`
      : 'not routed',
  };
}

/** The turns go straight to the socket, as a hook would send them. */
async function memory(installed: Installed, what: string, mostMegabytes: number): Promise<void> {
  const { folders, env } = installed.place;
  const { runtime, pid, answered } = await installed.resident();
  const turns = Number(values.turns);
  const samples: number[] = [];
  let unrouted = 0;
  for (let turn = 1; turn <= turns; turn++) {
    const prompt = `${queries[turn % queries.length]} (ticket t${turn})`;
    const event = installed.promptEvent(prompt, String(Math.floor(turn / TURNS_PER_CONVERSATION)));
    const client = {
      ...clientOf(runtime, HOOK_PATIENCE_MS),
      folders: { ...folders, env, model: env.CONTEXT_ROUTER_MODEL_DIR! },
    };
    const job = {
      kind: 'hook' as const,
      args: ['claude'],
      event: Buffer.from(event).toString('base64'),
      isRepeat: false,
    };
    if (turn % TURNS_PER_EDIT === 0) edit(installed);
    await ask(addressOf(folders), { kind: 'job', client, job }, client.deadline).then((reply) => {
      if (reply.kind !== 'done' || reply.output.text.includes('still being indexed')) unrouted++;
    });
    if (turn % Math.min(TURNS_PER_SAMPLE, turns / 4) === 0)
      samples.push((await installed.resident()).memoryBytes / 1e6);
  }
  const last = await installed.resident();
  assert.deepEqual([last.pid, last.answered - answered, last.workspaces.length], [pid, turns, 1]);
  check(
    unrouted === 0,
    `prompts not routed, with an edit every ${figure(TURNS_PER_EDIT)} turns: ${unrouted}`,
  );
  const quarter = samples.length >> 2;
  const [early, late] = [median(samples.slice(quarter, 2 * quarter)), median(samples.slice(-quarter))];
  const highest = Math.max(...samples);
  check(
    highest <= mostMegabytes,
    `memory with the model, ${what}: at most ${figure(highest)} MB over ${figure(turns)} turns; at most ${mostMegabytes}`,
  );
  check(
    late <= early * (1 + MOST_GROWTH),
    `it is flat: ${figure(early)} MB in the second quarter, ${figure(late)} MB in the last`,
  );
}

function edit({ place }: Installed): void {
  appendFileSync(place.path(Object.keys(libraryOf(suites, 1))[0]!), '\nOne more line.\n');
}
