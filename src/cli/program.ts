import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { messageOf } from '../base/errors';
import { addHostCommands } from './hostCommands';
import { addRoutingCommands } from './routingCommands';
import type { Shell } from './shell';

const WRONG_USAGE = 2;

/** Returns the exit code. */
export async function runProgram(args: readonly string[], shell: Shell): Promise<number> {
  const program = new Command('context-router')
    .description('Loads the few agent skills and MCP tools that a request needs, or none.')
    .version(version)
    .option('--cwd <dir>', 'the workspace (default: the project that holds the current folder)')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => shell.print(text),
      writeErr: (text) => shell.write('stderr', text),
      outputError: (text) => shell.say(text),
    })
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  addRoutingCommands(program, shell);
  addHostCommands(program, shell);
  program
    .command('resident', { hidden: true })
    .action(async () => (await import('./commands/resident')).resident(shell, runProgram));

  try {
    await program.parseAsync(args, { from: 'user' });
    return shell.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_USAGE;
    shell.say(`context-router: ${messageOf(error)}`);
    return 1;
  }
}
