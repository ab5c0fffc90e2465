import { uniq } from 'es-toolkit';
import { digestOf } from '../../base/paths';
import { addressesOf } from '../../library/names';
import type { Entry } from '../../library/types';
import type { Catalog } from '../../routing/catalog';
import { callGateOf } from '../../routing/loading/gating/calls';
import { type GivenText, stillHeld, withHeld } from '../../state/held';
import type { Ledger } from '../../state/ledger';
import type { Workspace } from '../../workspace/open';
import { hookLine } from '../../workspace/reports/line';
import { handOverOf, nameIn } from '../handOver';
import type { HookHost } from '../host';
import { briefingOf } from './briefing';
import type { Addition, PromptEvent } from './events';
import { hookLimitsOf } from './limits';
import { notePickUp } from './pickUps';
import { opensWithFolder } from './promptText';

const MOST_REACHED = 50;

interface Parts extends Pick<Workspace, 'catalog' | 'router' | 'store'> {
  adapter: HookHost;
  ledger: Ledger;
  /** Those that the editor says are open, from the workspace's root. */
  files: string[];
}

const SILENCE: Addition = { context: '', summary: '', notices: [] };

/** Routes a prompt, and records what the conversation is given and which tools are open to it. */
export async function onPrompt(event: PromptEvent, parts: Parts): Promise<Addition> {
  const { adapter, router, ledger } = parts;
  // The router may be set up twice: for the user and for the workspace.
  if (event.stamp && !(await ledger.claim(digestOf(`${event.stamp} ${event.text}`)))) return SILENCE;
  if (event.text.trim() === '' && event.startedBy === undefined) return SILENCE;
  const { byHost, byRouter } = await callsIn(event, parts);
  for (const entry of byHost) noteCall(entry, event, parts);
  for (const { name } of [...byHost, ...byRouter])
    if (isBareCall(event)) await notePickUp(ledger, name, false);
  const isHostsCommand = event.command?.isRunByHost && !opensWithFolder(event.text);
  if (isHostsCommand || (byHost.length > 0 && byRouter.length === 0)) return SILENCE;
  const inherited = event.startedBy === undefined ? undefined : await inherit(event.startedBy, parts);
  const before = ledger.read();
  // If routing fails, the last turn's gate must not bar this turn's tools.
  if (before.gate) ledger.writeOrDrop({ gate: undefined });

  const chosen = inherited ?? (byRouter.length > 0 ? byRouter : undefined);
  const choice = chosen && { skills: chosen.map(({ name }) => name) };
  const { routing } = (await parts.catalog()).config;
  const query = { request: { text: event.text, files: parts.files }, choice, ...hookLimitsOf(routing) };
  const turn = await router.begin(query, adapter.name, `${adapter.name}:${event.session}`);
  const delegated = (event.delegatedBy ?? event.startedBy) === undefined ? undefined : true;
  const lastTurn = { id: turn.id, journal: parts.store.journal.folder };
  if (routing.hooks === 'observe') {
    ledger.writeOrDrop({ lastTurn });
    turn.end('routed', { delegated, observed: true });
    return SILENCE;
  }

  const recalled = before.held.length > 0 ? event.recall?.(before.forkedFrom) : undefined;
  const held = recalled ? stillHeld(before.held, recalled) : before.held;
  const briefing = briefingOf(turn, adapter, held, event.room);
  turn.reduce(briefing.highestLevels);
  const loaded = turn.decision.skills.map(({ name }) => turn.catalog.requireSkill(name));
  for (const { name } of loaded.filter((entry) => handOverOf(adapter, entry)))
    turn.note(`left ${name} for ${adapter.title} to run`);

  const gate = callGateOf(turn.catalog, turn.decision, adapter.name);
  // Where nothing can be stored the skills are still handed over, and the turn's end says so.
  ledger.writeOrDrop({
    held: withHeld(held, briefing.added),
    fetched: turn.decision.signals.followUp ? before.fetched : [],
    gate,
    current: loaded.map(({ name }) => name),
    withheld: event.agent === undefined ? undefined : withheldIn(turn.catalog),
    reached: uniq([...loaded.map(({ path }) => path), ...(before.reached ?? [])]).slice(0, MOST_REACHED),
    lastTurn,
  });
  if (gate && event.delegatedBy !== undefined) await ledger.of(event.delegatedBy).open(gate.open);
  const { decision } = turn.end('routed', { delegated });
  // Pins and `always_on` skills are no news once the conversation has them.
  const isNews =
    briefing.added.length > 0 ||
    decision.action === 'load' ||
    decision.shortlist.length > 0 ||
    decision.dispatch.agent !== null;
  return { context: briefing.text, summary: isNews ? hookLine(decision) : '', notices: decision.notices };
}

/** Returns the skills that the parent is working with. The sub-agent holds what its own record shows of the parent's text. */
async function inherit(parent: string, { ledger, ...parts }: Parts): Promise<Entry[]> {
  const catalog = await parts.catalog();
  const { held, current = [], fetched } = ledger.of(parent).read();
  ledger.writeOrDrop({ held: held.filter(({ mark }) => mark !== undefined) });
  return uniq([...current, ...fetched].flatMap((name) => catalog.skillLabelled(name) ?? []));
}

/** The load tool knows the host, but not its agent. */
function withheldIn({ registry, skills }: Catalog): string[] {
  return [...registry.switchedOff, ...skills.filter(({ manualOnly }) => manualOnly)].flatMap(addressesOf);
}

/** The skills that a prompt calls by name, by who loads them. */
async function callsIn(
  { command, mentions = [] }: PromptEvent,
  { adapter, ...parts }: Parts,
): Promise<Record<'byHost' | 'byRouter', Entry[]>> {
  if (!command && mentions.length === 0) return { byHost: [], byRouter: [] };
  const catalog = await parts.catalog();
  // A user may call a skill that the host keeps from its model.
  const callable = [...catalog.skills, ...catalog.registry.switchedOff];
  const called = command && catalog.skillIn(adapter.name, command.name, callable);
  const mentioned = catalog.registry.entries.filter(
    (entry) =>
      entry.kind !== 'agent' &&
      (!entry.shadowedBy || entry.scope === 'plugin') &&
      mentions.includes(nameIn(adapter, entry)),
  );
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

/** A `/name` with no other words may mean that the last prompt needed that skill. */
function isBareCall({ text }: PromptEvent): boolean {
  return !/\s/.test(text.trim());
}

/** The host loads the skill itself. The gate stays as it is, but for that skill's own tools. */
function noteCall(entry: Entry, { text, command }: PromptEvent, { ledger }: Parts): void {
  const { held, fetched, gate } = ledger.read();
  const mark = digestOf(`/${command?.name ?? entry.name}`);
  const digests = { digest: entry.digest, request: digestOf(text), mark };
  const given: GivenText = { kind: 'skill', name: entry.name, level: 2, since: Date.now(), ...digests };
  ledger.writeOrDrop({
    held: withHeld(held, [given]),
    fetched: uniq([...fetched, entry.name.toLowerCase()]),
    gate: gate && { ...gate, open: uniq([...gate.open, ...entry.tools]) },
  });
}
