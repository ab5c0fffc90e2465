import { messageOf } from '../base/errors';
import { askOrStart, clientOf, isSwitchedOff, type ResidentReply } from '../resident/client';
import type { Client, JobOf, JobResult } from '../resident/protocol';
import { printAndExit, readInput } from './hookStreams';

/** From the start of the process. With the time to start and end it, a prompt is held for five seconds at most. */
const PATIENCE_MS = 4_400;
/** So that a hook whose resident is silent can still note that. */
const GRACE_MS = 200;
const NO_OPINION = '{}\n';

/** With this set to `off` a hook does nothing, for an agent that the router itself has started. */
export const HOOKS_SWITCH = 'CONTEXT_ROUTER_HOOKS';

export interface Fallback {
  /** For a hook that the resident has not answered. */
  finishHook: (job: JobOf<'hook'>, client: Client, outcome: ResidentReply) => Promise<JobResult>;
}

/**
 * Passes a host's event to the resident, prints the answer and exits. It never fails, even on wrong usage: hosts
 * take a failure as a reason to block the prompt or the tool.
 */
export async function runHook(args: string[], runtime: string, loadFallback: () => Fallback): Promise<void> {
  let hasAnswered = false;
  const answer = ({ text, fault }: JobResult): void => {
    if (hasAnswered) return;
    hasAnswered = true;
    if (fault !== undefined) process.stderr.on('error', () => {}).write(`${fault}\n`);
    printAndExit(text);
  };
  const giveUp = (cause: string): void =>
    answer({ text: NO_OPINION, fault: `context-router hook: ${cause}` });
  try {
    const client = clientOf(runtime, PATIENCE_MS, Date.now() - process.uptime() * 1000);
    setTimeout(giveUp, client.deadline + GRACE_MS - Date.now(), 'There was no answer in time.');
    const job: JobOf<'hook'> = {
      kind: 'hook',
      args,
      event: (await readInput()).toString('base64'),
      isRepeat: false,
    };
    if (isSwitchedOff(HOOKS_SWITCH)) return answer({ text: NO_OPINION });
    const outcome = await askOrStart(client, job, { onLost: () => (job.isRepeat = true) });
    answer(outcome.kind === 'done' ? outcome.output : await loadFallback().finishHook(job, client, outcome));
  } catch (error) {
    giveUp(messageOf(error));
  }
}
