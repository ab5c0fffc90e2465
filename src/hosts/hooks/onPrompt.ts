import { sumBy, uniq } from 'es-toolkit';
import { digestOf } from '../../base/paths';
import { listed } from '../../base/wording';
import type { Router } from '../../engine/router';
import type { Turn } from '../../engine/turn';
import { addressesOf } from '../../registry/names';
import type { Entry } from '../../registry/types';
import type { Catalog } from '../../routing/catalog';
import { conflictBetween } from '../../routing/loading/conflicts/between';
import type { Decision } from '../../routing/decision';
import type { Adapter } from '../adapter';
import { handOverOf, nameIn } from '../handOver';
import { type Briefing, briefingOf } from './briefing';
import type { Addition, PromptEvent } from './events';
import { type Held, type HookGate, type Ledger, stillHeld, withHeld } from './ledger';

const MOST_REACHED = 50;

interface Parts {
  adapter: Adapter;
  catalog: () => Promise<Catalog>;
  router: Router;
  ledger: Ledger;
}

const SILENCE: Addition = { context: '', summary: '', notices: [] };

/** Routes a prompt, and records what the conversation is given and which tools are open to it. */
export async function onPrompt(event: PromptEvent, parts: Parts): Promise<Addition> {
  const { adapter, router, ledger } = parts;
  // The router may be set up twice: for the user and for the workspace.
  if (event.stamp && !(await ledger.claim(digestOf(`${event.stamp} ${event.text}`)))) return SILENCE;
  const { byHost, byRouter } = await callsIn(event, parts);
  for (const entry of byHost) noteCall(entry, event, parts);
  if (event.command?.isRunByHost || (byHost.length > 0 && byRouter.length === 0)) return SILENCE;
  const before = ledger.read();
  // If routing fails, the last turn's gate must not bar this turn's tools.
  if (before.gate) ledger.writeOrDrop({ gate: undefined });

  const choice = byRouter.length > 0 ? { skills: byRouter.map(({ name }) => name) } : undefined;
  const turn = await router.begin(
    { request: { text: event.text, files: [] }, choice },
    adapter.name,
    `${adapter.name}:${event.session}`,
  );
  const recalled = before.held.length > 0 ? event.recall?.(before.forkedFrom) : undefined;
  const held = recalled ? stillHeld(before.held, recalled) : before.held;
  const briefing = briefingOf(turn, adapter, held, event.room);
  const { options, signals, skills } = turn.decision;
  const loaded = skills.map(({ name }) => turn.catalog.requireSkill(name));
  if (options.length > 0) turn.note(`left the choice between ${listed(options)} to the model`);
  for (const { name } of loaded.filter((entry) => handOverOf(adapter, entry)))
    turn.note(`left ${name} for ${adapter.title} to run`);
  turn.revise((decision) => asDelivered(decision, briefing, turn.agent?.tokens ?? 0));
  // Where nothing can be stored the skills are still handed over, and the turn's end says so.
  ledger.writeOrDrop({
    held: withHeld(held, briefing.added),
    fetched: signals.followUp ? before.fetched : [],
    gate: gateOf(turn, loaded, adapter),
    reached: uniq([...loaded.map(({ path }) => path), ...(before.reached ?? [])]).slice(0, MOST_REACHED),
  });
  const { notices } = turn.end('routed').decision;
  return {
    context: briefing.text,
    summary: briefing.summary,
    notices,
  };
}

/** The skills that a prompt calls by name, by who loads them. */
async function callsIn(
  { command, mentions = [] }: PromptEvent,
  { adapter, ...parts }: Parts,
): Promise<Record<'byHost' | 'byRouter', Entry[]>> {
  if (!command && mentions.length === 0) return { byHost: [], byRouter: [] };
  const catalog = await parts.catalog();
  const called = command && skillCalled(command.name, catalog, adapter);
  const mentioned = catalog.skills.filter((entry) => mentions.includes(nameIn(adapter, entry)));
  const isHosts = (entry: Entry): boolean =>
    entry === called
      ? Boolean(command?.isRunByHost)
      : entry.kind === 'skill' && adapter.name in entry.hostNames;
  const all = uniq([...(called ? [called] : []), ...mentioned]);
  return {
    byHost: all.filter(isHosts),
    byRouter: all.filter((entry) => !isHosts(entry) && entry.userInvocable && catalog.skills.includes(entry)),
  };
}

/** A user may call a skill that the host keeps from its model. */
function skillCalled(name: string, catalog: Catalog, adapter: Adapter): Entry | undefined {
  const callable = [...catalog.skills, ...catalog.registry.switchedOff];
  return (
    callable.find((entry) => entry.kind !== 'agent' && nameIn(adapter, entry) === name) ?? catalog.skill(name)
  );
}

/** The host loads the skill itself. The gate stays as it is, but for that skill's own tools. */
function noteCall(entry: Entry, { text, command }: PromptEvent, { ledger }: Parts): void {
  const { held, fetched, gate } = ledger.read();
  const mark = digestOf(`/${command?.name ?? entry.name}`);
  const given: Held = {
    kind: 'skill',
    name: entry.name,
    level: 2,
    since: Date.now(),
    request: digestOf(text),
    mark,
  };
  ledger.writeOrDrop({
    held: withHeld(held, [given]),
    fetched: uniq([...fetched, entry.name.toLowerCase()]),
    gate: gate && { ...gate, open: uniq([...gate.open, ...entry.tools]) },
  });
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
      used: budget.used - agentTokens - sumBy(reduced, ({ saved }) => saved),
      dispatchTokens: budget.dispatchTokens - agentTokens,
      steps: [...budget.steps, ...reduced],
    },
    gating: { ...gating, stoppedServers: [] },
  };
}

/** The gate follows the decision, not the text that the conversation still holds. Otherwise it could only widen. */
function gateOf(
  { catalog, decision, agent }: Turn,
  loaded: readonly Entry[],
  adapter: Adapter,
): HookGate | undefined {
  const { gating, always } = catalog.config.tools;
  if (gating !== 'strict') return undefined;
  // The load tool does not know its conversation, so it refuses a skill only for a conflict with these.
  const fixed = decision.skills
    .filter(({ cause }) => cause === 'pinned' || cause === 'always-on')
    .map(({ name }) => catalog.requireSkill(name));
  const mayLoad = (entry: Entry): boolean =>
    !entry.manualOnly && !fixed.some((other) => conflictBetween(catalog, other, entry));
  return {
    servers: uniq(catalog.registry.servers.map(({ name }) => name)),
    open: uniq([
      ...always,
      ...loaded.flatMap(({ tools }) => tools),
      ...(agent?.tools ?? []),
      ...(decision.dispatch.tools ?? []),
    ]),
    owners: catalog.skills
      .filter((entry) => entry.tools.some(mayBeMcp) && mayLoad(entry))
      .map((entry) => ({
        addresses: uniq([...addressesOf(entry), nameIn(adapter, entry).toLowerCase()]),
        tools: entry.tools.filter(mayBeMcp),
      })),
  };
}

/** Many skills list only a host's own tools, such as `Read` and `Bash(git:*)`, which would bloat the ledger. */
function mayBeMcp(pattern: string): boolean {
  return !/^[a-z]+$|\(/i.test(pattern);
}
