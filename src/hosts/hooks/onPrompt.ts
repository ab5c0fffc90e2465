import { sumOf, unique } from '../../base/collections';
import { quietly } from '../../base/errors';
import { digestOf } from '../../base/paths';
import { listed } from '../../base/wording';
import type { Router } from '../../engine/router';
import type { Turn } from '../../engine/turn';
import { addressesOf } from '../../registry/names';
import type { Entry } from '../../registry/types';
import { conflictBetween } from '../../routing/conflicts/between';
import type { Decision } from '../../routing/decision';
import type { Host } from '../host';
import { type Briefing, briefingOf, heldFor } from './briefing';
import type { Addition, PromptEvent } from './dialects';
import { type Held, type HookGate, type Ledger, withHeld } from './ledger';

export interface RoutedPrompt extends Addition {
  lacksVectors: boolean;
}

/** Routes a prompt, and records what the conversation is given and which tools are open to it. */
export async function onPrompt(
  event: PromptEvent,
  { host, router, ledger }: { host: Host; router: Router; ledger: Ledger },
): Promise<RoutedPrompt> {
  const before = ledger.read();
  const lastPrompt = event.stamp && digestOf(`${event.stamp} ${event.text}`);
  // The router may be set up twice: for the user and for the workspace.
  if (lastPrompt && lastPrompt === before.lastPrompt)
    return { context: '', notices: [], lacksVectors: false };
  // If routing fails, the last turn's gate must not bar this turn's tools.
  if (before.gate) ledger.write({ gate: undefined });

  const turn = await router.begin(
    { request: { text: event.text, files: [] } },
    host,
    `${host}:${event.session}`,
  );
  const invoked = host === 'claude' ? invokedIn(turn) : [];
  const held = withHeld(before.held, invoked);
  const briefing = briefingOf(turn, held, event.room);
  const { options, signals } = turn.decision;
  if (options.length > 0) turn.note(`left the choice between ${listed(options)} to the model`);
  turn.revise((decision) => asDelivered(decision, briefing, turn.agent?.tokens ?? 0));
  const gate = gateOf(turn, invoked);
  const fetched = signals.followUp ? before.fetched : [];
  // Where nothing can be stored the skills are still handed over, and the turn's end says so.
  quietly(() => ledger.write({ held: withHeld(held, briefing.added), fetched, gate, lastPrompt }));
  const { notices, meaning } = turn.end('routed').decision;
  return { context: briefing.text, notices, lacksVectors: meaning === 'warming-up' };
}

/** Claude Code itself loads a skill that the prompt calls with a slash. */
function invokedIn(turn: Turn): Held[] {
  const entry = turn.catalog.skill(/^\s*\/(\S+)/.exec(turn.request.text)?.[1] ?? '');
  return entry ? [heldFor(turn, entry.name, 2)] : [];
}

/** A hook asks no question, sees no tools, runs no agent, and may have had room for only a skill's core. */
function asDelivered(decision: Decision, { reduced }: Briefing, agentTokens: number): Decision {
  const { action, skills, budget, gating } = decision;
  const savedOn = (name: string): number => reduced.find((step) => step.name === name)?.saved ?? 0;
  return {
    ...decision,
    action: action === 'ask' ? 'none' : action,
    options: [],
    skills: skills.map((skill) =>
      savedOn(skill.name) > 0 ? { ...skill, level: 1, tokens: skill.tokens - savedOn(skill.name) } : skill,
    ),
    budget: {
      ...budget,
      used: budget.used - agentTokens - sumOf(reduced, ({ saved }) => saved),
      dispatchTokens: budget.dispatchTokens - agentTokens,
      steps: [...budget.steps, ...reduced],
    },
    gating: { ...gating, stoppedServers: [] },
  };
}

/** The gate follows the decision, not the text that the conversation still holds. Otherwise it could only widen. */
function gateOf({ catalog, decision, agent }: Turn, invoked: readonly Held[]): HookGate | undefined {
  const { gating, always } = catalog.config.tools;
  if (gating !== 'strict') return undefined;
  const loaded = [...decision.skills, ...invoked].map(({ name }) => catalog.requireSkill(name));
  // The load tool does not know its conversation, so it refuses a skill only for a conflict with these.
  const fixed = decision.skills
    .filter(({ cause }) => cause === 'pinned' || cause === 'always-on')
    .map(({ name }) => catalog.requireSkill(name));
  const mayLoad = (entry: Entry): boolean =>
    !entry.manualOnly && !fixed.some((other) => conflictBetween(catalog, other, entry));
  return {
    servers: unique(catalog.registry.servers.map(({ name }) => name)),
    open: unique([
      ...always,
      ...loaded.flatMap(({ tools }) => tools),
      ...(agent?.tools ?? []),
      ...(decision.dispatch.tools ?? []),
    ]),
    owners: catalog.skills
      .filter((entry) => entry.tools.some(mayBeMcp) && mayLoad(entry))
      .map((entry) => ({ addresses: addressesOf(entry), tools: entry.tools.filter(mayBeMcp) })),
  };
}

/** Many skills list only a host's own tools, such as `Read` and `Bash(git:*)`, which would bloat the ledger. */
function mayBeMcp(pattern: string): boolean {
  return !/^[a-z]+$|\(/i.test(pattern);
}
