import { messageOf, Refusal } from '../base/errors';
import { callSkillTool } from '../delivery/skillCalls';
import { adapterNamed } from './table';
import { type Engines, NotReady } from '../workspace/open';
import type { Origin, Output, ToolJob } from '../resident/protocol';
import { SKILL_TOOLS } from '../delivery/skillTools';
import { levelsOf } from '../workspace/roots';

/** One call to the MCP server. */
export function performTool(job: ToolJob, { folders, deadline }: Origin, engines: Engines): Promise<Output> {
  const { root, host, input } = job;
  const tool = SKILL_TOOLS.find(({ name }) => name === job.tool);
  if (!tool) throw new Refusal(`There is no tool called ${job.tool}.`);
  const adapter = host === undefined ? undefined : adapterNamed(host);
  const need = {
    roots: levelsOf(root, folders.home),
    folders,
    caller: adapter && { host: adapter.name },
    deadline,
  };
  return engines.use(need, async ({ router }) => {
    try {
      return { ...(await callSkillTool(router, tool, input, adapter)), messages: [] };
    } catch (error) {
      if (error instanceof NotReady) return { text: messageOf(error), messages: [], isError: true };
      throw error;
    }
  });
}
