import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { quietly } from '../../src/base/errors';
import { addressOf } from '../../src/resident/address';
import { ask } from '../../src/resident/client';
import { CLI } from './hooks';
import type { Scratch } from './scratch';

/** Undefined where no resident runs. */
export async function residentOf({ folders }: Scratch) {
  const outcome = await ask(addressOf(folders), { kind: 'status' }, Date.now() + 20_000);
  return outcome.kind === 'status' ? outcome.status : undefined;
}

/** A process that has ended stays listed until its parent collects it, which in a container may be never. */
export function isAlive(pid: number) {
  const isZombie = quietly(() => /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')));
  return !isZombie && quietly(() => process.kill(pid, 0)) === true;
}

/** What Claude Code's prompt hook adds. Several can run at once. */
export async function promptIn(place: Scratch, prompt: string, { cli = CLI, env = {}, fields = {} } = {}) {
  const child = spawn(process.execPath, [cli, 'hook', 'claude'], {
    cwd: place.workspace,
    env: { ...place.env, ...env },
  });
  const event = { hook_event_name: 'UserPromptSubmit', session_id: crypto.randomUUID(), prompt, ...fields };
  child.stdin.end(JSON.stringify(event));
  const [answer] = await Promise.all([text(child.stdout), once(child, 'close')]);
  return (JSON.parse(answer).hookSpecificOutput?.additionalContext ?? '') as string;
}
