import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { join, parse } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { codeOf, quietly } from '../base/errors';
import { type Address, isPrivate, socketPathOf } from './address';
import type { Client } from './protocol';

// Starting and ending the resident, from outside it.

/** Those who wait for the lock must leave the processor to the resident. */
const POLL_MS = { starting: 10, waiting: 60 };
/** The least that the library allows. It is how long a starter that was killed holds up the others. */
const LOCK_STALE_MS = 2_000;
/** What a caller keeps of its time, to do the job itself if no resident starts. */
const RESERVE_MS = 1_000;
/** No job keeps the resident from its timers for this long. */
const STUCK_MS = 30_000;

/**
 * By default V8 lets short-lived objects take 48 MB in each thread, and glibc keeps the 200 MB that compiling the
 * model's runtime needs for a moment.
 */
const LEAN = {
  flags: ['--max-semi-space-size=4'],
  env: { MALLOC_MMAP_THRESHOLD_: '16384', MALLOC_TRIM_THRESHOLD_: '131072' },
};

/** For a resident that holds its socket and has just failed to answer. The next hook starts another. */
export function killIfStuck(address: Address): void {
  const heartbeat = statSync(address.heartbeatFile, { throwIfNoEntry: false });
  if (heartbeat && Date.now() - heartbeat.mtimeMs > STUCK_MS) kill(address);
}

/** Only for a resident that still holds its socket: the id of one that died may be another program's by now. */
export function kill(address: Address): void {
  const pid = pidAt(address);
  if (pid !== undefined) quietly(() => process.kill(pid, 'SIGKILL'));
}

export function pidAt({ heartbeatFile }: Address): number | undefined {
  const pid = quietly(() => Number(readFileSync(heartbeatFile, 'utf8')));
  return pid !== undefined && pid > 0 ? pid : undefined;
}

/** Whether a resident listens in the end. Of all who find none, only the holder of the lock starts one. */
export async function start(address: Address, client: Client): Promise<boolean> {
  const hasTime = (): boolean => Date.now() < client.deadline - RESERVE_MS;
  quietly(() => mkdirSync(address.folder, { recursive: true, mode: 0o700 }));
  if (!quietly(() => isPrivate(address))) return false;
  while (!(await isListening(address))) {
    if (!hasTime()) return false;
    try {
      const options = { realpath: false, stale: LOCK_STALE_MS, onCompromised: () => {} };
      const release = await lockfile.lock(address.socketFile, options);
      if (!(await launch(address, client, hasTime).finally(release))) return false;
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') return false;
      await pause(POLL_MS.waiting);
    }
  }
  return true;
}

/** False if it cannot run here. One that was killed is worth another try. */
async function launch(address: Address, { runtime }: Client, hasTime: () => boolean): Promise<boolean> {
  if (await isListening(address)) return true;
  rmSync(address.socketFile, { force: true });
  const child = spawn(process.execPath, [...LEAN.flags, join(runtime, 'cli.js'), 'resident'], {
    env: { ...process.env, ...LEAN.env },
    // It must not keep a workspace from being deleted or unmounted.
    cwd: parse(runtime).root,
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });
  child.on('error', () => {}).unref();
  while (child.exitCode === null && child.signalCode === null && hasTime()) {
    if (await isListening(address)) return true;
    await pause(POLL_MS.starting);
  }
  return child.signalCode !== null;
}

function isListening(address: Address): Promise<boolean> {
  return new Promise<boolean>((resolve, reject) => {
    const socket = connect(socketPathOf(address), () => {
      socket.destroy();
      resolve(true);
    }).on('error', reject);
    // A full queue of connections is no stale socket.
  }).catch((error: unknown) => codeOf(error) === 'EAGAIN');
}
