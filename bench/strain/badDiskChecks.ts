// Run by `badDisk`, which lets it mount a small disk as the home folder.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { quietly } from '../../src/base/errors';
import { createSkill } from '../../src/features/scaffold/scaffold';
import { editConfigFile } from '../../src/library/config/edit';
import { GATED_FILES } from '../../test/support/hooks';
import { type Scratch, scratch } from '../../test/support/scratch';
import { CLI, mustRun, runNode } from '../process/node';
import { check } from '../process/results';

const LONGEST_HOOK_MS = 5_000;
const DISK_MIB = 32;
/** Enough for the start of each of the user's files, and for the whole of none. */
const FREE_BYTES = 100_000;
const USERS_FILES = {
  '~/.claude.json': JSON.stringify({ history: 'x'.repeat(3 * FREE_BYTES) }),
  '~/.context-router.yml': `# ${'x'.repeat(3 * FREE_BYTES)}\nexclude: [old]\n`,
};

const FAULTS: Record<string, (place: Scratch) => void> = {
  'nearly full': (place) => fill(place.write({ '~/spare': Buffer.alloc(FREE_BYTES) })).remove('~/spare'),
  full: fill,
  'read-only': ({ home }) => execFileSync('mount', ['-o', 'remount,ro', home]),
};

function fill(place: Scratch): Scratch {
  quietly(() => writeFileSync(place.path('~/filler'), Buffer.alloc(DISK_MIB * 2 ** 20)));
  return place;
}

async function checkUnder(fault: string, cause: (place: Scratch) => void, place: Scratch): Promise<void> {
  let slowest = 0;
  const hook = async (hook_event_name: string, fields: object): Promise<string> => {
    const input = JSON.stringify({ hook_event_name, session_id: 'one', ...fields });
    const { ms, stdout } = await mustRun(place, [CLI, 'hook', 'claude'], { input });
    slowest = Math.max(slowest, ms);
    return stdout;
  };
  const isRefused = async (tool_name: string, tool_input = {}) =>
    /deny/.test(await hook('PreToolUse', { tool_name, tool_input }));
  await mustRun(place.write(USERS_FILES), [CLI, 'setup', '--yes', 'copilot']);
  await hook('UserPromptSubmit', { prompt: 'review this' });
  check(await isRefused('mcp__github__list_issues'), `${fault}: beforehand, the gate is shut`);
  cause(place);

  const setup = await runNode(place, [CLI, 'setup', '--yes', 'claude', '--user']);
  check(setup.status === 1 && !setup.stderr.includes('Done'), `${fault}: set-up fails, and says so`);
  const edit = editConfigFile(place.path('~/.context-router.yml'), [
    { kind: 'add', keys: ['exclude'], item: 'new' },
  ]);
  check(
    await edit.then(
      () => false,
      () => true,
    ),
    `${fault}: an edit of the config fails`,
  );
  quietly(() => createSkill(place.home, 'new-skill', 'x'.repeat(3 * FREE_BYTES)));
  const isWhole = Object.entries(USERS_FILES).every(
    ([path, text]) => readFileSync(place.path(path), 'utf8') === text,
  );
  const isLittered = readdirSync(place.home).some((name) => /draft|new-skill/.test(name));
  check(isWhole && !isLittered, `${fault}: no file is damaged or half made`);

  check(
    /Label each issue/.test(await hook('UserPromptSubmit', { prompt: 'triage the inbox' })),
    `${fault}: the new subject’s skill arrives`,
  );
  const refusals = [
    await isRefused('mcp__github__list_issues'),
    await isRefused('Skill', { skill: 'triage' }),
  ];
  check(!refusals.includes(true), `${fault}: its tools are not refused`);
  check(slowest < LONGEST_HOOK_MS, `${fault}: the slowest hook takes ${Math.round(slowest)} ms`);
}

for (const [fault, cause] of Object.entries(FAULTS)) {
  const place = scratch(GATED_FILES);
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${DISK_MIB}m`, 'tmpfs', place.home]);
  await checkUnder(fault, cause, place).finally(() => execFileSync('umount', [place.home]));
}
