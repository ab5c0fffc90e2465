import { parseArgs } from 'node:util';
import * as z from 'zod';
import { messageOf, quietly, Refusal } from '../base/errors';
import { decodeText } from '../base/files';
import { jsonLineOf } from '../base/json';
import type { UserFolders } from '../base/userFolders';
import { oneLine } from '../base/wording';
import { readFields } from '../delivery/hooks/events';
import { onOffer, onTool } from '../delivery/hooks/onTool';
import { recordFault } from '../state/faults';
import { stillHeld } from '../state/held';
import { Ledger } from '../state/ledger';
import type { CallContext } from './callContext';
import { adapterNamed, HOST_NAMES } from './table';

export interface HookCall {
  /** The words after `hook`. */
  args: string[];
  /** The bytes of standard input, in base 64. */
  event: string;
  /** Whether a resident may have answered already, and died before the answer was out. */
  isRepeat: boolean;
}

export interface HookAnswer {
  text: string;
  /** For standard error. */
  fault?: string;
}

/** Never fails. What goes wrong is noted for `doctor`, and the host gets no opinion. */
export async function answerHook(call: HookCall, context: CallContext): Promise<HookAnswer> {
  try {
    const lines = [await answer(call, context)].flat();
    return { text: lines.map((line) => jsonLineOf(line)).join('') };
  } catch (error) {
    return failedHook(call, context.folders, messageOf(error));
  }
}

export function failedHook({ args }: HookCall, folders: UserFolders, cause: string): HookAnswer {
  const source = ['hook', ...HOST_NAMES.filter((host) => args.includes(host))].join(' ');
  quietly(() => recordFault(folders.state, source, cause));
  return { text: jsonLineOf({}), fault: oneLine(`context-router ${source}: ${cause}`) };
}

async function answer(call: HookCall, context: CallContext): Promise<object> {
  const { positionals, values } = parseArgs({
    args: call.args,
    allowPositionals: true,
    options: { cwd: { type: 'string' }, 'where-set-up': { type: 'boolean' } },
  });
  const adapter = adapterNamed(positionals.join(' '));
  const { folders, startedAt } = context;
  const event = adapter.eventOf(readFields(z.record(z.string(), z.unknown()), payloadOf(call)), folders);
  if (!event) return {};

  const ledger = new Ledger(folders.state, adapter.name, event.session);
  switch (event.kind) {
    case 'prompt': {
      // Imported on use, since a tool hook needs no router.
      const { answerPrompt } = await import('./answerPrompt');
      // A repeat has claimed its prompt already, and the dead resident may still hold the lock for that.
      if (call.isRepeat) takeBack(ledger, startedAt);
      const setting = {
        ...context,
        adapter,
        ledger,
        cwd: values.cwd,
        isOnlyWhereSetUp: values['where-set-up'],
      };
      const reply = await answerPrompt(call.isRepeat ? { ...event, stamp: undefined } : event, setting);
      if (context.isAbandoned?.()) takeBack(ledger, startedAt);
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
function takeBack(ledger: Ledger, startedAt: number): void {
  const held = ledger.read().held.filter(({ since }) => since < startedAt);
  ledger.writeOrDrop({ held, gate: undefined });
}

function payloadOf({ event }: HookCall): unknown {
  // The parser's own message would quote the prompt into the record of faults.
  const payload = quietly((): unknown => JSON.parse(decodeText(Buffer.from(event, 'base64'))));
  if (payload === undefined) throw new Refusal('Expected the host’s event, as JSON, on standard input.');
  return payload;
}
