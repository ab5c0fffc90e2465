import * as z from 'zod';
import { messageOf, Refusal } from '../base/errors';
import { clipped } from '../base/wording';
import { tagged } from '../language/tagged';
import type { TurnHost } from './model';

/** Enough of an edit to reverse it, and of a result to know what it was. */
const LONGEST_INPUT = 4_000;
const LONGEST_RESULT = 1_000;

/** The user did not let a tool run. */
export class Declined extends Refusal {}

export const pastCallSchema = z.object({
  name: z.string(),
  input: z.string(),
  outcome: z.enum(['done', 'declined', 'failed']),
  result: z.string(),
});

export type PastCall = z.infer<typeof pastCallSchema>;

/** The same host, which notes in `calls` each tool that it runs. */
export function recording(host: TurnHost, calls: PastCall[]): TurnHost {
  return {
    ...host,
    async invoke(call, signal) {
      const note = (outcome: PastCall['outcome'], result: string): void => {
        const input = clipped(JSON.stringify(call.input), LONGEST_INPUT);
        calls.push({ name: call.name, input, outcome, result: clipped(result, LONGEST_RESULT) });
      };
      try {
        const content = await host.invoke(call, signal);
        note('done', content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n'));
        return content;
      } catch (error) {
        note(error instanceof Declined ? 'declined' : 'failed', messageOf(error));
        throw error;
      }
    },
  };
}

/** A command or an MCP tool may change files too. */
export function onlyLooks({ workspaceTools }: TurnHost, tool: string): boolean {
  return workspaceTools.some(
    ({ name, ability }) => name === tool && (ability === 'read' || ability === 'search'),
  );
}

/** As text, since a model may refuse a history that calls tools which it is no longer offered. */
export function callsBlock(calls: readonly PastCall[]): string {
  const blocks = calls.map(({ name, input, outcome, result }) =>
    tagged('call', { name, outcome }, `${input}\n${result}`),
  );
  return tagged('your-latest-tool-calls', {}, blocks.join('\n'));
}
