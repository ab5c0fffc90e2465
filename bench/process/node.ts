import { buildSync } from 'esbuild';
import { execFileSync, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Scratch } from '../../test/support/scratch';

const REPOSITORY = join(import.meta.dirname, '../..');
export const CLI = join(REPOSITORY, 'dist/cli.js');

export interface Run {
  ms: number;
  /** Null for a process that was killed. */
  status: number | null;
  stdout: string;
  stderr: string;
}

export type RunOptions = SpawnOptions & { input?: string; killAfterOutputMs?: number };

export function buildProduct(): void {
  execFileSync(process.execPath, [join(REPOSITORY, 'scripts/build.js')], { stdio: 'inherit' });
}

/** Bundles a script as the product is bundled, so that tsx adds nothing to its time or memory. */
export function bundled(script: string, place: Scratch): string {
  const outfile = join(place.root, `${basename(script, '.ts')}.cjs`);
  buildSync({
    entryPoints: [script],
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
    mainFields: ['module', 'main'],
  });
  return outfile;
}

/** Runs Node in a scratch workspace, with none of this process's environment. */
export function runNode(place: Scratch, args: string[], options?: RunOptions): Promise<Run> {
  return runProgram(place, process.execPath, args, options);
}

export async function runProgram(
  place: Scratch,
  program: string,
  args: string[],
  { input, killAfterOutputMs, ...options }: RunOptions = {},
): Promise<Run> {
  const start = performance.now();
  const child = spawn(program, args, {
    cwd: place.workspace,
    env: place.env,
    timeout: 120_000,
    killSignal: 'SIGKILL',
    ...options,
    stdio: 'pipe',
  });
  // A process may end without reading its input.
  child.stdin.on('error', () => {}).end(input);
  if (killAfterOutputMs !== undefined)
    child.stdout.once('readable', () => setTimeout(() => child.kill('SIGKILL'), killAfterOutputMs));
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { ms: performance.now() - start, status: child.exitCode, stdout, stderr };
}

export async function mustRun(place: Scratch, args: string[], options?: RunOptions): Promise<Run> {
  const run = await runNode(place, args, options);
  if (run.status !== 0) throw new Error(`node ${args.join(' ')} ended with ${run.status}: ${run.stderr}`);
  return run;
}

export function runHook(place: Scratch, prompt: string, options?: RunOptions): Promise<Run> {
  const input = JSON.stringify({
    hook_event_name: 'UserPromptSubmit',
    session_id: prompt.slice(0, 50),
    cwd: place.workspace,
    prompt,
  });
  return runNode(place, [CLI, 'hook', 'claude'], { ...options, input });
}
