// `npm run bench:replay -- SUITES`: the time and memory that `replay` takes for 1 GB of transcripts.
import { appendFileSync, cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { figure } from '../src/base/wording';
import { scratch } from '../test/support/scratch';
import { buildProduct, CLI, mustRun } from './process/node';
import { check } from './process/results';
import { readLines } from './routing/suites';

const FILES = 200;
const PROMPTS_A_FILE = 25;
/** With these, a prompt comes with 200 KB of tool calls and their output. */
const CALLS_A_PROMPT = 20;
const OUTPUT = 'const total = items.reduce((sum, item) => sum + item.price, 0); // “é”\n'.repeat(130);

const [suites = ''] = process.argv.slice(2);
if (!suites) throw new Error('Name the folder of the suites.');
const prompts = readLines<{ query: string }>(join(suites, 'conversations', 'turns.jsonl'));
const place = scratch({
  'peak.cjs': "process.on('exit', () => console.error(process.resourceUsage().maxRSS));",
});
cpSync(join(suites, 'chat-skills', 'skills'), place.path('.claude/skills'), { recursive: true });
mkdirSync(place.path('~/.claude/projects/app'), { recursive: true });

const line = (type: string, content: unknown): string =>
  `${JSON.stringify({ type, message: { role: type, content }, uuid: crypto.randomUUID(), cwd: place.workspace })}\n`;
const work = (
  line('assistant', [{ type: 'tool_use', id: '1', name: 'Read', input: { file_path: 'cart.ts' } }]) +
  line('user', [{ tool_use_id: '1', type: 'tool_result', content: OUTPUT }])
).repeat(CALLS_A_PROMPT);
for (let at = 0; at < FILES * PROMPTS_A_FILE; at++)
  appendFileSync(
    place.path(`~/.claude/projects/app/${at % FILES}.jsonl`),
    line('user', prompts[at % prompts.length]!.query) + work,
  );

buildProduct();
const start = performance.now();
const { stdout, stderr } = await mustRun(place, ['--require=./peak.cjs', CLI, 'replay', '--json'], {
  timeout: undefined,
});
const seconds = (performance.now() - start) / 1000;
const megabytes = Number(stderr.trim().split('\n').at(-1)) / 1000;
const replayed: number = JSON.parse(stdout).prompts;
console.log(
  `${figure((FILES * PROMPTS_A_FILE * Buffer.byteLength(work)) / 1e6)} MB, ${figure(replayed)} prompts, 505 skills, a cold index`,
);
check(replayed > 0.99 * FILES * PROMPTS_A_FILE, 'The prompts are replayed');
check(seconds < 60, `${figure(seconds)} seconds`);
check(megabytes < 400, `${figure(megabytes)} MB at the peak`);
