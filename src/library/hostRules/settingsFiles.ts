import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { setupRecordPathIn } from '../../base/userFolders';
import { flag } from '../lenient';
import type { ScanLog } from '../scanLog';
import type { Surroundings } from './rules';
import {
  joinedValues,
  listingRecordPathOf,
  listingRecordSchema,
  olderListingsIn,
  setupRecordSchema,
} from './setupRecord';

const olderListingsSchema = setupRecordSchema.transform(({ olderListings }) => olderListings);

export const enabledPluginsSchema = z.record(z.string(), flag.catch(true)).default({});

/** The one that wins first. */
export function projectSettingsPaths(roots: readonly string[], folder: string): string[] {
  return roots.flatMap((root) =>
    ['settings.local.json', 'settings.json'].map((name) => join(root, folder, name)),
  );
}

/** Those that can be read, each with its path. One that cannot is named on every turn. */
export function readSettingsFiles<T extends object>(
  paths: readonly string[],
  schema: z.ZodType<T>,
  log: ScanLog,
): (T & { path: string })[] {
  return paths.flatMap((path) => {
    const settings = log.readHostFile(path, schema);
    if (!settings && existsSync(path))
      log.notices.push(`${path} cannot be read, so any plugin or skill that it switches off is in use.`);
    return settings ? [{ ...settings, path }] : [];
  });
}

/** The first table to hold a key wins. */
export function mergedTables<T>(tables: readonly Record<string, T>[]): Map<string, T> {
  return new Map(tables.toReversed().flatMap((table) => Object.entries(table)));
}

/** The values that set-up put into one setting, by key or, in a list, by themselves. They drop a host's listing, and are no switch of the user's. */
export function insertedBySetup(
  file: { path: string },
  setting: string,
  { folders, log }: Surroundings,
): Map<unknown, unknown> {
  const beside = log.readHostFile(listingRecordPathOf(file.path), listingRecordSchema);
  const older = log.readHostFile(setupRecordPathIn(folders.data), olderListingsSchema) ?? [];
  const values = joinedValues(
    [...olderListingsIn(file.path, file, older), ...(beside ? [beside] : [])].map(({ values: own }) => own),
  )[setting];
  return new Map(Array.isArray(values) ? values.map((item) => [item, item]) : Object.entries(values ?? {}));
}
