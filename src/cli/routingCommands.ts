import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { commandAdder } from './command';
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
  const addPlain = commandAdder(program, shell);
  const add: typeof addPlain = (...command) => addPlain(...command).option('--json', 'print JSON');

  add('route [request...]', 'decide what a request needs', async (command) => {
    const options = command.optsWithGlobals<RouteOptions>();
    if (options.batch && (command.args.length > 0 || options.session !== undefined))
      command.error('error: --batch takes no request and no --session');
    if (!options.batch && command.args.length === 0) command.error('error: give a request, or --batch');
    if (options.batch) return (await import('./commands/routeBatch')).routeBatch;
    return (await import('./commands/route')).route;
  })
    .option('--file <path>', 'a file in play; may be repeated', repeated)
    .option('--tools <file>', 'a JSON array of MCP tools: {name, description, inputSchema?, server?}')
    .option('--session <id>', 'carry state between calls')
    .option('--explain', 'show what made up each score')
    .option('--batch', 'read {"query": …} lines and print one decision for each');

  add(
    'list [filter...]',
    'list the usable skills, agents and commands',
    async () => (await import('./commands/list')).list,
  );

  add(
    'replay [paths...]',
    'show what the router would have done with your past prompts',
    async () => (await import('./commands/replay')).replay,
  )
    .option('--export <file>', 'write the prompts that invoked a skill, in the format of eval')
    .option('--force', 'let --export replace a file')
    .option('--learn', 'offer those that it would have missed as examples')
    .option('-y, --yes', 'accept every offer');

  add(
    'history [filter...]',
    'list the latest turns of every host',
    async () => (await import('./commands/session')).history,
  );
  add(
    'stats',
    'show what loaded, what never did, the tokens saved and lessons on offer',
    async () => (await import('./commands/session')).stats,
  );
  for (const [usage, description] of Object.entries(SLASH_USAGES))
    add(usage, description, async (command) =>
      (await import('./commands/session')).slashCommand(command.name()),
    );

  add('feedback', 'judge the last turn, and teach what it should have loaded', async (command) => {
    const options = command.optsWithGlobals<FeedbackOptions>();
    if (options.request !== undefined && options.skill === undefined)
      command.error('error: --request needs --skill or --no-skill');
    if (command.args[0] === 'undo' && options.skill !== undefined)
      command.error('error: undo takes no skill');
    return (await import('./commands/feedback')).feedback;
  })
    .addArgument(new Argument('<verdict>').choices(['right', 'wrong', 'undo']))
    .option('--skill <name>', 'make the request an example of this skill; may be repeated', repeated)
    .option('--no-skill', 'teach that the request needs no skill')
    .option('--request <text>', 'the words to teach, if not those of the request')
    .option('--turn <id>', 'another turn than the last');

  add(
    'examples',
    'give each skill example requests, written by your own model or imported',
    async () => (await import('./commands/examples')).examples,
  )
    .option(
      '--command <command>',
      'reads a prompt on standard input and prints the reply, such as "claude -p"',
    )
    .addOption(new Option('--import <file>', 'lines of {"skill": …, "examples": […]}').conflicts('command'))
    .option('-y, --yes', 'do not ask first');

  add(
    'doctor',
    'report what is broken, shadowed or missing',
    async () => (await import('./commands/doctor')).doctor,
  );

  add(
    'eval <file>',
    'score routing on labelled prompts or conversations, a JSON object a line',
    async () => (await import('./commands/eval')).evaluate,
  )
    .option('--projects <file>', 'the files of each project; by default projects.json beside the prompts')
    .option('--tools <file>', 'a JSON array of MCP tools, for prompts that expect tools')
    .option('--min <percent>', 'exit 1 unless this share of the prompts passes', percentage);

  const model = program
    .command('model')
    .description('manage the embedding model, which matches requests by meaning');
  const about = 'fetch the model (24 MB) into CONTEXT_ROUTER_MODEL_DIR, or the user data folder';
  commandAdder(model, shell)('install', about, async () => (await import('./commands/model')).install);
}

function repeated(value: string, earlier?: string[] | false): string[] {
  return [...(earlier || []), value];
}

function percentage(typed: string): number {
  const value = Number(typed.replace(/%$/, '') || NaN);
  if (!(value >= 0 && value <= 100)) throw new InvalidArgumentError('Give a number from 0 to 100.');
  return value;
}
