import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import type { Verdict } from '../state/records';
import type { FeedbackOptions } from './commands/feedback';
import type { RouteOptions } from './commands/route';
import type { Shell } from './shell';

const SLASH_USAGES = {
  'why <name>': 'say why an entry did or did not load on the last turn',
  'load <name> [level]': 'pin a skill, in every host',
  'unload <name>': 'release a skill',
  reset: 'release all pins, and what the latest conversation keeps',
};

/** The commands that route, show what the router did, and teach it. */
export function addRoutingCommands(program: Command, shell: Shell): void {
  const add = (usage: string, description: string, run: (command: Command) => Promise<void>): Command => {
    const command = program.command(usage).description(description).option('--json', 'print JSON');
    return command.action(() => run(command));
  };
  const wordsOf = ({ args }: Command): string => args.join(' ');

  add('route [request...]', 'decide what a request needs', async (command) => {
    const options = command.optsWithGlobals<RouteOptions>();
    if (options.batch && (command.args.length > 0 || options.session !== undefined))
      command.error('error: --batch takes no request and no --session');
    if (!options.batch && command.args.length === 0) command.error('error: give a request, or --batch');
    if (options.batch) await (await import('./commands/routeBatch')).routeBatch(shell, options);
    else await (await import('./commands/route')).route(shell, wordsOf(command), options);
  })
    .option('--file <path>', 'a file in play; may be repeated', repeated)
    .option('--tools <file>', 'a JSON array of MCP tools: {name, description, inputSchema?, server?}')
    .option('--session <id>', 'carry state between calls')
    .option('--explain', 'show what made up each score')
    .option('--batch', 'read {"query": …} lines and print one decision for each');

  add('list [filter...]', 'list the usable skills, agents and commands', async (command) =>
    (await import('./commands/list')).list(shell, wordsOf(command), command.optsWithGlobals()),
  );

  add('replay [paths...]', 'show what the router would have done with your past prompts', async (command) =>
    (await import('./commands/replay')).replay(shell, command.args, command.optsWithGlobals()),
  )
    .option('--export <file>', 'write the prompts that invoked a skill, in the format of eval')
    .option('--force', 'let --export replace a file')
    .option('--learn', 'offer those that it would have missed as examples')
    .option('-y, --yes', 'accept every offer');

  add('history [filter...]', 'list the latest turns of every host', async (command) =>
    (await import('./commands/session')).history(shell, wordsOf(command), command.optsWithGlobals()),
  );
  add('stats', 'show what loaded, what never did, the tokens saved and lessons on offer', async (command) =>
    (await import('./commands/session')).stats(shell, command.optsWithGlobals()),
  );
  for (const [usage, description] of Object.entries(SLASH_USAGES))
    add(usage, description, async (command) =>
      (await import('./commands/session')).slashCommand(
        shell,
        command.name(),
        wordsOf(command),
        command.optsWithGlobals(),
      ),
    );

  add('feedback', 'judge the last turn, and teach what it should have loaded', async (command) => {
    const options = command.optsWithGlobals<FeedbackOptions>();
    const verdict = command.args[0] as Verdict | 'undo';
    if (options.request !== undefined && options.skill === undefined)
      command.error('error: --request needs --skill or --no-skill');
    if (verdict === 'undo' && options.skill !== undefined) command.error('error: undo takes no skill');
    await (await import('./commands/feedback')).feedback(shell, verdict, options);
  })
    .addArgument(new Argument('<verdict>').choices(['right', 'wrong', 'undo']))
    .option('--skill <name>', 'make the request an example of this skill; may be repeated', repeated)
    .option('--no-skill', 'teach that the request needs no skill')
    .option('--request <text>', 'the words to teach, if not those of the request')
    .option('--turn <id>', 'another turn than the last');

  add(
    'examples',
    'give each skill example requests, written by your own model or imported',
    async (command) => (await import('./commands/examples')).examples(shell, command.optsWithGlobals()),
  )
    .option(
      '--command <command>',
      'reads a prompt on standard input and prints the reply, such as "claude -p"',
    )
    .addOption(new Option('--import <file>', 'lines of {"skill": …, "examples": […]}').conflicts('command'))
    .option('-y, --yes', 'do not ask first');

  add('doctor', 'report what is broken, shadowed or missing', async (command) =>
    (await import('./commands/doctor')).doctor(shell, command.optsWithGlobals()),
  );

  add(
    'eval <file>',
    'score routing on labelled prompts or conversations, a JSON object a line',
    async (command) =>
      (await import('./commands/eval')).evaluate(shell, wordsOf(command), command.optsWithGlobals()),
  )
    .option('--projects <file>', 'the files of each project; by default projects.json beside the prompts')
    .option('--tools <file>', 'a JSON array of MCP tools, for prompts that expect tools')
    .option('--min <percent>', 'exit 1 unless this share of the prompts passes', percentage);

  program
    .command('model')
    .description('manage the embedding model, which matches requests by meaning')
    .command('install')
    .description('fetch the model (24 MB) into CONTEXT_ROUTER_MODEL_DIR, or the user data folder')
    .action(async (_options, command: Command) =>
      (await import('./commands/model')).install(shell, command.optsWithGlobals()),
    );
}

function repeated(value: string, earlier?: string[] | false): string[] {
  return [...(earlier || []), value];
}

function percentage(typed: string): number {
  const value = Number(typed.replace(/%$/, '') || NaN);
  if (!(value >= 0 && value <= 100)) throw new InvalidArgumentError('Give a number from 0 to 100.');
  return value;
}
