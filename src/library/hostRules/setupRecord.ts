import { existsSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { isEqual, mergeWith, union } from 'es-toolkit';
import * as z from 'zod';
import { isRecord } from '../../base/collections';
import { isSamePath } from '../../base/paths';

// What set-up writes down. A scan reads it too: a switch that only hides a host's listing is no switch of the user's.

const settingsSchema = z.record(z.string(), z.unknown());
/** Without a root, all of the user's workspaces. */
const placeSchema = z.object({
  host: z.string(),
  root: z.string().optional(),
  /** The host's own folder at the time, which a variable may have named. */
  hostFolder: z.string().optional(),
});

const recordSchema = z.object({
  version: z.literal(2),
  places: z.array(placeSchema),
  /** The record was lost at some time, so there may be set-ups that it does not know of. */
  isPartial: z.boolean().optional(),
  /** For each file that set-up made, the highest folder that it made for it, or else the file. */
  made: z.record(z.string(), z.string()),
  /** Listings that were hidden under version 1, which kept no record beside the file. */
  olderListings: z.array(placeSchema.extend({ path: z.string(), values: settingsSchema })),
});

const firstRecordSchema = z.object({
  version: z.literal(1),
  receipts: z.array(
    z.object({
      path: z.string(),
      /** By owner, such as `claude user` or `listing of codex /a/project`. */
      patches: z.record(z.string(), settingsSchema),
      insertions: z.array(
        z.object({
          keys: z.array(z.string()),
          members: z.array(z.object({ key: z.string().optional(), value: z.unknown() })),
        }),
      ),
      created: z.string().optional(),
    }),
  ),
});

export const setupRecordSchema = z.union([recordSchema, firstRecordSchema.transform(fromFirstVersion)]);
export const listingRecordSchema = z.object({ version: z.literal(1), values: settingsSchema });

/** Part of a host's settings file. */
export type Settings = z.infer<typeof settingsSchema>;
export type SetupRecord = z.infer<typeof recordSchema>;
export type OlderListing = SetupRecord['olderListings'][number];

/** The values that hide a listing are on record beside their file, so that the two move together. */
export function listingRecordPathOf(settingsPath: string): string {
  return `${settingsPath}.context-router`;
}

/** Those for a file, also where its project has moved since. `settings` is what the file holds. */
export function olderListingsIn(
  path: string,
  settings: unknown,
  all: readonly OlderListing[],
): OlderListing[] {
  return all.filter(({ root, path: recorded, values }) =>
    root === undefined || existsSync(root)
      ? isSamePath(recorded, path)
      : (recorded === path || path.endsWith(sep + relative(root, recorded))) && holds(settings, values),
  );
}

export function joinedValues(all: readonly Settings[]): Settings {
  const joinLists = (a: unknown, b: unknown): unknown =>
    Array.isArray(a) && Array.isArray(b) ? union(a, b) : undefined;
  return all.reduce((joined, values) => mergeWith(joined, structuredClone(values), joinLists), {});
}

function holds(present: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) return Array.isArray(present) && wanted.every((item) => present.includes(item));
  if (!isRecord(wanted)) return present === wanted;
  // A scan reads only some of a file's settings.
  return isRecord(present) && Object.keys(wanted).some((key) => holds(present[key], wanted[key]));
}

function fromFirstVersion({ receipts }: z.infer<typeof firstRecordSchema>): SetupRecord {
  const record: SetupRecord = { version: 2, places: [], made: {}, olderListings: [] };
  for (const { path, patches, insertions, created } of receipts) {
    if (created !== undefined) record.made[path] = created;
    for (const [owner, patch] of Object.entries(patches)) {
      const [, kind, host = '', where] = /^(?:(listing|team) of )?(\w+) ([^]*)$/.exec(owner) ?? [];
      const place = where === 'user' ? { host } : { host, root: where };
      const isHookFile = where === 'user' && kind === undefined && ('hooks' in patch || 'source' in patch);
      const hostFolder = isHookFile ? dirname(path).replace(/[\\/](hooks|plugins?)$/, '') : undefined;
      const placed = hostFolder === undefined ? place : { ...place, hostFolder };
      if (!record.places.some((known) => isEqual(known, placed))) record.places.push(placed);
      if (kind !== 'listing' || 'source' in patch) continue;
      // Only what was inserted is set-up's. The rest of the patch was the user's own already.
      const inserted = insertions.flatMap(({ keys: [table], members }) =>
        members.map(({ key, value }): Settings => {
          if (table === undefined) return { [key!]: value };
          return { [table]: key === undefined ? [value] : { [key]: value } };
        }),
      );
      const values = joinedValues(inserted.filter((value) => holds(patch, value)));
      record.olderListings.push({ ...place, path, values });
    }
  }
  return record;
}
