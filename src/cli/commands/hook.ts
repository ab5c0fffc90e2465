import { buffer } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { messageOf, quietly, Refusal } from '../../base/errors';
import { decodeText } from '../../base/files';
import { userFolders } from '../../base/userFolders';
import { readFields } from '../../hosts/hooks/events';
import { Ledger } from '../../hosts/hooks/ledger';
import { onOffer, onTool } from '../../hosts/hooks/onTool';
import { adapterNamed, HOST_NAMES } from '../../hosts/table';
import { recordFault } from '../../session/faults';
import { printJson, say } from '../terminal';

/** Never fails, even on wrong usage: hosts take a failure as a reason to block the prompt or the tool. */
export async function hook(args: string[]): Promise<void> {
  try {
    printJson(await answer(args));
  } catch (error) {
    const source = ['hook', ...HOST_NAMES.filter((host) => args.includes(host))].join(' ');
    quietly(() => recordFault(userFolders().state, source, messageOf(error)));
    say(`context-router ${source}: ${messageOf(error)}`);
    printJson({});
  }
}

async function answer(args: string[]): Promise<object> {
  const { positionals, values } = parseArgs({
    args,
    allowPositionals: true,
    options: { cwd: { type: 'string' }, 'where-set-up': { type: 'boolean' } },
  });
  const adapter = adapterNamed(positionals.join(' '));
  const folders = userFolders();
  const event = adapter.eventOf(readFields(z.record(z.string(), z.unknown()), await readPayload()), folders);
  if (!event) return {};

  const ledger = new Ledger(folders.state, adapter.name, event.session);
  switch (event.kind) {
    case 'prompt': {
      const { promptHook } = await import('../promptHook');
      return promptHook(event, {
        adapter,
        folders,
        ledger,
        cwd: values.cwd,
        isOnlyWhereSetUp: values['where-set-up'],
      });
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
      ledger.write({ held, reached, forkedFrom: event.parent });
      return {};
    }
  }
}

async function readPayload(): Promise<unknown> {
  const text = process.stdin.isTTY ? '' : decodeText(await buffer(process.stdin));
  // The parser's own message would quote the prompt into the record of faults.
  const payload = quietly((): unknown => JSON.parse(text));
  if (payload === undefined) throw new Refusal('Expected the host’s event, as JSON, on standard input.');
  return payload;
}
