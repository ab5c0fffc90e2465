import { statSync } from 'node:fs';
import { quietly } from '../../base/errors';
import { digestOf } from '../../base/paths';
import { clipped, oneLine } from '../../base/wording';
import { tagged } from '../../language/tagged';
import { readContent } from '../../library/entries/content';
import type { Entry, ProjectDoc } from '../../library/types';
import type { LoadedSkill } from '../../routing/decision';
import { SKILL_TOOL_NAMES } from '../../routing/ownTools';
import type { GivenText } from '../../state/held';
import type { Turn } from '../../workspace/turn';
import { docBlock, guidanceOf, PRECEDENCE, skillBlock } from '../blocks';
import { handOverOf, nameIn } from '../handOver';
import type { HookHost } from '../host';

const LONGEST_DESCRIPTION = 300;

/** What a hook adds to a prompt. */
export interface Briefing {
  text: string;
  added: GivenText[];
  /** The skills that there was no room for in full, each with the level that fitted. */
  highestLevels: Record<string, number>;
}

/** One way of putting a skill or a doc. */
interface Form {
  text: string;
  adds?: GivenText;
  /** For a shorter form of a skill: its name and level. */
  cut?: [name: string, level: number];
}

/** The forms of one skill or doc, the fullest first. The last is a line that names its file. */
type Forms = [...Form[], Form];

/** Within `room` characters, and without the text that the conversation holds already. */
export function briefingOf(
  turn: Turn,
  adapter: HookHost,
  held: readonly GivenText[],
  room: number,
): Briefing {
  const { decision, catalog } = turn;
  const docs = catalog.registry.docs.filter(({ name }) => decision.dispatch.docs.includes(name));
  const parts = [
    ...decision.skills.map((skill) => skillForms(turn, adapter, skill, held)),
    ...docs.map((doc) => docForms(turn, doc, held)),
  ];
  const advice = [
    ...shortlistOf(turn, adapter),
    ...agentAdviceOf(turn, adapter),
    ...guidanceOf(turn),
    ...readingAdviceOf(turn, adapter),
  ];
  if (parts.length + advice.length === 0) return { text: '', added: [], highestLevels: {} };

  const textOf = (forms: readonly Form[]): string => {
    const lead = decision.skills.length > 0 ? [PRECEDENCE] : [];
    return tagged('context-router', {}, [...lead, ...forms.map(({ text }) => text), ...advice].join('\n\n'));
  };
  // Each part in turn, the best first, takes the fullest form that leaves the rest room for their shortest.
  let chosen = parts.map((forms) => forms.at(-1)!);
  for (const [at, forms] of parts.entries())
    chosen =
      forms.map((form) => chosen.with(at, form)).find((trial) => textOf(trial).length <= room) ?? chosen;
  return {
    text: clipped(textOf(chosen), room),
    added: chosen.flatMap(({ adds }) => adds ?? []),
    highestLevels: Object.fromEntries(chosen.flatMap(({ cut }) => (cut ? [cut] : []))),
  };
}

function skillForms(
  turn: Turn,
  adapter: HookHost,
  { name, level }: LoadedSkill,
  held: readonly GivenText[],
): Forms {
  const entry = turn.catalog.requireSkill(name);
  const own = held.filter(
    (item) =>
      item.kind === 'skill' &&
      (turn.catalog.skillLabelled(item.name) === entry || item.name === nameIn(adapter, entry).toLowerCase()),
  );
  const handOver = handOverOf(adapter, entry);
  // A skill that the host must run is handed over on each turn, except on a follow-up.
  if (handOver !== undefined && !(own.length > 0 && turn.decision.signals.followUp))
    return [{ text: handOver }];
  const heldLevel = levelHeld(
    own.filter((item) => isCurrent(item, entry) && !hasOtherArguments(turn, entry, item)),
  );
  const given = (at: number): Form => {
    const text = skillBlock(turn, { name, level: at });
    const request = digestOf(turn.request.text);
    const digests = { digest: entry.digest, request, mark: digestOf(text) };
    return { text, adds: { kind: 'skill', name, level: at, since: Date.now(), ...digests } };
  };
  const line = (text: string): Form => ({ text: oneLine(`${text} Its file is ${entry.path}`) });

  const pointer = line(`Read the skill ${name}.`);
  const reminder = line(`The skill ${name}, given earlier, applies. If you no longer have it, read it.`);
  if (heldLevel >= level) return [reminder];
  if (heldLevel > 0) return [given(level), { ...reminder, cut: [name, 1] }];
  return [given(level), { ...given(1), cut: [name, 1] }, { ...pointer, cut: [name, 0] }];
}

/** A follow-up such as "yes, do it" goes on with the arguments that the skill has. */
function hasOtherArguments({ request, decision }: Turn, entry: Entry, held: GivenText): boolean {
  if (decision.signals.followUp || held.request === digestOf(request.text)) return false;
  const textFor = (words: string): string | undefined => quietly(() => readContent(entry, held.level, words));
  return textFor(request.text) !== textFor('');
}

function docForms(turn: Turn, doc: ProjectDoc, held: readonly GivenText[]): Forms {
  const pointer = { text: oneLine(`This project document applies: ${doc.path}`) };
  const text = docBlock(turn, doc);
  if (held.some(({ kind, mark }) => kind === 'doc' && mark === digestOf(text))) return [pointer];
  return [
    { text, adds: { kind: 'doc', name: doc.name, level: 2, since: Date.now(), mark: digestOf(text) } },
    pointer,
  ];
}

function levelHeld(held: readonly GivenText[]): number {
  return Math.max(0, ...held.map(({ level }) => level));
}

/** Where a tool gave the text, its content is not known. Unlike the modification time, the change time cannot be set back. */
function isCurrent({ digest, since }: GivenText, entry: Entry): boolean {
  if (digest !== undefined) return digest === entry.digest;
  const changed = statSync(entry.path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
  return changed <= since || changed > Date.now();
}

function readingAdviceOf(
  { decision: { skills, shortlist }, catalog }: Turn,
  { readsOnlyWorkspace }: HookHost,
): string[] {
  const names = [...skills.map(({ name }) => name), ...shortlist];
  if (!readsOnlyWorkspace || names.every((name) => catalog.requireSkill(name).scope === 'workspace'))
    return [];
  return [
    `Your file tools cannot reach a skill outside the workspace. Get its text with ${SKILL_TOOL_NAMES.load} and its other files with ${SKILL_TOOL_NAMES.readFile}. If you lack those tools, print the file with a shell command.`,
  ];
}

function shortlistOf({ decision: { shortlist }, catalog }: Turn, adapter: HookHost): string[] {
  if (shortlist.length === 0) return [];
  const lead = `If one of these skills fits the request, load it with ${SKILL_TOOL_NAMES.load} or read its file:`;
  return [[lead, ...shortlist.map((name) => skillLineFor(catalog.requireSkill(name), adapter))].join('\n')];
}

function agentAdviceOf({ decision: { dispatch }, catalog }: Turn, adapter: HookHost): string[] {
  const agent = catalog.agent(dispatch.agent ?? '');
  if (!agent) return [];
  return [
    `This agent suits the request. Delegate to it if you can, or else read its file:\n${lineFor({ ...agent, name: nameIn(adapter, agent) })}`,
  ];
}

function skillLineFor(entry: Entry, adapter: HookHost): string {
  const handOver = handOverOf(adapter, entry);
  if (handOver === undefined) return lineFor(entry);
  return oneLine(
    `- ${nameIn(adapter, entry)}: ${clipped(entry.description, LONGEST_DESCRIPTION)} (If it fits: ${handOver})`,
  );
}

function lineFor({ name, description, path }: Entry): string {
  return oneLine(`- ${name} (${path}): ${clipped(description, LONGEST_DESCRIPTION)}`);
}
