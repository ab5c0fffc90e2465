import { distance } from 'fastest-levenshtein';
import { Refusal } from '../../base/errors';
import { type Report, section, sentence } from '../../base/report';
import { listed } from '../../base/wording';
import type { Catalog } from '../../routing/catalog';
import type { Toolbox } from '../../routing/toolbox';
import type { Status } from '../../state/status';
import type { SessionStore } from '../../state/store';
import { loadByHand, resetByHand, unloadByHand } from '../../workspace/actions';
import { explanation } from '../../workspace/reports/log';
import { conflictsReport, registryReport, skillsReport, toolsReport } from './inventory';
import { auditReport, budgetReport, historyReport, hotReport } from './usage';
import { whyReport } from './why';

export interface CommandContext {
  status: Status;
  store: SessionStore;
  toolbox: () => Promise<Toolbox>;
  /** Scans everything again, and says what it found. */
  rebuild: () => Promise<Report>;
  /** What the user types before a command's name, if not a slash. */
  prefix?: string;
}

export interface SlashCommand {
  description: string;
  /** Commands to suggest afterwards. */
  next: string[];
  /** Absent for `/route`, the one command that goes to the model. */
  run?: (context: CommandContext, argument: string) => Report | Promise<Report>;
}

export const SLASH_COMMANDS: Readonly<Record<string, SlashCommand>> = {
  route: { description: 'Route a request and answer it', next: ['explain'] },
  skills: {
    description: 'List every skill and its state; add words to filter',
    next: ['registry', 'budget'],
    run: ({ status }, filter) => skillsReport(status, filter),
  },
  tools: {
    description: 'List every MCP tool, exposed or hidden',
    next: ['skills', 'budget'],
    run: async ({ status, toolbox }, filter) => toolsReport(status, await toolbox(), filter),
  },
  load: {
    description: 'Pin a skill: /load name [level]',
    next: ['budget', 'skills'],
    run: async ({ store, status }, argument) => {
      const typed = nameIn(argument, '/load name [level]');
      const [, name = typed, level] = status.catalog.skill(typed)
        ? []
        : (/^(.+?)\s+(?:level\s*)?(\d+)$/i.exec(typed) ?? []);
      return sentence(
        await loadByHand(store, status, nameIn(name, ''), level === undefined ? undefined : Number(level)),
      );
    },
  },
  unload: {
    description: 'Release a skill: /unload name',
    next: ['budget', 'skills'],
    run: async ({ store, status }, name) =>
      sentence(await unloadByHand(store, status, nameIn(name, '/unload name'))),
  },
  reset: {
    description: 'Go back to the router alone',
    next: ['skills'],
    run: async ({ store, status }) => sentence(await resetByHand(store, status)),
  },
  conflicts: {
    description: 'Show which skills never load together, and why',
    next: ['registry'],
    run: ({ status }, filter) => conflictsReport(status, filter),
  },
  registry: {
    description: 'List everything installed, by capability',
    next: ['conflicts', 'skills'],
    run: ({ status }, filter) => registryReport(status, filter),
  },
  budget: {
    description: 'Show the tokens used and remaining',
    next: ['audit', 'reset'],
    run: ({ status }) => budgetReport(status),
  },
  audit: {
    description: 'Say why each loaded skill is loaded',
    next: ['explain', 'budget'],
    run: ({ status }) => auditReport(status),
  },
  explain: {
    description: 'Explain the last decision',
    next: ['audit', 'history'],
    run: ({ status: { lastTurn } }) =>
      lastTurn ? explanation(lastTurn) : sentence('No request has been routed in this conversation yet.'),
  },
  why: {
    description: 'Say why an entry did or did not load: /why name',
    next: ['explain'],
    run: ({ status, prefix }, name) => whyReport(status, nameIn(name, '/why name'), prefix),
  },
  history: {
    description: 'List loads and unloads by turn',
    next: ['hot'],
    run: ({ status }, filter) => historyReport(status, filter),
  },
  hot: {
    description: 'Show the most used skills and pairs',
    next: ['history'],
    run: ({ status }) => hotReport(status),
  },
  configure: {
    description: 'Set the mode, reasoning, priorities and exclusions',
    next: ['registry'],
    run: ({ status }, argument) => {
      const { title, sections } = settingsReport(status.catalog);
      const unread =
        argument.trim() === ''
          ? []
          : sentence('/configure takes no arguments, so nothing was changed.').sections;
      return { title, sections: [...unread, ...sections] };
    },
  },
  rebuild: {
    description: 'Scan everything again',
    next: ['registry', 'skills'],
    run: ({ rebuild }) => rebuild(),
  },
  help: { description: 'List these commands', next: ['skills'], run: helpReport },
};

/** For a request that starts with `/name`, where that is no command. Undefined if it is more likely a request. */
export function unknownCommandReport(name: string, isAlone: boolean): Report | undefined {
  const typed = name.toLowerCase();
  const [meant] = Object.keys(SLASH_COMMANDS)
    .filter(
      (command) =>
        distance(typed, command) <= Math.min(2, Math.floor(command.length / 3)) ||
        (typed.length > 3 && command.startsWith(typed)),
    )
    .sort((a, b) => distance(typed, a) - distance(typed, b));
  if (meant === undefined && !isAlone) return undefined;
  const text = `There is no command /${name}.${meant === undefined ? '' : ` Did you mean /${meant}?`} To send those words to the model, put /route first.`;
  return { sections: [...sentence(text).sections, ...helpReport().sections] };
}

function helpReport(): Report {
  const rows = Object.entries(SLASH_COMMANDS).map(([name, { description }]) => ({
    label: `/${name}`,
    text: description,
  }));
  return { sections: section('Commands', rows) };
}

function settingsReport({ config: { routing, exclude } }: Catalog): Report {
  const rows = [
    { label: 'Mode', text: routing.mode },
    { label: 'Reasoning', text: routing.show_reasoning ? 'shown' : 'hidden' },
    { label: 'Priorities', text: listed(routing.priority_order) || 'none' },
    { label: 'Excluded', text: listed(exclude) || 'nothing' },
  ];
  return { title: 'Settings in force', sections: section(undefined, rows) };
}

/** People paste a name with its quotes or backticks. */
function nameIn(argument: string, usage: string): string {
  const name = argument.trim().replace(/^[`"'“](.*)[`"'”]$/, '$1');
  if (name === '') throw new Refusal(`Give a name: ${usage}`);
  return name;
}
