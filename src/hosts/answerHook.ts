import { parseArgs } from 'node:util';
import * as z from 'zod';
import { messageOf, quietly, Refusal } from '../base/errors';
import { decodeText } from '../base/files';
import { oneLine } from '../base/wording';
import { readFields } from '../delivery/hooks/events';
import { Ledger, stillHeld } from '../state/ledger';
import { onOffer, onTool } from '../delivery/hooks/onTool';
import { adapterNamed, HOST_NAMES } from './table';
import type { ResidentReply } from '../resident/client';
import type { Engines } from '../workspace/open';
import type { HookJob, Origin, Output } from '../resident/protocol';
import { recordFault } from '../state/faults';
import { jsonLineOf } from '../cli/terminal';

/** Imported on use, since a tool hook needs no router. */
const ownEngines: Engines = {
  use: async (need, work) => (await import('../cli/workspace')).OWN_ENGINES.use(need, work),
};

/** For a hook that no resident has answered. */
export async function finishHook(job: HookJob, origin: Origin, { kind }: ResidentReply): Promise<Output> {
  if (kind === 'silent') return failure(job, origin, 'The resident router did not answer in time.');
  return performHook(job, origin, ownEngines);
}

/** Never fails. What goes wrong is noted for `doctor`, and the host gets no opinion. */
export async function performHook(
  job: HookJob,
  origin: Origin,
  engines: Engines,
  isAbandoned = (): boolean => false,
): Promise<Output> {
  try {
    const lines = [await answer(job, origin, engines, isAbandoned)].flat();
    return { text: lines.map((line) => jsonLineOf(line)).join(''), messages: [] };
  } catch (error) {
    return failure(job, origin, messageOf(error));
  }
}

function failure({ args }: HookJob, { folders }: Origin, cause: string): Output {
  const source = ['hook', ...HOST_NAMES.filter((host) => args.includes(host))].join(' ');
  quietly(() => recordFault(folders.state, source, cause));
  return { text: jsonLineOf({}), messages: [oneLine(`context-router ${source}: ${cause}`)] };
}

async function answer(
  job: HookJob,
  origin: Origin,
  engines: Engines,
  isAbandoned: () => boolean,
): Promise<object> {
  const { positionals, values } = parseArgs({
    args: job.args,
    allowPositionals: true,
    options: { cwd: { type: 'string' }, 'where-set-up': { type: 'boolean' } },
  });
  const adapter = adapterNamed(positionals.join(' '));
  const { folders, env } = origin;
  const event = adapter.eventOf(readFields(z.record(z.string(), z.unknown()), payloadOf(job)), folders, env);
  if (!event) return {};

  const ledger = new Ledger(folders.state, adapter.name, event.session);
  switch (event.kind) {
    case 'prompt': {
      const { promptHook } = await import('./answerPrompt');
      // A repeat has claimed its prompt already, and the dead resident may still hold the lock for that.
      if (job.isRepeat) takeBack(ledger, origin);
      const setting = { adapter, origin, engines, ledger };
      const reply = await promptHook(job.isRepeat ? { ...event, stamp: undefined } : event, {
        ...setting,
        cwd: values.cwd,
        isOnlyWhereSetUp: values['where-set-up'],
      });
      if (isAbandoned()) takeBack(ledger, origin);
      return reply;
    }
    case 'tool': {
      const reason = await onTool(event, ledger);
      return reason === undefined ? {} : event.refuse(reason);
    }
    case 'offer':
      return event.hide(await onOffer(ledger));
    case 'forget':
      ledger.writeOrDrop({ held: [] });
      return {};
    case 'fork': {
      const { held, reached } = new Ledger(folders.state, adapter.name, event.parent).read();
      ledger.write({
        held: event.recalled ? stillHeld(held, event.recalled) : held,
        reached,
        forkedFrom: event.parent,
      });
      return {};
    }
  }
}

/** An answer that never reached the host gave the conversation nothing, whatever the ledger says of it. */
function takeBack(ledger: Ledger, { startedAt }: Origin): void {
  const held = ledger.read().held.filter(({ since }) => since < startedAt);
  ledger.writeOrDrop({ held, gate: undefined });
}

function payloadOf({ event }: HookJob): unknown {
  // The parser's own message would quote the prompt into the record of faults.
  const payload = quietly((): unknown => JSON.parse(decodeText(Buffer.from(event, 'base64'))));
  if (payload === undefined) throw new Refusal('Expected the host’s event, as JSON, on standard input.');
  return payload;
}
