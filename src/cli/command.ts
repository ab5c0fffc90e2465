import type { Command } from 'commander';
import type { Shell } from './shell';

type Run<Options> = (shell: Shell, options: Options, args: string[]) => Promise<void>;

/** Declares commands under `parent`. Each one's code is loaded when it runs, so a process loads only what it needs. */
export function commandAdder(
  parent: Command,
  shell: Shell,
): <Options extends object>(
  usage: string,
  description: string,
  load: (command: Command) => Promise<Run<Options>>,
) => Command {
  return (usage, description, load) => {
    const command = parent.command(usage).description(description);
    return command.action(async () => (await load(command))(shell, command.optsWithGlobals(), command.args));
  };
}
