import { uniq } from 'es-toolkit';
import * as z from 'zod';
import { digestOf } from '../../base/paths';
import { oneLine } from '../../base/wording';
import { SKILL_TOOL_NAMES } from '../../routing/ownTools';
import { withHeld } from '../../state/held';
import type { Ledger } from '../../state/ledger';
import type { ToolEvent } from './events';
import { notePickUp } from './pickUps';

/** The reason to refuse a call. Undefined is no opinion: the host's own approval rules then apply. */
export async function onTool(event: ToolEvent, ledger: Ledger): Promise<string | undefined> {
  const wanted =
    event.skill === undefined && !event.hasRun ? loadIn(event)?.name.trim().toLowerCase() : undefined;
  if (wanted !== undefined && ledger.read().withheld?.includes(wanted))
    return oneLine(`Context Router: this agent may not load the skill ${wanted}.`);
  // A load goes ahead whether or not it can be noted.
  await noteLoad(event, ledger).catch(() => {});
  if (event.hasRun || Object.values(SKILL_TOOL_NAMES).some((name) => event.name.endsWith(name)))
    return undefined;
  const { gate, fetched } = ledger.read();
  const server = gate && event.serverAmong(gate.servers);
  if (!gate || server === undefined) return undefined;
  const { refusalOf } = await import('../../routing/loading/gating/calls');
  const reason = refusalOf({ name: event.name, server }, gate, fetched);
  return reason !== undefined && (await isWritable(ledger)) ? reason : undefined;
}

/** A regular expression for the keys of the tools that the gate would refuse. */
export async function onOffer(ledger: Ledger): Promise<string | undefined> {
  const { gate, fetched } = ledger.read();
  if (!gate || !(await isWritable(ledger))) return undefined;
  return (await import('../../routing/loading/gating/calls')).closedKeysOf(gate, fetched);
}

/** If the ledger cannot be written, its gate may be out of date, so no tool is refused. */
async function isWritable(ledger: Ledger): Promise<boolean> {
  const [write] = await Promise.allSettled([ledger.change(() => ({}))]);
  return write.status === 'fulfilled';
}

/** Asking for a skill opens the tools that the gate lists for it. Its text counts only once it has arrived. */
async function noteLoad(event: ToolEvent, ledger: Ledger): Promise<void> {
  const load = loadIn(event);
  if (!load) return;
  const name = load.name.trim().toLowerCase();
  if (!event.hasRun) await ledger.change(({ fetched }) => ({ fetched: uniq([...fetched, name]) }));
  else if (!event.isSubagent) {
    await notePickUp(ledger, load.name.trim(), true);
    await ledger.change(({ held }) => ({
      held: withHeld(held, [
        { ...load, kind: 'skill', name, since: Date.now(), mark: event.callId && digestOf(event.callId) },
      ]),
    }));
  }
}

/** The skill that a call loads, through the router's tool or the host's own. */
function loadIn({ name, input, skill }: ToolEvent): { name: string; level: number } | undefined {
  if (skill !== undefined) return { name: skill, level: 2 };
  if (!name.endsWith(SKILL_TOOL_NAMES.load)) return undefined;
  return z.object({ name: z.string(), level: z.number().default(2) }).safeParse(input).data;
}
