import { uniq } from 'es-toolkit';
import { parse, type ParseError } from 'jsonc-parser';
import * as z from 'zod';
import { clipped, oneLine } from '../../base/wording';
import type { Entry } from '../../library/types';
import { abilitiesOf } from '../../routing/abilities';
import type { Turn } from '../../workspace/turn';
import { askCoordinator, type Orchestration } from './coordinator';

const MOST_STEPS = 8;
const MOST_AGENTS_LISTED = 12;
const LONGEST_TITLE = 80;
const LONGEST_DESCRIPTION = 300;

const step = z.object({
  title: z
    .string()
    .transform((title) => clipped(oneLine(title), LONGEST_TITLE))
    .pipe(z.string().min(1)),
  task: z.string().trim().min(1),
  /** Null for the model with no agent's instructions. */
  agent: z.string().nullable().default(null),
  /** The steps, counted from 1, whose results this one needs. */
  after: z.array(z.int().min(1)).default([]),
});

export const planSchema = z
  .object({ steps: z.array(step).min(1).max(MOST_STEPS) })
  .refine(
    ({ steps }) => steps.every(({ after }, at) => after.every((earlier) => earlier <= at)),
    'a step waits for one that does not come before it',
  );

export type Plan = z.infer<typeof planSchema>;
export type Step = Plan['steps'][number];
/** What the steps that are done reported, by their places in the plan. */
export type Reports = Record<string, string>;
export type Planned = { plan: Plan } | { fault: string };

/** Asks the model for a plan. Its error is thrown; a reply that is no plan is a fault. */
export async function makePlan(
  orchestration: Orchestration,
  revision: readonly string[] = [],
): Promise<Planned> {
  const crew = crewOf(orchestration.turn);
  let reply = '';
  for await (const text of askCoordinator(orchestration, [briefFor(crew, orchestration.turn), ...revision]))
    reply += text;
  const names = crew.map(({ name }) => name);
  return readPlan(reply, names);
}

/** What to add to the brief, for a plan that the user wants changed. */
export function revisionOf({ steps }: Plan, reports: Reports, amendment: string): string[] {
  const done = steps.filter((_, at) => at in reports).map(({ title }) => title);
  return [
    `You proposed this plan: ${JSON.stringify({ steps })}`,
    ...(done.length > 0 ? [`Leave out these steps, which are done: ${JSON.stringify(done)}`] : []),
    `Change it as the user now says, and reply with the whole plan: ${amendment}`,
  ];
}

/** Models wrap JSON in fences and prose, and make up agents. A step for one of those goes to no agent. */
export function readPlan(reply: string, agents: readonly string[]): Planned {
  const errors: ParseError[] = [];
  const json = reply.slice(reply.search(/\{\s*"steps"/), reply.lastIndexOf('}') + 1);
  const value: unknown = parse(json, errors, { allowTrailingComma: true });
  if (errors.length > 0) return { fault: 'it is not JSON with a list of steps' };
  const { data, error } = planSchema.safeParse(value);
  if (error) {
    const [{ path, message }] = error.issues as [z.core.$ZodIssue];
    return { fault: [path.join('.'), message].filter(Boolean).join(': ') };
  }
  const known = (name: string | null): string | null =>
    agents.find((agent) => agent.toLowerCase() === name?.toLowerCase()) ?? null;
  return { plan: { steps: data.steps.map((each) => ({ ...each, agent: known(each.agent) })) } };
}

/** Who takes the whole request where there is no plan: the agent of the best route. */
export function primaryAgentOf({ decision: { dispatch } }: Turn): string | null {
  return dispatch.suggested[0] ?? null;
}

/** The agents that fit the request and, where they are few, all the others. */
function crewOf({ catalog, decision: { dispatch }, agent: coordinator }: Turn): Entry[] {
  const fitting = dispatch.suggested.flatMap((name) => catalog.agent(name) ?? []);
  const others = catalog.agents.length <= MOST_AGENTS_LISTED ? catalog.agents : [];
  return uniq([...fitting, ...others]).filter((agent) => agent !== coordinator && !agent.manualOnly);
}

function briefFor(crew: readonly Entry[], { decision }: Turn): string {
  const lineFor = (agent: Entry): string =>
    `- ${agent.name}${abilitiesOf(agent).has('edit') ? '' : ' (cannot edit files)'}: ${clipped(oneLine(agent.description), LONGEST_DESCRIPTION)}`;
  return `Plan the request above. It touches: ${decision.dispatch.domains.join(', ')}.
Split it into as few steps as it needs, ${MOST_STEPS} at most. Steps run side by side unless one names earlier steps in "after", so give each its own files, and spell out the names and interfaces that they share.
A sub-agent does not see this conversation. Its skills and tools are chosen from the words of its task, so write each task to stand alone and keep it to its own subject.

Agents (or null for none):
${crew.map(lineFor).join('\n')}

Reply with JSON only, with titles and tasks in the user's language:
{"steps": [{"title": "a few words", "agent": "a name from the list", "task": "what to do", "after": []}]}`;
}
