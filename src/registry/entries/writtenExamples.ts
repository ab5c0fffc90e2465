import { join } from 'node:path';
import * as z from 'zod';
import { messageOf, quietly, Refusal } from '../../base/errors';
import { readTextIfPresent, withLock, writeAtomically } from '../../base/files';
import { LIMITS } from '../../base/limits';
import type { ScanLog } from '../scanLog';

const fileSchema = z.object({ version: z.literal(1), examples: z.record(z.string(), z.array(z.string())) });

/** Example requests that a model wrote or the user imported, by the digest of each skill's text. */
export type WrittenExamples = z.infer<typeof fileSchema>['examples'];

/** They cost model requests, so they are data and no cache. */
export function examplesPathIn(dataFolder: string): string {
  return join(dataFolder, 'examples.json');
}

export function scanWrittenExamples(dataFolder: string, log: ScanLog): WrittenExamples {
  const path = log.consult(examplesPathIn(dataFolder));
  try {
    return readWrittenExamples(dataFolder);
  } catch (error) {
    log.report(path, { severity: 'warning', message: messageOf(error) });
    return {};
  }
}

export function readWrittenExamples(dataFolder: string): WrittenExamples {
  const path = examplesPathIn(dataFolder);
  const text = readTextIfPresent(path, LIMITS.hostFileBytes);
  const file = text === undefined ? { examples: {} } : quietly(() => fileSchema.parse(JSON.parse(text)));
  if (!file) throw new Refusal(`${path} is damaged, or from a later version. Mend it or delete it.`);
  return file.examples;
}

export function addWrittenExamples(dataFolder: string, added: WrittenExamples): Promise<void> {
  const path = examplesPathIn(dataFolder);
  return withLock(path, () =>
    writeAtomically(
      path,
      JSON.stringify({ version: 1, examples: { ...readWrittenExamples(dataFolder), ...added } }),
    ),
  );
}
