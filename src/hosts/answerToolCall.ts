import { Refusal } from '../base/errors';
import { type CallResult, callSkillTool } from '../delivery/skillCalls';
import { SKILL_TOOLS } from '../delivery/skillTools';
import { NotReady } from '../workspace/liveCatalog';
import type { CallContext } from './callContext';
import { adapterNamed } from './table';

/** One call to the MCP server. */
export interface ToolCall {
  roots: string[];
  host?: string;
  tool: string;
  input: unknown;
}

export async function answerToolCall(
  call: ToolCall,
  { folders, deadline, workspaces }: CallContext,
): Promise<CallResult> {
  const { roots, host, input } = call;
  const tool = SKILL_TOOLS.find(({ name }) => name === call.tool);
  if (!tool) throw new Refusal(`There is no tool called ${call.tool}.`);
  const adapter = host === undefined ? undefined : adapterNamed(host);
  const request = { roots, folders, caller: adapter && { host: adapter.name }, deadline };
  try {
    return await workspaces.use(request, ({ router }) => callSkillTool(router, tool, input, adapter));
  } catch (error) {
    if (!(error instanceof NotReady)) throw error;
    return { text: error.message, isError: true };
  }
}
