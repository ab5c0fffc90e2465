import { codeOf, messageOf } from '../base/errors';
import type { Fallback } from './hookClient';
import { say } from './terminal';

// Past a limit on file size a write must fail, as on a full disk. The lock library would otherwise end the process.
process.on('SIGXFSZ', () => {});

export function run(): void {
  process.stdout.on('error', (error) => {
    // A reader such as `head` may close the pipe early, which is no failure.
    if (codeOf(error) !== 'EPIPE') fail(error);
    process.exit();
  });
  import('./program').then(({ runProgram }) => runProgram(process.argv)).catch(fail);
}

export const finishHook: Fallback['finishHook'] = async (...hook) =>
  (await import('../hosts/answerHook')).finishHook(...hook);

function fail(error: unknown): void {
  say(`context-router: ${messageOf(error)}`);
  process.exitCode = 1;
}
