import { connect } from 'node:net';
import { version } from '../../package.json';
import { quietly } from '../base/errors';
import { userFolders } from '../base/userFolders';
import { type Address, isPrivate, socketPathOf } from './address';
import type { Origin, Reply, Request } from './protocol';

// Every hook loads this file, so it imports as little as it can.

export type Outcome =
  | Reply
  /** Nothing listens. */
  | { kind: 'absent' }
  /** It died, with the job done or not. */
  | { kind: 'lost' }
  /** It has not answered by the deadline. */
  | { kind: 'silent' };

export function isResidentWanted(): boolean {
  return !/^\s*(off|false|no|0)\s*$/i.test(process.env.CONTEXT_ROUTER_RESIDENT ?? '');
}

/** This process, for a job that starts at `startedAt`. */
export function originOf(runtime: string, patienceMs: number, startedAt = Date.now()): Origin {
  const folders = userFolders();
  const cwd = quietly(() => process.cwd()) ?? folders.home;
  return { version, runtime, cwd, env: process.env, folders, startedAt, deadline: startedAt + patienceMs };
}

export function ask(address: Address, request: Request, deadline: number): Promise<Outcome> {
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
    socket
      .on('data', (chunk) => chunks.push(chunk))
      .on('error', () => {})
      .on('close', () => {
        clearTimeout(timer);
        resolve(quietly(() => JSON.parse(Buffer.concat(chunks).toString()) as Reply) ?? { kind: failure });
      });
  });
}
