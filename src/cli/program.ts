import { Argument, Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import { listed } from '../base/wording';
import { adapterNamed, ADAPTERS, HOST_NAMES } from '../hosts/table';
import type { EvalOptions } from './commands/eval';
import type { RouteOptions } from './commands/route';
import type { SetupOptions } from './commands/setup';
import type { UninstallOptions } from './commands/uninstall';
import { say } from './terminal';
import { addUsageCommands } from './usageCommands';
import type { CommonOptions } from './workspace';

const WRONG_USAGE = 2;

/** Each command's code is imported when it runs, so that a process parses only what it needs. */
export async function runProgram(argv: readonly string[]): Promise<void> {
  const program = new Command('context-router')
    .description('Loads the few agent skills and MCP tools that a request needs, or none.')
    .version(version)
    .option('--cwd <dir>', 'the workspace (default: the project that holds the current folder)')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: say })
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  const withData = (usage: string, description: string): Command =>
    program.command(usage).description(description).option('--json', 'print JSON');

  withData('route [request...]', 'decide what a request needs')
    .option('--file <path>', 'a file in play; may be repeated', (path, earlier: string[] = []) => [
      ...earlier,
      path,
    ])
    .option('--tools <file>', 'a JSON array of MCP tools: {name, description, inputSchema?, server?}')
    .option('--session <id>', 'carry state between calls')
    .option('--explain', 'show what made up each score')
    .option('--batch', 'read {"query": …} lines and print one decision for each')
    .action(async (words: string[], _options, command: Command) => {
      const options = command.optsWithGlobals<RouteOptions>();
      if (options.batch && (words.length > 0 || options.session !== undefined))
        command.error('error: --batch takes no request and no --session');
      if (!options.batch && words.length === 0) command.error('error: give a request, or --batch');
      if (options.batch) await (await import('./commands/routeBatch')).routeBatch(options);
      else await (await import('./commands/route')).route(words.join(' '), options);
    });

  withData('list [filter...]', 'list the usable skills, agents and commands').action(
    async (filter: string[], _options, command: Command) => {
      await (
        await import('./commands/list')
      ).list(filter.join(' '), command.optsWithGlobals<CommonOptions>());
    },
  );

  addUsageCommands(withData);

  withData('doctor', 'report what is broken, shadowed or missing').action(
    async (_options, command: Command) => {
      await (await import('./commands/doctor')).doctor(command.optsWithGlobals<CommonOptions>());
    },
  );

  program
    .command('setup')
    .description(
      `route the prompts of ${listed(
        ADAPTERS.map(({ title }) => title),
        'or',
      )}, with no @router`,
    )
    .addArgument(new Argument('<host>').choices(HOST_NAMES))
    .option('--user', 'in all your workspaces, rather than this one')
    .addOption(
      new Option('--team', 'write entries that this repository can commit').conflicts(['user', 'listing']),
    )
    .option('--remove', 'undo the set-up')
    .addOption(
      new Option('--listing <state>', 'switch the host’s own skill listing')
        .choices(['on', 'off'])
        .conflicts('remove'),
    )
    .option('--dry-run', 'only show the changes')
    .option('-y, --yes', 'do not ask first')
    .action(async (host: string, _options, command: Command) => {
      await (
        await import('./commands/setup')
      ).setup(adapterNamed(host), command.optsWithGlobals<SetupOptions>());
    });

  program
    .command('uninstall')
    .description('undo every set-up, and stop the resident router')
    .option('--data', 'also delete the history, the caches and the embedding model')
    .option('--dry-run', 'only show the changes')
    .option('-y, --yes', 'do not ask first')
    .action(async (_options, command: Command) => {
      await (await import('./commands/uninstall')).uninstall(command.optsWithGlobals<UninstallOptions>());
    });

  program
    .command('mcp')
    .description('serve the find, load and read tools over MCP, on standard input and output')
    .action(async (_options, command: Command) => {
      await (await import('./commands/mcp')).mcp(command.optsWithGlobals<CommonOptions>());
    });

  program
    .command('hook <host>')
    .description(`answer a hook of ${listed(HOST_NAMES, 'or')}, whose event is on standard input`)
    .action(async () => {
      const [{ runHook }, fallback] = await Promise.all([import('./hookClient'), import('../hosts/answerHook')]);
      await runHook(
        argv.slice(2).filter((arg) => arg !== 'hook'),
        __dirname,
        () => fallback,
      );
    });

  withData('status', 'show the resident router, which keeps hooks quick').action(
    async (_options, command: Command) => {
      await (await import('./commands/status')).status(command.optsWithGlobals<CommonOptions>());
    },
  );

  withData('stop', 'end the resident router; the next hook starts it again').action(
    async (_options, command: Command) => {
      await (await import('./commands/stop')).stop(command.optsWithGlobals<CommonOptions>());
    },
  );

  program.command('resident', { hidden: true }).action(async () => {
    await (await import('./commands/resident')).resident();
  });

  withData('eval <file>', 'score routing on labelled prompts or conversations, a JSON object a line')
    .option('--projects <file>', 'the files of each project; by default projects.json beside the prompts')
    .option('--tools <file>', 'a JSON array of MCP tools, for prompts that expect tools')
    .option('--min <percent>', 'exit 1 unless this share of the prompts passes', percentage)
    .action(async (file: string, _options, command: Command) => {
      await (await import('./commands/eval')).evaluate(file, command.optsWithGlobals<EvalOptions>());
    });

  program
    .command('model')
    .description('manage the embedding model, which matches requests by meaning')
    .command('install')
    .description('fetch the model (24 MB) into CONTEXT_ROUTER_MODEL_DIR, or the user data folder')
    .action(async (_options, command: Command) => {
      await (await import('./commands/model')).install(command.optsWithGlobals<CommonOptions>());
    });

  try {
    await program.parseAsync(argv);
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  }
}

function percentage(typed: string): number {
  const value = Number(typed.replace(/%$/, '') || NaN);
  if (!(value >= 0 && value <= 100)) throw new InvalidArgumentError('Give a number from 0 to 100.');
  return value;
}
