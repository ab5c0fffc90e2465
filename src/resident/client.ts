import { connect } from 'node:net';
import { version } from '../../package.json';
import { quietly } from '../base/errors';
import { userFolders } from '../base/userFolders';
import { type Address, addressOf, isPrivate, socketPathOf } from './address';
import type { Job, Origin, Reply, Request } from './protocol';

// Every hook loads this file, so it imports as little as it can.

const MOST_STARTS = 5;
const LINE_END = 0x0a;

export type ResidentReply =
  | Reply
  /** Nothing listens. */
  | { kind: 'absent' }
  /** It died, with the job done or not. */
  | { kind: 'lost' }
  /** It has not answered by the deadline. */
  | { kind: 'silent' };

export function isSwitchedOff(variable: string): boolean {
  return /^\s*(off|false|no|0)\s*$/i.test(process.env[variable] ?? '');
}

export function isResidentWanted(): boolean {
  return !isSwitchedOff('CONTEXT_ROUTER_RESIDENT');
}

/** This process, for a job that starts at `startedAt`. */
export function originOf(runtime: string, patienceMs: number, startedAt = Date.now()): Origin {
  const folders = userFolders();
  const cwd = quietly(() => process.cwd()) ?? folders.home;
  return { version, runtime, cwd, env: process.env, folders, startedAt, deadline: startedAt + patienceMs };
}

/** Has the resident do a job, and starts one as often as that takes. */
export async function askOrStart(origin: Origin, job: Job, onLost = (): void => {}): Promise<ResidentReply> {
  if (!isResidentWanted()) return { kind: 'absent' };
  const address = addressOf(origin.folders);
  for (let starts = 0; ; starts++) {
    const outcome = await ask(address, { kind: 'job', origin, job }, origin.deadline);
    if (outcome.kind === 'done' || outcome.kind === 'declined') return outcome;
    if (outcome.kind === 'lost') onLost();
    const { killIfStuck, start } = await import('./control');
    if (outcome.kind === 'silent') killIfStuck(address);
    if (outcome.kind === 'silent' || starts === MOST_STARTS || !(await start(address, origin)))
      return outcome;
  }
}

export function ask(address: Address, request: Request, deadline: number): Promise<ResidentReply> {
  const path = quietly(() => isPrivate(address) && socketPathOf(address));
  if (!path) return Promise.resolve({ kind: 'absent' });
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let failure: 'absent' | 'lost' | 'silent' = 'absent';
    const socket = connect(path, () => {
      failure = 'lost';
      socket.write(`${JSON.stringify(request)}\n`);
    });
    const timer = setTimeout(() => {
      failure = 'silent';
      socket.destroy();
    }, deadline - Date.now());
    const finish = (): void => {
      clearTimeout(timer);
      resolve(quietly(() => JSON.parse(Buffer.concat(chunks).toString()) as Reply) ?? { kind: failure });
    };
    socket
      .on('data', (chunk) => {
        chunks.push(chunk);
        // A hook need not wait for the connection to close. `stop` does, since that is when the process has gone.
        if (request.kind === 'job' && chunk.at(-1) === LINE_END) finish();
      })
      .on('error', () => {})
      .on('close', finish);
  });
}
