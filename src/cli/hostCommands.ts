import { Argument, type Command, Option } from 'commander';
import { listed } from '../base/wording';
import { adapterNamed, ADAPTERS, HOST_NAMES } from '../hosts/table';
import type { Shell } from './shell';

/** The commands that put the router into hosts, and run it there. */
export function addHostCommands(program: Command, shell: Shell): void {
  const add = (usage: string, description: string, run: (command: Command) => Promise<void>): Command => {
    const command = program.command(usage).description(description);
    return command.action(() => run(command));
  };
  const titles = ADAPTERS.map(({ title }) => title);

  add('setup', `route the prompts of ${listed(titles, 'or')}, with no @router`, async (command) =>
    (await import('./commands/setup')).setup(
      shell,
      adapterNamed(command.args[0]!),
      command.optsWithGlobals(),
    ),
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
    .option('-y, --yes', 'do not ask first');

  add('uninstall', 'undo every set-up, and stop the resident router', async (command) =>
    (await import('./commands/uninstall')).uninstall(shell, command.optsWithGlobals()),
  )
    .option('--data', 'also delete the history, the caches and the embedding model')
    .option('--dry-run', 'only show the changes')
    .option('-y, --yes', 'do not ask first');

  add('mcp', 'serve the find, load and read tools over MCP, on standard input and output', async (command) =>
    (await import('./commands/mcp')).mcp(shell, command.optsWithGlobals()),
  );
  // Listed for its help. `cli.js` answers a hook before it comes here.
  program
    .command('hook <host>')
    .description(`answer a hook of ${listed(HOST_NAMES, 'or')}, whose event is on standard input`);

  add('status', 'show the resident router, which keeps hooks and commands quick', async (command) =>
    (await import('./commands/status')).status(shell, command.optsWithGlobals()),
  ).option('--json', 'print JSON');
  add('stop', 'end the resident router; the next hook or command starts it again', async (command) =>
    (await import('./commands/stop')).stop(shell, command.optsWithGlobals()),
  ).option('--json', 'print JSON');
}
