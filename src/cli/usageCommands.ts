import { Argument, type Command, Option } from 'commander';
import type { Verdict } from '../state/records';
import type { ExamplesOptions } from './commands/examples';
import type { FeedbackOptions } from './commands/feedback';
import type { ReplayOptions } from './commands/replay';
import type { CommonOptions } from './workspace';

const SLASH_USAGES = {
  why: ['<name>', 'say why an entry did or did not load on the last turn'],
  load: ['<name> [level]', 'pin a skill, in every host'],
  unload: ['<name>', 'release a skill'],
  reset: ['', 'release all pins, and what the latest conversation keeps'],
} as const;

/** The commands that show what the router did, and teach it. */
export function addUsageCommands(withData: (usage: string, description: string) => Command): void {
  withData(
    'replay [paths...]',
    'show what the router would have done with your past Claude Code and Codex prompts',
  )
    .option('--export <file>', 'write the prompts that invoked a skill, in the format of eval')
    .option('--force', 'let --export replace a file')
    .option('--learn', 'offer those that it would have missed as examples')
    .option('-y, --yes', 'accept every offer')
    .action(async (paths: string[], _options, command: Command) => {
      await (await import('./commands/replay')).replay(paths, command.optsWithGlobals<ReplayOptions>());
    });

  withData('history [filter...]', 'list the latest turns of every host').action(
    async (filter: string[], _options, command: Command) => {
      await (
        await import('./commands/session')
      ).history(filter.join(' '), command.optsWithGlobals<CommonOptions>());
    },
  );

  withData('stats', 'show what loaded, what never did, the tokens saved and lessons on offer').action(
    async (_options, command: Command) => {
      await (await import('./commands/session')).stats(command.optsWithGlobals<CommonOptions>());
    },
  );

  for (const [name, [usage, description]] of Object.entries(SLASH_USAGES)) {
    const command = withData(`${name} ${usage}`.trim(), description).action(async () => {
      await (
        await import('./commands/session')
      ).slashCommand(name, command.args.join(' '), command.optsWithGlobals<CommonOptions>());
    });
  }

  withData('feedback', 'judge the last turn, and teach what it should have loaded')
    .addArgument(new Argument('<verdict>').choices(['right', 'wrong', 'undo']))
    .option(
      '--skill <name>',
      'make the request an example of this skill; may be repeated',
      (name, earlier?: string[] | false) => [...(earlier || []), name],
    )
    .option('--no-skill', 'teach that the request needs no skill')
    .option('--request <text>', 'the words to teach, if not those of the request')
    .option('--turn <id>', 'another turn than the last')
    .action(async (verdict: Verdict | 'undo', _options, command: Command) => {
      const options = command.optsWithGlobals<FeedbackOptions>();
      if (options.request !== undefined && options.skill === undefined)
        command.error('error: --request needs --skill or --no-skill');
      if (verdict === 'undo' && options.skill !== undefined) command.error('error: undo takes no skill');
      await (await import('./commands/feedback')).feedback(verdict, options);
    });

  withData('examples', 'give each skill example requests, written by your own model or imported')
    .option(
      '--command <command>',
      'reads a prompt on standard input and prints the reply, such as "claude -p"',
    )
    .addOption(new Option('--import <file>', 'lines of {"skill": …, "examples": […]}').conflicts('command'))
    .option('-y, --yes', 'do not ask first')
    .action(async (_options, command: Command) => {
      await (await import('./commands/examples')).examples(command.optsWithGlobals<ExamplesOptions>());
    });
}
