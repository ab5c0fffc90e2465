import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { readText } from '../../src/base/files';
import { userFolders } from '../../src/base/userFolders';
import { readToolsFile } from '../../src/cli/toolsFile';
import { type LabelledPrompt, parsePrompts } from '../../src/features/eval/evaluation';
import { parseProjects } from '../../src/features/eval/rehearsal';
import { parseEntry } from '../../src/library/entries/parse';
import { Scanner } from '../../src/library/scanner';
import type { Entry, Registry, Stack } from '../../src/library/types';
import type { LiveTool } from '../../src/routing/toolbox';
import { buildIndex, type DocumentTerms } from '../../src/language/termIndex';
import { HOST_RULES } from '../../src/hosts/rules';

export type Prompt = LabelledPrompt & { expect: string[]; plan?: boolean };

/** What there is to choose from, with labelled prompts. */
export interface Suite {
  name: string;
  kind: 'skills' | 'tools' | 'agents';
  registry: Registry;
  tools: readonly LiveTool[];
  prompts: Prompt[];
  /** The stack of each project, where the prompts are turns of conversations. */
  projects?: Map<string, Stack>;
  /** Kept out of every fit. */
  isHeldOut?: boolean;
  /** Scored with the weights that ship, which were fitted on it unless it is held out. */
  isShipped?: boolean;
}

const OWN = join(import.meta.dirname, '..');
const termsByPath = new Map<string, DocumentTerms>();

/** The public suites in a folder, and this project's own model-labelled ones. */
export async function loadSuites(folder: string): Promise<Suite[]> {
  const suites = existsSync(join(folder, 'conversations')) ? await loadConversations(folder) : [];
  for (const name of readdirSync(folder).sort()) {
    const prompts = join(folder, name, 'queries.jsonl');
    if (existsSync(prompts)) suites.push(await loadSuite(name, join(folder, name), readPrompts(prompts)));
  }
  if (existsSync(join(folder, 'library'))) {
    // The public prompts are long and people's are often short, so these are ours, on the library's skills.
    const prompts = readPrompts(join(OWN, 'routing', 'short.jsonl'));
    const paths = new Set(
      prompts.flatMap(({ expect }) => expect).map((name) => join(folder, 'library', 'skills', name)),
    );
    suites.push(suiteOf('short', await scanSkills([...paths]), prompts));
  }
  const tools = join(OWN, 'tools');
  const long = await loadSuite('long tool requests', tools, readPrompts(join(tools, 'queries.jsonl')));
  return [
    ...suites,
    long,
    {
      ...long,
      name: `${long.name}, held out`,
      prompts: readLines(join(tools, 'heldOut.jsonl')),
      isHeldOut: true,
    },
    ...(await loadDispatch()),
  ];
}

async function loadSuite(name: string, folder: string, prompts: Prompt[]): Promise<Suite> {
  const toolsFile = join(folder, 'tools.json');
  if (!existsSync(toolsFile)) return suiteOf(name, await scanAlone([folder]), prompts);
  return {
    name,
    kind: 'tools',
    registry: await scanAlone([]),
    tools: readToolsFile(toolsFile, '.'),
    prompts,
  };
}

/** The same turns against two libraries. The second is by other authors, and its labels are ours. */
export async function loadConversations(folder: string): Promise<Suite[]> {
  const own = join(folder, 'conversations');
  const projects = parseProjects(readText(join(own, 'projects.json')));
  const libraryOf = (list: string): Promise<Registry> =>
    scanSkills(
      readText(list)
        .trim()
        .split('\n')
        .map((path) => join(folder, path)),
    );
  const turns = readLines<Prompt & { id: string }>(join(own, 'turns.jsonl'));
  const labels = readLines<Prompt & { id: string }>(join(OWN, 'routing', 'secondLibrary.jsonl'));
  const relabelled = turns.map((turn) => ({
    ...turn,
    expect: [],
    allow: [],
    ...labels.find(({ id }) => id === turn.id),
  }));
  const second = suiteOf(
    'conversations, second library',
    await libraryOf(join(OWN, 'routing', 'secondLibrary.txt')),
    relabelled,
  );
  return [
    { ...suiteOf('conversations', await libraryOf(join(own, 'library.txt')), turns), projects },
    { ...second, projects, isHeldOut: true },
  ];
}

async function loadDispatch(): Promise<Suite[]> {
  const agents = readLines<{ name: string }>(join(OWN, 'dispatch', 'agents.jsonl'));
  const files = agents.map(
    (agent) => [`.claude/agents/${agent.name}.md`, `---\n${stringify(agent)}---\n`] as const,
  );
  const registry = await scanAlone([], Object.fromEntries(files));
  return Object.entries({ dispatch: 'typical', 'dispatch, hard cases': 'hard' }).map(([name, file]) => ({
    name,
    kind: 'agents',
    registry,
    tools: [],
    prompts: readLines<Prompt>(join(OWN, 'dispatch', `${file}.jsonl`)),
  }));
}

/** Labels name a skill's folder. */
function suiteOf(name: string, registry: Registry, prompts: readonly Prompt[]): Suite {
  const byFolder = new Map(registry.entries.map((entry) => [basename(dirname(entry.path)), entry.name]));
  const namesOf = (labels: readonly string[] = []): string[] =>
    labels.map((label) => byFolder.get(label) ?? label);
  const named = prompts.map((prompt) => ({
    ...prompt,
    expect: namesOf(prompt.expect),
    allow: namesOf(prompt.allow),
  }));
  return { name, kind: 'skills', registry, tools: [], prompts: named };
}

/** The suite as it would be with only these skills or tools installed. */
export function narrowed(suite: Suite, names: ReadonlySet<string>): Suite {
  const isKept = ({ name }: { name: string }): boolean => names.has(name);
  const entries = suite.registry.entries.filter(isKept);
  const registry = { ...suite.registry, entries, index: buildIndex(entries.map(termsOfEntry)) };
  return { ...suite, registry, tools: suite.tools.filter(isKept) };
}

export function documentsOf({ registry, tools }: Suite): { name: string; description: string }[] {
  return [...registry.entries, ...tools];
}

function scanSkills(folders: readonly string[]): Promise<Registry> {
  return scanAlone([], {
    '.context-router.yml': stringify({ skill_folders: folders.map((folder) => resolve(folder)) }),
  });
}

/** With a home folder that holds only `files`, so that the user's own skills stay out of it. */
export async function scanAlone(roots: string[], files: Record<string, string> = {}): Promise<Registry> {
  const home = mkdtempSync(join(tmpdir(), 'context-router-bench-'));
  // Tokens are counted on demand, so the files must outlast the scan.
  process.setMaxListeners(0).once('exit', () => rmSync(home, { recursive: true, force: true }));
  const folders = { ...userFolders(), home, env: {}, cache: join(home, '.cache'), data: join(home, '.data') };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  return new Scanner({ roots, trusted: true, folders, hostRules: HOST_RULES }).scan();
}

export function readLines<T>(path: string): T[] {
  return readText(path)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as T);
}

function readPrompts(path: string): Prompt[] {
  return parsePrompts(readText(path)).map((prompt) => ({ expect: [], ...prompt }));
}

function termsOfEntry({ path, kind }: Entry): DocumentTerms {
  if (!termsByPath.has(path)) termsByPath.set(path, parseEntry(readText(path), path, kind).terms);
  return termsByPath.get(path)!;
}
