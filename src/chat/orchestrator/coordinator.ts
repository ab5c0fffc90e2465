import { agentBlocks, docBlocks } from '../../delivery/blocks';
import type { Turn } from '../../workspace/turn';
import { type Dialogue, type Output, textPart, type TurnHost } from '../model';
import { Transcript } from '../transcript';

/** A complex request's turn, with all that its model requests need. */
export interface Orchestration {
  turn: Turn;
  dialogue: Dialogue;
  host: TurnHost;
  output: Output;
  signal: AbortSignal;
}

const ROLE =
  'You coordinate sub-agents that carry out a request in the user’s editor. You have no tools yourself.';

/** One model request in the coordinator's own conversation. `brief` follows the user's request. */
export async function* askCoordinator(
  { turn, dialogue, host, signal }: Orchestration,
  brief: readonly string[],
): AsyncIterable<string> {
  const { window, reserves } = turn.decision.budget;
  const instructions = [ROLE, ...agentBlocks(turn), ...docBlocks(turn), ...turn.decision.dispatch.notes].join(
    '\n\n',
  );
  const opening = { role: 'user' as const, parts: [textPart(instructions)] };
  const transcript = new Transcript(opening, window - reserves.output, host.countTokens);
  transcript.open(dialogue, [], [turn.request.text, ...brief]);
  for await (const part of host.send(await transcript.fitted([]), [], signal)) {
    if (part.type === 'text') yield part.text;
  }
  signal.throwIfAborted();
}
