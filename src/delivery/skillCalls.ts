import { isRecord } from '../base/collections';
import { messageOf } from '../base/errors';
import { SKILL_TOOL_NAMES } from '../routing/ownTools';
import type { Router } from '../workspace/router';
import type { Turn } from '../workspace/turn';
import { handOverOf } from './handOver';
import type { HookHost } from './host';
import type { Tool } from './tool';

/** Such a call does not carry the user's request. This stands in for it, also as a skill's `$ARGUMENTS`. */
const UNSEEN_REQUEST = '(the task at hand)';

export interface CallResult {
  text: string;
  isError: boolean;
}

/** Runs a skill tool for a model that `@router` does not drive. Each call is a turn of its own in the journal. */
export async function callSkillTool(
  router: Router,
  tool: Tool<Turn>,
  input: unknown,
  adapter?: HookHost,
): Promise<CallResult> {
  const { query, name } = isRecord(input) ? input : {};
  const request = { text: typeof query === 'string' ? query : UNSEEN_REQUEST, files: [] };
  const bare = { request, choice: { skills: [], agent: null }, isAdvisedOnly: true };
  const turn = await router.begin(bare, 'tools');
  const finish = (text: string, isError: boolean): CallResult => {
    turn.end(isError ? 'failed' : 'routed');
    return { text, isError };
  };
  const wanted =
    tool.name === SKILL_TOOL_NAMES.load && typeof name === 'string'
      ? turn.catalog.skill(name.trim())
      : undefined;
  const handOver = adapter && wanted && handOverOf(adapter, wanted);
  if (handOver !== undefined) return finish(handOver, true);
  try {
    // A model that asks for a bundled file has the skill's own text, and must not be sent it again.
    if (tool.name === SKILL_TOOL_NAMES.readFile && typeof name === 'string') turn.loadSkill(name, 3);
    return finish(await tool.run(turn, input), false);
  } catch (error) {
    return finish(messageOf(error), true);
  }
}
