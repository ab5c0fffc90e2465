import { connect } from 'node:net';
import { version } from '../../package.json';
import { quietly } from '../base/errors';
import { userFolders } from '../base/userFolders';
import { type Address, addressOf, isPrivate, socketPathOf } from './address';
import type { Client, Job, Reply, ResidentMessage, Write } from './protocol';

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
export function clientOf(runtime: string, patienceMs: number, startedAt = Date.now()): Client {
  return { version, runtime, folders: userFolders(), startedAt, deadline: startedAt + patienceMs };
}

/** Has the resident do a job, and starts one as often as that takes. */
export async function askOrStart(
  client: Client,
  job: Job,
  { onLost, write }: { onLost?: () => void; write?: Write } = {},
): Promise<ResidentReply> {
  if (!isResidentWanted()) return { kind: 'absent' };
  const address = addressOf(client.folders);
  for (let starts = 0; ; starts++) {
    const outcome = await ask(address, { kind: 'job', client, job }, client.deadline, write);
    if (outcome.kind === 'done' || outcome.kind === 'declined') return outcome;
    if (outcome.kind === 'lost') onLost?.();
    const { killIfStuck, start } = await import('./control');
    if (outcome.kind === 'silent') killIfStuck(address);
    if (outcome.kind === 'silent' || starts === MOST_STARTS || !(await start(address, client)))
      return outcome;
  }
}

export function ask(
  address: Address,
  message: ResidentMessage,
  deadline: number,
  write?: Write,
): Promise<ResidentReply> {
  const path = quietly(() => isPrivate(address) && socketPathOf(address));
  if (!path) return Promise.resolve({ kind: 'absent' });
  return new Promise((resolve) => {
    let outcome: ResidentReply = { kind: 'absent' };
    let unread = Buffer.alloc(0);
    const socket = connect(path, () => {
      outcome = { kind: 'lost' };
      socket.write(`${JSON.stringify(message)}\n`);
    });
    const timer = setTimeout(() => {
      if (outcome.kind !== 'status') outcome = { kind: 'silent' };
      socket.destroy();
    }, deadline - Date.now());
    const finish = (): void => {
      clearTimeout(timer);
      resolve(outcome);
    };
    const hear = (reply: ResidentReply): void => {
      if (reply.kind === 'write') {
        timer.refresh();
        return write?.(reply.stream, reply.text);
      }
      outcome = reply;
      // A job need not wait for the connection to close. `stop` does, since that is when the process has gone.
      if (message.kind === 'job') finish();
    };
    socket
      .on('data', (chunk) => {
        unread = Buffer.concat([unread, chunk]);
        for (let end; (end = unread.indexOf(LINE_END)) >= 0; unread = unread.subarray(end + 1))
          hear(quietly(() => JSON.parse(unread.toString('utf8', 0, end)) as Reply) ?? { kind: 'lost' });
      })
      .on('error', () => {})
      .on('close', finish);
  });
}
