import { existsSync, mkdirSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import split from 'split2';
import { version } from '../../package.json';
import { quietly } from '../base/errors';
import type { UserFolders } from '../base/userFolders';
import { answerHook } from '../hosts/answerHook';
import { answerToolCall } from '../hosts/answerToolCall';
import type { CallContext } from '../hosts/callContext';
import { HOST_RULES } from '../hosts/rules';
import { WorkspacePool } from '../workspace/pool';
import { addressOf } from './address';
import { Build } from './build';
import { type Job, type JobOf, type JobResult, messageSchema, type Reply, type Write } from './protocol';
import { SocketOwner } from './socketOwner';

const IDLE_MS = 30 * 60 * 1000;
const CHECK_EVERY_MS = 500;
/** For the jobs in hand when it is time to go. A caller whose job is cut off sends it again. */
const FAREWELL_MS = 1_000;
const MOST_REQUEST_CHARACTERS = 64 * 2 ** 20;

export interface ResidentOptions {
  folders: UserFolders;
  runtime: string;
  /** Returns the exit code. */
  runCommand: (job: JobOf<'command'>, context: CallContext, write: Write) => Promise<number>;
  idleMs?: number;
}

/** Serves until it is time to go. The process must then exit, which closes the socket. */
export async function serve(options: ResidentOptions): Promise<void> {
  const server = createServer().unref();
  const resident = new Resident(options);
  server.on('connection', (socket) => resident.attend(socket));
  await resident.live(await SocketOwner.open(server, addressOf(options.folders)));
}

class Resident {
  private readonly startedAt = Date.now();
  private readonly build: Build;
  private readonly pool: WorkspacePool;
  private readonly jobs = new Set<Promise<unknown>>();
  private readonly leaving = new AbortController();
  private usedAt = Date.now();
  private answered = 0;

  constructor(private readonly options: ResidentOptions) {
    this.build = new Build(options.runtime);
    this.pool = new WorkspacePool({
      hostRules: HOST_RULES,
      runtimeFolder: options.runtime,
      isResident: true,
    });
  }

  async live(owner: SocketOwner): Promise<void> {
    const { folders, idleMs = IDLE_MS } = this.options;
    const { signal } = this.leaving;
    // A read-only home has no cache folder.
    quietly(() => mkdirSync(folders.cache, { recursive: true }));
    const ownFolders = [folders.home, folders.cache].filter(existsSync);
    const isOver = (): boolean =>
      (this.jobs.size === 0 && Date.now() - this.usedAt > idleMs) ||
      !owner.isOurs() ||
      !ownFolders.every(existsSync) ||
      this.build.isGone();
    signal.addEventListener('abort', () => owner.close());
    process.on('SIGTERM', () => this.leaving.abort());
    while (!signal.aborted) {
      owner.beat();
      this.pool.dropUnused();
      await pause(CHECK_EVERY_MS, undefined, { signal }).catch(() => {});
      if (isOver()) this.leaving.abort();
    }
    const farewell = async (): Promise<void> => {
      await Promise.allSettled(this.jobs);
      // Saving progress would bring back a folder that was deleted.
      if (ownFolders.every(existsSync)) await this.pool.close();
    };
    await Promise.race([farewell(), pause(FAREWELL_MS)]);
  }

  attend(socket: Socket): void {
    socket
      .on('error', () => {})
      .pipe(split({ maxLength: MOST_REQUEST_CHARACTERS }))
      .on('error', () => socket.end(lineOf({ kind: 'declined' })))
      .once('data', (line: string) => {
        const job = this.replyTo(line, socket)
          .catch((): Reply => ({ kind: 'declined' }))
          .then((reply) => reply && new Promise<void>((sent) => socket.end(lineOf(reply), sent)))
          .finally(() => this.jobs.delete(job));
        this.jobs.add(job);
      });
  }

  private async replyTo(line: string, socket: Socket): Promise<Reply | undefined> {
    const message = messageSchema.parse(JSON.parse(line));
    switch (message.kind) {
      case 'status':
        return this.status();
      case 'stop':
        this.leaving.abort();
        // The connection closes with the process, and so tells the caller that it has gone.
        socket.write(lineOf(this.status()));
        return undefined;
      case 'job': {
        const { job, client } = message;
        if (this.build.isOlderThan(client)) this.leaving.abort();
        if (this.leaving.signal.aborted) return { kind: 'leaving' };
        const isAbandoned = (): boolean => !socket.writable || Date.now() > client.deadline;
        if (client.version !== version || isAbandoned()) return { kind: 'declined' };
        this.usedAt = Date.now();
        const output = await this.perform(job, { ...client, workspaces: this.pool, isAbandoned }, socket);
        this.answered++;
        return { kind: 'done', output };
      }
    }
  }

  /** If this fails, the caller does the job itself. */
  private async perform(job: Job, context: CallContext, socket: Socket): Promise<JobResult> {
    if (job.kind === 'hook') return answerHook(job, context);
    if (job.kind === 'tool') return answerToolCall(job, context);
    const write: Write = (stream, text) => void socket.write(lineOf({ kind: 'write', stream, text }));
    // A command waits for the index and the vectors, for as long as it hears from the resident.
    const signOfLife = setInterval(write, CHECK_EVERY_MS, 'stderr', '');
    const exitCode = await this.options
      .runCommand(job, context, write)
      .finally(() => clearInterval(signOfLife));
    return { text: '', exitCode };
  }

  private status(): Reply {
    const { startedAt, answered } = this;
    const { runtime } = this.build;
    const memoryBytes = process.memoryUsage.rss();
    const workspaces = this.pool.status();
    return {
      kind: 'status',
      status: { pid: process.pid, version, runtime, startedAt, answered, memoryBytes, workspaces },
    };
  }
}

function lineOf(reply: Reply): string {
  return `${JSON.stringify(reply)}\n`;
}
