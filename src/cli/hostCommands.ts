import { Argument, type Command, Option } from 'commander';
import { anyOfTitles, listed } from '../base/wording';
import { ADAPTERS, HOST_NAMES } from '../hosts/table';
import { commandAdder } from './command';
import type { Shell } from './shell';

/** The commands that put the router into hosts, and run it there. */
export function addHostCommands(program: Command, shell: Shell): void {
  const add = commandAdder(program, shell);

  add(
    'setup',
    `route the prompts of ${anyOfTitles(ADAPTERS)}, with no @router`,
    async () => (await import('./commands/setup')).setup,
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

  add(
    'uninstall',
    'undo every set-up, and stop the resident router',
    async () => (await import('./commands/uninstall')).uninstall,
  )
    .option('--data', 'also delete the history, the caches and the embedding model')
    .option('--dry-run', 'only show the changes')
    .option('-y, --yes', 'do not ask first');

  add(
    'mcp',
    'serve the find, load and read tools over MCP, on standard input and output',
    async () => (await import('./commands/mcp')).mcp,
  );
  // Listed for its help. `cli.js` answers a hook before it comes here.
  program
    .command('hook <host>')
    .description(`answer a hook of ${listed(HOST_NAMES, 'or')}, whose event is on standard input`);

  add(
    'status',
    'show the resident router, which keeps hooks and commands quick',
    async () => (await import('./commands/status')).status,
  ).option('--json', 'print JSON');
  add(
    'stop',
    'end the resident router; the next hook or command starts it again',
    async () => (await import('./commands/status')).stop,
  ).option('--json', 'print JSON');
}
