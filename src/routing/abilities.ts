import { wordList } from '../language/wordLists';
import type { Entry } from '../library/types';

export const ABILITIES = ['read', 'search', 'edit', 'execute'] as const;
export type Ability = (typeof ABILITIES)[number];

/** What Claude Code, VS Code and Copilot call their own tools in an agent's file. */
const HOST_NAMES: Record<Ability, string[]> = {
  read: wordList('read readfile view notebookread codebase'),
  search: wordList('search grep glob ls codebase filesearch textsearch listdirectory usages'),
  edit: wordList('edit editfiles write multiedit createfile'),
  execute: wordList('execute bash shell powershell runcommands runinterminal terminal'),
};

/** Which of the workspace tools an agent may use. With no agent, all of them. */
export function abilitiesOf(agent?: Entry): Set<Ability> {
  const isAllowed = (ability: Ability): boolean =>
    !agent || ((!agent.limitsTools || names(agent.tools, ability)) && !names(agent.deniedTools, ability));
  return new Set(ABILITIES.filter(isAllowed));
}

/** `Bash(git:*)` and `edit/editFiles` count by their first word. */
function names(tools: readonly string[], ability: Ability): boolean {
  return tools.some((tool) => HOST_NAMES[ability].includes(tool.replace(/[(/].*|_/g, '').toLowerCase()));
}
