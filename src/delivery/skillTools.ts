import * as z from 'zod';
import { clipped, figure, oneLine } from '../base/wording';
import { readBundledFile } from '../library/entries/content';
import { SKILL_TOOL_NAMES } from '../routing/ownTools';
import type { Turn } from '../workspace/turn';
import { skillBlock } from './blocks';
import { defineTool, type Tool } from './tool';

const MOST_FOUND = 5;
const LONGEST_DESCRIPTION = 300;

const skillName = z.string().describe('The skill’s name');

const findSkill = defineTool({
  name: SKILL_TOOL_NAMES.find,
  title: 'Find a skill',
  description:
    'Search all of the user’s installed skills, most of which are not listed. Use it when a task may have a skill that is not loaded.',
  input: z.object({ query: z.string().min(1).describe('The task, in a few words') }),
  run: async (turn: Turn, { query }) => {
    const { skills, tools } = await turn.search(query);
    const line = ({ name, description }: { name: string; description: string }, note: string): string =>
      `- ${name} (${note}): ${clipped(oneLine(description), LONGEST_DESCRIPTION)}`;
    const skillLines = skills.slice(0, MOST_FOUND).map(({ name, confidence }) => {
      const entry = turn.catalog.requireSkill(name);
      return line(entry, `${confidence}% likely, ${figure(entry.size.tokens)} tokens`);
    });
    const hidden = tools.filter(({ name }) => !turn.decision.tools.includes(name)).slice(0, MOST_FOUND);
    return [
      ...(skillLines.length > 0 ? skillLines : ['No skill matches.']),
      ...hidden.map((tool) => line(tool, 'a hidden tool')),
    ].join('\n');
  },
});

const loadSkill = defineTool({
  name: SKILL_TOOL_NAMES.load,
  title: 'Load a skill',
  description: 'Get a skill’s instructions, then follow them.',
  input: z.object({
    name: skillName,
    level: z
      .int()
      .min(1)
      .max(3)
      .optional()
      .describe('1: its core. 2: the whole file. 3: also a list of its bundled files'),
  }),
  run: (turn: Turn, { name, level = 2 }) =>
    reportingChanges(turn, () => turn.loadSkill(name, level), turn.catalog.skill(name.trim())?.name),
});

const readSkillFile = defineTool({
  name: SKILL_TOOL_NAMES.readFile,
  title: 'Read a skill’s bundled file',
  description: 'Read a reference, script or template that is bundled with a skill.',
  input: z.object({
    name: skillName,
    path: z.string().describe('From the skill’s folder, such as references/api.md'),
  }),
  run: (turn: Turn, { name, path }) => {
    const entry = turn.catalog.requireSkill(name);
    let text = '';
    const changes = reportingChanges(turn, () => {
      turn.loadSkill(name, 3);
      text = readBundledFile(entry, path);
    });
    turn.note(`read ${path} of ${entry.name}`);
    return [changes, text].filter(Boolean).join('\n\n');
  },
});

/** Only a host that lets the router choose the model's tools can offer this one. */
export const requestTool = defineTool({
  name: 'router_request_tool',
  title: 'Ask for a tool',
  description: `Ask for a hidden MCP tool by name. ${findSkill.name} finds them.`,
  input: z.object({ name: z.string().min(1).describe('The tool’s name') }),
  run: (turn: Turn, { name }) =>
    reportingChanges(turn, () => turn.requestTool(name)) || 'You have that tool already.',
});

export const SKILL_TOOLS: readonly Tool<Turn>[] = [findSkill, loadSkill, readSkillFile];

/** Makes a change to the turn, and tells the model what it has not read yet, and `wanted` in any case. */
function reportingChanges(turn: Turn, change: () => void, wanted?: string): string {
  const before = turn.decision;
  change();
  const { skills, tools } = turn.decision;
  const grown = skills.filter(
    ({ name, tokens }) =>
      name === wanted || !before.skills.some((old) => old.name === name && old.tokens >= tokens),
  );
  const opened = tools.filter((name) => !before.tools.includes(name));
  const blocks = grown.map((skill) => skillBlock(turn, skill));
  return [...blocks, ...(opened.length > 0 ? [`You can now call: ${opened.join(', ')}.`] : [])].join('\n\n');
}
