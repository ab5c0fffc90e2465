import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { codeOf, messageOf, quietly } from '../base/errors';
import { askOrStart, clientOf } from '../resident/client';
import type { Write } from '../resident/protocol';
import type * as Main from './main';

/** These need a workspace, but read no standard input and write none of the user's files. */
const FOR_RESIDENT = ['route', 'list', 'history', 'stats', 'why', 'load', 'unload', 'reset'];
const FOR_THIS_PROCESS = ['-h', '--help', '--batch'];
/** If the resident is silent for this long, the command does the work itself. */
const PATIENCE_MS = 10_000;

/** Has the resident run a command, or else runs it here. */
export async function runCommand(
  command: string,
  args: string[],
  runtime: string,
  loadMain: () => typeof Main,
): Promise<void> {
  const fail = (error: unknown): void => {
    console.error(`context-router: ${messageOf(error)}`);
    process.exitCode = 1;
  };
  process.stdout.on('error', (error) => {
    // A reader such as `head` may close the pipe early, which is no failure.
    if (codeOf(error) !== 'EPIPE') fail(error);
    process.exit();
  });
  const write: Write = (stream, text) => void process[stream].write(text);
  const job = { kind: 'command', args, isTerminal: process.stderr.isTTY === true } as const;
  try {
    const isForResident = FOR_RESIDENT.includes(command) && !args.some(isForThisProcess);
    const reply = isForResident
      ? await askOrStart(clientOf(runtime, PATIENCE_MS), job, { write })
      : undefined;
    process.exitCode =
      reply?.kind === 'done' ? reply.output.exitCode : await loadMain().runCommand(args, write);
  } catch (error) {
    fail(error);
  }
}

/** A file that is named through a link, such as `/dev/stdin`, may be another one to the resident. */
function isForThisProcess(arg: string, at: number, args: string[]): boolean {
  const file = args[at - 1] === '--tools' ? arg : /^--tools=(.*)/s.exec(arg)?.[1];
  return file === undefined
    ? FOR_THIS_PROCESS.includes(arg)
    : quietly(() => realpathSync(file)) !== resolve(file);
}
