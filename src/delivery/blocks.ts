import { dirname } from 'node:path';
import { messageOf } from '../base/errors';
import { clipped, oneLine } from '../base/wording';
import { tagged } from '../language/tagged';
import { listBundledFiles, readBody, readContent } from '../library/entries/content';
import type { ProjectDoc } from '../library/types';
import type { LoadedSkill } from '../routing/decision';
import type { Turn } from '../workspace/turn';

const PREAMBLE = `You are an assistant in the user's editor. Do the work with your tools: read and search before you edit, and make changes rather than describe them.
Only the skills and tools that this request seems to need are loaded. If another may help, search for it with router_find_skill.`;

const SHORTLIST = 'These skills are not loaded. If one fits the request, load it with router_load_skill:';

const LONGEST_ARGUMENTS = 500;
const LONGEST_DESCRIPTION = 200;

export const PRECEDENCE = 'Follow these skills. Where two disagree, the earlier one wins.';

/** All that precedes the conversation. It is the same, byte for byte, for the same skills and agent, bar `$ARGUMENTS`. */
export function instructionsOf(turn: Turn): string {
  const { promptOrder } = turn;
  return [
    PREAMBLE,
    ...agentBlocks(turn),
    ...(promptOrder.length > 0 ? [PRECEDENCE] : []),
    ...promptOrder.map((skill) => skillBlock(turn, skill)),
    ...docBlocks(turn),
  ].join('\n\n');
}

/** What holds for this request alone. It goes after the conversation, where it cannot spoil the prompt cache. */
export function guidanceOf({ decision: { skills, dispatch }, promptOrder }: Turn): string[] {
  const isReordered = skills.some(({ name }, at) => promptOrder[at]?.name !== name);
  return [
    ...(isReordered
      ? [
          `For this request the skills take precedence in this order: ${skills.map(({ name }) => name).join(', ')}.`,
        ]
      : []),
    ...dispatch.notes,
    ...(dispatch.memory === undefined
      ? []
      : [`Earlier work on this may be remembered: consult ${dispatch.memory}.`]),
  ];
}

export function shortlistBlocks({ catalog, decision: { shortlist } }: Turn): string[] {
  const lineFor = (name: string): string =>
    oneLine(`- ${name}: ${clipped(catalog.requireSkill(name).description, LONGEST_DESCRIPTION)}`);
  return shortlist.length > 0 ? [[SHORTLIST, ...shortlist.map(lineFor)].join('\n')] : [];
}

export function skillBlock(turn: Turn, { name, level }: Pick<LoadedSkill, 'name' | 'level'>): string {
  const entry = turn.catalog.requireSkill(name);
  return block(turn, 'skill', { name, folder: dirname(entry.path) }, () => {
    const isCut = level === 1 && entry.size.coreTokens < entry.size.tokens;
    const files = level === 3 ? listBundledFiles(entry) : [];
    return [
      readContent(entry, level, argumentsOf(turn)),
      ...(isCut ? [`This is the skill's core. The whole of it is at level 2, in ${entry.path}.`] : []),
      ...(files.length > 0 ? [`Bundled files: ${files.join(', ')}`] : []),
    ].join('\n\n');
  });
}

export function agentBlocks(turn: Turn): string[] {
  const { agent } = turn;
  if (!agent) return [];
  return [
    'Work as this agent.',
    block(turn, 'agent', { name: agent.name }, () => readContent(agent, 2, argumentsOf(turn))),
  ];
}

export function docBlocks(turn: Turn): string[] {
  const docs = turn.catalog.registry.docs.filter(({ name }) => turn.decision.dispatch.docs.includes(name));
  return docs.map((doc) => docBlock(turn, doc));
}

export function docBlock(turn: Turn, doc: ProjectDoc): string {
  return block(turn, 'project-doc', { name: doc.name }, () => readBody(doc.path));
}

/** What `$ARGUMENTS` stands for. Instructions are never cut, so a long request is only pointed to. */
function argumentsOf({ request: { text }, decision }: Turn): string {
  if (text.length > LONGEST_ARGUMENTS)
    return `${clipped(text, LONGEST_ARGUMENTS)} (the rest is in the user's message)`;
  return decision.signals.followUp ? `(the user's earlier request, to which they now add: ${text})` : text;
}

/** A file that went between the scan and now costs the turn only that file. */
function block(
  turn: Turn,
  tag: string,
  attributes: { name: string; folder?: string },
  read: () => string,
): string {
  try {
    return tagged(tag, attributes, read());
  } catch (error) {
    turn.warn(`${attributes.name} could not be read. ${messageOf(error)}`);
    return tagged(tag, attributes, 'This could not be read. Go on without it.');
  }
}
