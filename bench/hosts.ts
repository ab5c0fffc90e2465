// `npm run bench:hosts -- SUITE`: what the hooks cost, and what they bring to the real Copilot runtime.
// With CONTEXT_ROUTER_MODEL_DIR set, everything is measured with that model too.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { sumOf } from '../src/base/collections';
import { figure } from '../src/base/wording';
import { loadTokenCounter } from '../src/text/tokens';
import { type ChatRequest, textOf } from '../test/support/hosts/chatCompletions';
import { copilot } from '../test/support/hosts/copilot';
import { scratch } from '../test/support/scratch';
import { buildProduct, CLI, mustRun } from './process/node';
import { check, median } from './process/results';

const TIMED_RUNS = 15;
const EVERY_NTH_PROMPT = 6;

interface Prompt {
  query: string;
  expect: string[];
}

const [suite, only] = process.argv.slice(2);
if (!suite) throw new Error('Name a suite’s folder, and add "speed" to measure only that.');
const prompts = readFileSync(join(suite, 'queries.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .filter((_, at) => at % EVERY_NTH_PROMPT === 0)
  .map((line): Prompt => JSON.parse(line));
const inScope = prompts.filter(({ expect }) => expect.length > 0);
const countTokens = await loadTokenCounter();
const place = scratch({
  '.context-router.yml': 'tools: { gating: strict, always: [github/list_issues] }',
  '~/.cursor/mcp.json': { mcpServers: { github: {} } },
});
// The user's own, since `copilot -p` takes `disabledSkills` only from the user's settings.
cpSync(join(suite, 'skills'), place.path('~/.copilot/skills'), { recursive: true });
execFileSync('git', ['init', '--quiet'], { cwd: place.workspace, env: place.env });
buildProduct();

let sessions = 0;
const cli = (...args: string[]) => mustRun(place, [CLI, ...args]);
const hook = (event: object) => mustRun(place, [CLI, 'hook', 'copilot'], { input: JSON.stringify(event) });
const promptHook = (prompt: string) => hook({ sessionId: String(++sessions), prompt, transformedPrompt: '' });
const toolHook = (toolName: string) => hook({ sessionId: String(sessions), toolName });

/** Each run is paired with a bare Node's, so that both meet the same load on the machine. */
async function time(what: string, most: number, run: (at: number) => Promise<{ ms: number }>) {
  const pairs = [];
  for (let at = 0; at < TIMED_RUNS; at++)
    pairs.push({ bare: (await mustRun(place, ['-e', '0'])).ms, ms: (await run(at)).ms });
  const [bare, ms] = [median(pairs.map((pair) => pair.bare)), median(pairs.map((pair) => pair.ms))];
  check(
    ms <= most * bare,
    `${what}: ${figure(ms)} ms, ${(ms / bare).toFixed(1)} times a bare Node (${figure(bare)} ms); at most ${most}`,
  );
}

/** Offline, the runtime's own part of a request is the same for every prompt. So it runs once for each set-up. */
async function runtimeRequest(): Promise<ChatRequest> {
  return (await copilot.turn(place, 'good morning'))[0]!;
}

async function additions(): Promise<string[]> {
  const added = [];
  for (const { query } of prompts)
    added.push(JSON.parse((await promptHook(query)).stdout).modifiedTransformedPrompt ?? '');
  return added;
}

function isDescribedIn(request: ChatRequest, name: string): boolean {
  return new RegExp(`<name>${name}</name>\\\\n\\s*<description>`).test(JSON.stringify(request));
}

function rowOf(request: ChatRequest, added: readonly string[]) {
  const sent = JSON.stringify(request);
  const tests = {
    'text sent': (name: string, addition: string) => addition.includes(`${join('skills', name)}">`),
    'or described': (name: string, addition: string) =>
      addition.includes(join('skills', name, 'SKILL.md')) || isDescribedIn(request, name),
    'or named': (name: string) =>
      new RegExp(`(?<![\\w-])${name}(?![\\w-])`).test(sent.slice(sent.indexOf('<available_skills>'))) &&
      sent.includes('<available_skills>'),
  };
  const shares = Object.keys(tests).map((column, at) => {
    const reaches = (name: string, addition: string) =>
      Object.values(tests)
        .slice(0, at + 1)
        .some((test) => test(name, addition));
    const reached = prompts.filter(({ expect }, position) =>
      expect.some((name) => reaches(name, added[position] ?? '')),
    );
    return [column, `${Math.round((100 * reached.length) / inScope.length)}%`];
  });
  const fixed = countTokens(textOf(request) + JSON.stringify(request.tools));
  const tokens = (isInScope: boolean) => {
    const texts = prompts.flatMap(({ expect }, at) =>
      expect.length > 0 === isInScope ? [added[at] ?? ''] : [],
    );
    return figure(fixed + sumOf(texts, countTokens) / texts.length);
  };
  return {
    ...Object.fromEntries(shares),
    'tokens, skill needed': tokens(true),
    'tokens, none needed': tokens(false),
  };
}

/** The whole path, once: a skill that the runtime's listing does not describe reaches its model. */
async function checkEndToEnd(alone: ChatRequest, added: readonly string[]) {
  const at = prompts.findIndex(
    ({ expect: [name] }, position) =>
      name && !isDescribedIn(alone, name) && added[position]?.includes(`<skill name="${name}"`),
  );
  const [request] = await copilot.turn(place, prompts[at]!.query);
  check(
    textOf(request, 'user').includes(added[at]!),
    `the runtime sent ${prompts[at]!.expect[0]}, which its listing does not describe`,
  );
  check(!textOf(await runtimeRequest()).includes('<context-router>'), 'small talk got nothing extra');
}

const added: Record<string, string[]> = {};
await cli('list');
await time('prompt hook, words alone', 6, (at) => promptHook(inScope[at]!.query));
await time('tool hook, the host’s own tool', 3, () => toolHook('view'));
await time('tool hook, a gated tool', 3, () => toolHook('github-delete_repository'));
if (only !== 'speed') added['words'] = await additions();

const model = process.env.CONTEXT_ROUTER_MODEL_DIR;
if (model) {
  place.env.CONTEXT_ROUTER_MODEL_DIR = resolve(model);
  await mustRun(place, [CLI, 'model', 'install'], { timeout: undefined });
  await time('prompt hook, with the model', 25, (at) => promptHook(inScope[at]!.query));
  if (only !== 'speed') added['model'] = await additions();
}

if (only !== 'speed') {
  const alone = await runtimeRequest();
  const rows = { 'runtime alone': rowOf(alone, []) };
  await cli('setup', 'copilot', '--user');
  await checkEndToEnd(alone, Object.values(added).at(-1)!);
  for (const listing of ['on', 'off']) {
    await cli('setup', 'copilot', '--user', '--listing', listing);
    const request = await runtimeRequest();
    for (const [ranker, texts] of Object.entries(added))
      Object.assign(rows, { [`${ranker}, listing ${listing}`]: rowOf(request, texts) });
  }
  console.log(
    `\n${inScope.length} prompts that need a skill, ${prompts.length - inScope.length} that need none`,
  );
  console.table(rows);
}
