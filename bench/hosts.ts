// `npm run bench:hosts -- SUITE [HOST…]`: the tokens of a turn in each real host, alone and with the router.
// With CONTEXT_ROUTER_MODEL_DIR set, the router uses that model.
import { sumBy } from 'es-toolkit';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { cpSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { figure } from '../src/base/wording';
import { HOST_RULES } from '../src/hosts/rules';
import { git } from '../test/support/hooks';
import { REAL_HOSTS } from '../test/support/hosts';
import { type RealHost, stringsIn } from '../test/support/hosts/host';
import { type Scratch, scratch } from '../test/support/scratch';
import { buildProduct, CLI, mustRun } from './process/node';
import { check } from './process/results';

const EVERY_NTH_PROMPT = 6;
const SMALL_TALK = 'good morning';

interface Prompt {
  query: string;
  expect: string[];
}

const [suite = '', ...only] = process.argv.slice(2);
if (!suite) throw new Error('Name a suite’s folder and, to measure only some, the hosts.');
const prompts = readFileSync(join(suite, 'queries.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .filter((_, at) => at % EVERY_NTH_PROMPT === 0)
  .map((line): Prompt => JSON.parse(line));
const model = process.env.CONTEXT_ROUTER_MODEL_DIR;
const tokensIn = (text: string) => encode(text, { disallowedSpecial: new Set() }).length;
// Each host has a home of its own, but one library needs its vectors only once.
const cache = scratch().path('~/.cache');

/** The skills are the user's own, since `copilot -p` takes `disabledSkills` only from the user's settings. */
function placeFor({ name, files }: RealHost): Scratch {
  const place = scratch(files).withResident();
  const [folder] = HOST_RULES.find((rules) => rules.name === name)!.personalFolders(place.folders).skill;
  cpSync(join(suite, 'skills'), folder!, { recursive: true });
  place.env.XDG_CACHE_HOME = cache;
  if (model) place.env.CONTEXT_ROUTER_MODEL_DIR = resolve(model);
  git(place, 'init');
  return place;
}

/** What the host's hook adds to a prompt that starts a conversation, as the model gets it. */
async function additionTo(prompt: string, { name, hook }: RealHost, place: Scratch): Promise<string> {
  const input = JSON.stringify(hook.event(prompt, crypto.randomUUID()));
  return hook.contextIn(JSON.parse((await mustRun(place, [CLI, 'hook', name], { input })).stdout)) ?? '';
}

async function measure(host: RealHost) {
  const place = placeFor(host);
  const cli = (...args: string[]) => mustRun(place, [CLI, ...args], { timeout: undefined });
  const sentFor = async (prompt: string) => stringsIn((await host.turn(place, prompt))[0]);
  // Offline, the host's own part of a request is the same for every prompt. So it runs once for each set-up.
  const alone = tokensIn(await sentFor(SMALL_TALK));
  await cli('setup', '--yes', host.name, '--user');
  await host.trust?.(place);
  // `route` waits for the index and the vectors, which a hook would not.
  await cli('route', SMALL_TALK);
  await additionTo(SMALL_TALK, host, place);
  const listingOn = tokensIn(await sentFor(SMALL_TALK));
  await cli('setup', '--yes', host.name, '--user', '--listing', 'off');
  const listingOff = tokensIn(await sentFor(SMALL_TALK));

  const turns = [];
  for (const prompt of prompts) turns.push({ ...prompt, added: await additionTo(prompt.query, host, place) });
  const needing = turns.filter(({ expect }) => expect.length > 0);
  const others = turns.filter(({ expect }) => expect.length === 0);
  const mean = (some: typeof needing) => sumBy(some, ({ added }) => tokensIn(added)) / some.length;
  const share = (patternFor: (name: string) => string) => {
    const reached = needing.filter(({ expect, added }) =>
      expect.some((name) => new RegExp(patternFor(name), 'm').test(added)),
    );
    return `${Math.round((100 * reached.length) / needing.length)}%`;
  };
  const sample = needing.find(
    ({ query, added }) => /^[\w ,.?]+$/.test(query) && added.includes('skill name='),
  )!;
  check(
    (await sentFor(sample.query)).includes(sample.added),
    `${host.title} sends its model what the hook adds`,
  );
  await cli('stop');
  return {
    alone: figure(alone),
    'on, no skill': figure(listingOn + mean(others)),
    'on, skill': figure(listingOn + mean(needing)),
    'off, no skill': figure(listingOff + mean(others)),
    'off, skill': figure(listingOff + mean(needing)),
    loaded: share((name) => `skill name="${name}"|^(Run|Read) the skill ${name}[ .]`),
    'or shortlisted': share(
      (name) => `skill name="${name}"|^(Run|Read) the skill ${name}[ .]|^- ${name}[ :]`,
    ),
  };
}

buildProduct();
const rows: Record<string, object> = {};
for (const host of REAL_HOSTS.filter(({ name }) => only.length === 0 || only.includes(name)))
  rows[host.title] = await measure(host);
const needing = prompts.filter(({ expect }) => expect.length > 0).length;
console.log(`\n${needing} prompts that need a skill, and ${prompts.length - needing} that need none`);
console.table(rows);
