import { join } from 'node:path';
import * as z from 'zod';
import { clipped, oneLine } from '../base/wording';
import { readState, writeState } from './stateFile';

const MOST_FAULTS = 20;
const LONGEST_MESSAGE = 300;
/** After a week a fault that has not come back is no longer news. */
const REMEMBERED_MS = 7 * 24 * 60 * 60 * 1000;

const faultSchema = z.object({ at: z.number(), source: z.string(), message: z.string() });
const fileSchema = z.object({ version: z.literal(1), faults: z.array(faultSchema) });

/** A failure that a hook kept from its host, so that the chat could go on. `path` is where it is noted. */
export type Fault = z.infer<typeof faultSchema> & { path: string };

export function faultsPathIn(stateFolder: string): string {
  return join(stateFolder, 'faults.json');
}

export function readFaults(stateFolder: string): Fault[] {
  const path = faultsPathIn(stateFolder);
  const faults = readState(path, fileSchema)?.faults ?? [];
  return faults.filter(({ at }) => Date.now() - at < REMEMBERED_MS).map((fault) => ({ ...fault, path }));
}

export function recordFault(stateFolder: string, source: string, cause: string): void {
  const message = clipped(oneLine(cause), LONGEST_MESSAGE);
  const others = readFaults(stateFolder).filter(
    (fault) => fault.source !== source || fault.message !== message,
  );
  const faults = [...others, { at: Date.now(), source, message }].slice(-MOST_FAULTS);
  writeState(faultsPathIn(stateFolder), fileSchema, fileSchema.parse({ version: 1, faults }));
}
