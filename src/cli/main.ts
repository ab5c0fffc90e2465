import { codeOf, messageOf } from '../base/errors';
import { say } from './terminal';

const args = process.argv.slice(2);
// A hook runs on every prompt and tool call and must never fail, so it does not go through the parser.
const isHook = args[0] === 'hook' && !args.includes('--help') && !args.includes('-h');

process.stdout.on('error', (error) => {
  // A reader such as `head` may close the pipe early, which is no failure.
  if (!isHook && codeOf(error) !== 'EPIPE') fail(error);
  process.exit();
});

// Past a limit on file size a write must fail, as on a full disk. The lock library would otherwise end the process.
process.on('SIGXFSZ', () => {});

async function run(): Promise<void> {
  if (isHook) await (await import('./commands/hook')).hook(args.slice(1));
  else await (await import('./program')).runProgram(process.argv);
}

function fail(error: unknown): void {
  say(`context-router: ${messageOf(error)}`);
  process.exitCode = 1;
}

run().catch(fail);
