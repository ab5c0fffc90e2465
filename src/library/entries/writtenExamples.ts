import { join } from 'node:path';
import * as z from 'zod';
import { messageOf, quietly, Refusal } from '../../base/errors';
import { readTextIfPresent, withLock, writeAtomically } from '../../base/files';
import { LIMITS } from '../../base/limits';
import type { ScanLog } from '../scanLog';
import type { Entry } from '../types';

const fileSchema = z.object({ version: z.literal(1), examples: z.record(z.string(), z.array(z.string())) });

/** What a model wrote goes by the digest of a skill's text. An import goes by name, and so outlasts an edit. */
export type WrittenExamples = z.infer<typeof fileSchema>['examples'];

export function importKeyOf({ name }: Pick<Entry, 'name'>): string {
  return `skill ${name}`;
}

export function examplesFor(entry: Entry, written: WrittenExamples): string[] {
  return entry.kind === 'agent'
    ? []
    : [importKeyOf(entry), entry.digest].flatMap((key) => written[key] ?? []);
}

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
