import { existsSync } from 'node:fs';
import { quietly, Refusal } from '../../base/errors';
import { readTextIfPresent, writeAtomically } from '../../base/files';
import { LIMITS } from '../../base/limits';
import { setupRecordPathIn } from '../../base/userFolders';
import { type SetupRecord, setupRecordSchema } from '../../library/hostRules/setupRecord';
import { runtimeFolderIn } from './launch';

// The record only says where to look. What is ours in a file is told by that file.

export function readRecord(dataFolder: string): SetupRecord {
  const path = setupRecordPathIn(dataFolder);
  const text = readTextIfPresent(path, LIMITS.hostFileBytes);
  if (text === undefined)
    return {
      version: 2,
      places: [],
      isPartial: existsSync(runtimeFolderIn(dataFolder)),
      made: {},
      olderListings: [],
    };
  const record = quietly(() => setupRecordSchema.parse(JSON.parse(text)));
  if (record) return record;
  throw new Refusal(`${path} is damaged, or from a later version. Update, or delete it to start afresh.`);
}

export function writeRecord(dataFolder: string, record: SetupRecord): void {
  writeAtomically(setupRecordPathIn(dataFolder), JSON.stringify(record), { isPrivate: true });
}
