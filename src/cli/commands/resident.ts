import { setFlagsFromString } from 'node:v8';
import { serve } from '../../resident/server';
import { runtimeFolder, Shell } from '../shell';

/** `runProgram` runs a command that a client has passed on. */
export async function resident(
  shell: Shell,
  runProgram: (args: string[], shell: Shell) => Promise<number>,
): Promise<void> {
  // V8 would let garbage grow to four times what is in use before it collects any.
  setFlagsFromString('--heap-growing-percent=25');
  await serve({
    folders: shell.folders,
    runtime: runtimeFolder(),
    runCommand: ({ args, isTerminal }, { folders, workspaces }, write) =>
      runProgram(args, new Shell(folders, workspaces, write, isTerminal)),
  });
  process.exit();
}
