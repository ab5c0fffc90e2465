import { Refusal } from '../../base/errors';
import { toPlainText } from '../../base/render';
import { dotted } from '../../base/report';
import { counted, figure, utcTime } from '../../base/wording';
import { addressOf } from '../../resident/address';
import { ask, isResidentWanted } from '../../resident/client';
import type { ResidentStatus } from '../../resident/protocol';
import { stopResident } from '../../resident/stop';
import type { CommonOptions, Shell } from '../shell';

const PATIENCE_MS = 5_000;
const PREPARING = { index: 'indexing', vectors: 'working out vectors' };

export async function status(shell: Shell, { json }: CommonOptions): Promise<void> {
  const outcome = await ask(addressOf(shell.folders), { kind: 'status' }, Date.now() + PATIENCE_MS);
  if (outcome.kind === 'silent')
    throw new Refusal('The resident router does not answer. To end it, run: context-router stop');
  const found = outcome.kind === 'status' ? outcome.status : undefined;
  const enabled = isResidentWanted();
  if (json) return shell.printJson({ running: found !== undefined, enabled, ...found });
  const lines = [
    found
      ? headlineOf(found)
      : `The resident router is not running.${enabled ? ' The next hook or command starts it.' : ''}`,
    ...(enabled ? [] : ['CONTEXT_ROUTER_RESIDENT switches it off here.']),
  ];
  shell.print(`${lines.join('\n')}\n`);
  if (found?.workspaces.length)
    shell.print(`\n${toPlainText({ sections: [{ rows: found.workspaces.map(rowOf) }] })}`);
}

export async function stop(shell: Shell, { json }: CommonOptions): Promise<void> {
  const outcome = await stopResident(shell.folders);
  if (json) shell.printJson(outcome);
  else
    shell.say(outcome.stopped ? 'The resident router has stopped.' : 'The resident router is not running.');
}

function headlineOf({ pid, version, startedAt, answered, memoryBytes }: ResidentStatus): string {
  const memory = `${figure(memoryBytes / 1e6)} MB`;
  const facts = dotted(
    `version ${version}`,
    `process ${pid}`,
    memory,
    `${counted(answered, 'request')} answered`,
  );
  return `The resident router has been running since ${utcTime(startedAt)}.\n${facts}`;
}

function rowOf({ root, host, usedAt, entries, preparing }: ResidentStatus['workspaces'][number]): {
  label: string;
  text: string;
} {
  const facts = [
    host ?? 'no host',
    ...(entries === undefined ? [] : [counted(entries, 'entry', 'entries')]),
    ...(preparing
      ? [`${PREPARING[preparing.what]}, ${figure(preparing.done)} of ${figure(preparing.total)}`]
      : []),
    `last used ${utcTime(usedAt)}`,
  ];
  return { label: root, text: dotted(...facts) };
}
