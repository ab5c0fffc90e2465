import * as z from 'zod';
import { maskSecrets } from '../language/secrets';
import type { Config } from '../library/config/schema';
import { type Decision, type LoadedSkill, loadedSkillSchema } from '../routing/decision';
import type { RouteInput } from '../routing/input';
import { subjectSchema } from '../routing/request/subject';

const skills = z.array(
  loadedSkillSchema.pick({ name: true, level: true, confidence: true, tokens: true, lifetime: true }),
);
const names = z.array(z.string());

export const conversationSchema = z.object({
  version: z.literal(1),
  turns: z.number(),
  /** The id of its latest turn. */
  lastTurn: z.string().optional(),
  kept: skills,
  /** The last turn. `beside` is every skill of its prompt, in their order. */
  previous: z
    .object({
      skills,
      tools: names,
      beside: names,
      agent: z.string().nullable(),
      routes: z.object({ docs: names, notes: names, tools: names }).optional(),
    })
    .optional(),
  subject: subjectSchema.optional(),
  /** The question that the last turn asked. */
  question: z.object({ request: z.string(), options: names }).optional(),
});

/** What one turn leaves for the next. */
export type Conversation = z.infer<typeof conversationSchema>;

export const NEW_CONVERSATION: Conversation = { version: 1, turns: 0, kept: [] };

/** Whether a skill is still there when its turn has ended. */
export function outlivesTurn(skill: LoadedSkill): boolean {
  return isFixed(skill) || (skill.lifetime !== 'single-use' && skill.cause !== 'step');
}

/** The best first, but the same skills as on the last turn keep their order, so that the prompt cache survives. */
export function promptOrderOf({ previous }: Conversation, { skills: loaded }: Decision): LoadedSkill[] {
  const order = previous?.beside ?? [];
  const isSameSet = order.length === loaded.length && loaded.every(({ name }) => order.includes(name));
  return isSameSet ? loaded.toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name)) : loaded;
}

export function afterTurn(
  before: Conversation,
  decision: Decision,
  { request, reading: { stance, subject } }: RouteInput,
  { routing }: Config,
): Conversation {
  const turns = before.turns + 1;
  if (decision.action === 'ask')
    return { ...before, turns, subject, question: { request: request.text, options: decision.options } };
  // Thanks end no task, so the next request can still follow it up.
  if (stance === 'courtesy' && decision.action === 'none') return { ...before, turns };
  const { docs, notes, tools = [] } = decision.dispatch;
  const routed = decision.skills.filter((skill) => !isFixed(skill) && skill.cause !== 'step');
  // A skill that was reduced to fit this turn is back at its usual level on the next.
  const isReduced = (name: string): boolean => decision.budget.steps.some((step) => step.name === name);
  const whole = routed.map((skill) =>
    isReduced(skill.name) ? { ...skill, level: skill.cause === 'route' ? 1 : routing.default_level } : skill,
  );
  return {
    version: 1,
    turns,
    subject,
    kept: skills.parse(whole.filter(outlivesTurn)),
    previous: {
      skills: skills.parse(whole.filter(({ cause }) => cause !== 'kept')),
      tools: decision.tools,
      beside: promptOrderOf(before, decision).map(({ name }) => name),
      agent: decision.dispatch.orchestrate ? null : decision.dispatch.agent,
      routes: { docs, notes, tools },
    },
  };
}

export function afterUnload(before: Conversation, name: string): Conversation {
  const without = (loaded: Conversation['kept']): Conversation['kept'] =>
    loaded.filter((skill) => skill.name !== name);
  const previous = before.previous && {
    ...before.previous,
    skills: without(before.previous.skills),
  };
  return { ...before, kept: without(before.kept), previous };
}

export function withoutSecrets(conversation: Conversation): Conversation {
  const { question } = conversation;
  return question
    ? { ...conversation, question: { ...question, request: maskSecrets(question.request) } }
    : conversation;
}

/** What may be stored while request storage is off. */
export function withoutWords({ subject, question, ...rest }: Conversation): Conversation {
  return {
    ...rest,
    subject: subject && { ...subject, names: [] },
    question: question && { ...question, request: '' },
  };
}

export function afterReset({ turns, lastTurn, kept }: Conversation): Conversation {
  return { version: 1, turns, lastTurn, kept: kept.filter(({ lifetime }) => lifetime === 'never') };
}

function isFixed({ cause }: LoadedSkill): boolean {
  return cause === 'pinned' || cause === 'always-on';
}
