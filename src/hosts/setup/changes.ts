import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { uniq } from 'es-toolkit';
import * as z from 'zod';
import { isRecord } from '../../base/collections';
import { messageOf, quietly, Refusal } from '../../base/errors';
import { readTextIfPresent, writeAtomically } from '../../base/files';
import { LIMITS } from '../../base/limits';
import { digestOf, isInside } from '../../base/paths';
import { receiptsPathIn } from '../../base/userFolders';
import type { Patches } from '../adapter';
import { formatOf } from './formats';
import { insertionSchema, type Patch } from './jsonEdits';
import { ROUTER_NAME } from './launch';

/** Hosts go on to keep secrets in the files that set-up creates. */
const OWNER_ONLY = 0o600;

const receiptSchema = z.object({
  path: z.string(),
  /** By owner: one file can serve two hosts, or a host's hooks and its listing. */
  patches: z.record(z.string(), z.record(z.string(), z.unknown())),
  insertions: z.array(insertionSchema),
  /** What set-up put after a file that held no object. */
  appended: z.string().optional(),
  /** The file itself, or the highest folder above it, that set-up made. */
  created: z.string().optional(),
});
const fileSchema = z.object({ version: z.literal(1), receipts: z.array(receiptSchema) });

/** What set-up has put into one file. It holds nothing of the file's own. */
export type Receipt = z.infer<typeof receiptSchema>;

/** For each owner, the patch that it wants in each file. An owner that wants nothing is taken out. */
export type Wishes = Record<string, Patches>;

export interface Change {
  path: string;
  /** Undefined for no file. */
  before?: string;
  after?: string;
  added: Patch[];
  kept: string[];
  /** Set-up made the file, and someone else has added to it since. */
  isTakenOver: boolean;
  receipt: Receipt;
}

export function readReceipts(dataFolder: string): Receipt[] {
  const path = receiptsPathIn(dataFolder);
  const text = readTextIfPresent(path, LIMITS.hostFileBytes);
  const file = text === undefined ? { receipts: [] } : quietly(() => fileSchema.parse(JSON.parse(text)));
  if (file) return file.receipts;
  throw new Refusal(`${path} is damaged, or from a later version. Update, or delete it to start afresh.`);
}

/**
 * Puts on record the owner's entries that a file holds without that: its project moved, the record went, or a
 * teammate committed them.
 */
export function withRecognised(
  receipts: readonly Receipt[],
  owner: string,
  files: Patches,
  former: Patches = {},
): Receipt[] {
  const byPath = new Map(receipts.map((receipt) => [receipt.path, receipt]));
  for (const [path, patch] of Object.entries(files)) {
    const { rootFor, merge, withdraw, valueOf } = formatOf(path);
    const old = byPath.get(path);
    const current = merge(rootFor(''), patch);
    const insertions = [
      ...current.insertions,
      ...(former[path] ? merge(current.text, former[path]).insertions : []),
    ];
    const telling = insertions.filter((insertion) => JSON.stringify(insertion).includes(ROUTER_NAME));
    const isOurs = quietly(() => {
      const unrecorded = withdraw(readExactly(path) ?? '', old?.insertions ?? []);
      return !isDeepStrictEqual(valueOf(withdraw(unrecorded, telling)), valueOf(unrecorded));
    });
    if (isOurs)
      byPath.set(path, {
        ...old,
        path,
        patches: { ...old?.patches, [owner]: patch },
        insertions: [...insertions, ...(old?.insertions ?? [])],
        created: old?.created ?? path,
      });
  }
  return [...byPath.values()];
}

/** Writes nothing. One file that cannot be read refuses the whole plan. */
export function planChanges(wishes: Wishes, receipts: readonly Receipt[]): Change[] {
  const owned = receipts.filter(({ patches }) => Object.keys(patches).some((owner) => owner in wishes));
  const paths = uniq([...Object.values(wishes).flatMap(Object.keys), ...owned.map(({ path }) => path)]);
  return paths.map((path) => {
    try {
      return changeOf(path, wishes, receipts);
    } catch (error) {
      throw new Refusal(`Nothing was changed, because ${path} cannot be edited. ${messageOf(error)}`);
    }
  });
}

/** Returns the receipts that are left. They are stored after each file, so that a failure can be undone too. */
export function applyChanges(changes: readonly Change[], dataFolder: string): Receipt[] {
  let receipts = readReceipts(dataFolder);
  for (const { path, before, after, receipt } of changes) {
    const others = receipts.filter((other) => other.path !== path);
    const isUntouched = others.length === receipts.length;
    const backup = backupPathOf(path, dataFolder);
    if (isUntouched && before !== undefined && after !== before)
      writeAtomically(backup, before, { mode: OWNER_ONLY });
    if (after !== before) put(path, after, receipt);
    receipts = Object.keys(receipt.patches).length > 0 ? [...others, receipt] : others;
    try {
      writeAtomically(receiptsPathIn(dataFolder), JSON.stringify({ version: 1, receipts }));
    } catch (error) {
      // A change that is not on record could not be undone later.
      if (after !== before) put(path, before, receipt);
      throw error;
    }
    // A backup holds the file's secrets, so it goes once the file is as it was.
    if (after !== undefined && quietly(() => readExactly(backup)) === after)
      removeUpTo(backup, dirname(backup));
  }
  return receipts;
}

/** Where a file is kept as it was before set-up first changed it. */
export function backupPathOf(path: string, dataFolder: string): string {
  return join(dataFolder, 'backups', `${digestOf(path)}-${basename(path)}`);
}

function put(path: string, text: string | undefined, { created = path }: Receipt): void {
  if (text === undefined) removeUpTo(path, created);
  else writeAtomically(path, text, { mode: OWNER_ONLY });
}

/** Takes out all that set-up ever put in, then puts in what is wanted now. That makes it safe to run twice. */
function changeOf(path: string, wishes: Wishes, receipts: readonly Receipt[]): Change {
  const old = receipts.find((receipt) => receipt.path === path);
  const others = Object.entries(old?.patches ?? {}).filter(([owner]) => !(owner in wishes));
  const own = Object.entries(wishes).flatMap(([owner, files]) =>
    files[path] ? [[owner, files[path]] as const] : [],
  );
  const patches = Object.fromEntries([...others, ...own]);
  const before = readExactly(path);
  const original = before === undefined || !old ? before : originalOf(before, old);
  const created = original === undefined ? highestMade(path, receipts) : undefined;
  const receipt: Receipt = { path, patches, insertions: [], created };
  const isTakenOver = old?.created !== undefined && original !== undefined;
  const change: Change = {
    path,
    before,
    added: own.map(([, patch]) => patch),
    kept: [],
    isTakenOver,
    receipt,
  };
  if (Object.keys(patches).length === 0) return { ...change, after: original };

  const { rootFor, merge, valueOf } = formatOf(path);
  let text = original ?? '';
  if (rootFor(text) !== '') text += receipt.appended = rootFor(text);
  if (change.added.some((patch) => 'mcpServers' in patch) && hasBareServers(valueOf(text)))
    throw new Refusal(
      'Move its servers under “mcpServers” first. Beside that key, hosts would not see them.',
    );
  for (const patch of Object.values(patches)) {
    const merged = merge(text, patch);
    text = merged.text;
    receipt.insertions.push(...merged.insertions);
    change.kept.push(...merged.kept);
  }
  // Where only the layout differs, the file stays as its host or its user last saved it.
  const isSame = old && before !== undefined && isDeepStrictEqual(valueOf(before), valueOf(text));
  return isSame && isDeepStrictEqual(old.patches, patches)
    ? { ...change, after: before, receipt: old }
    : { ...change, after: text };
}

function originalOf(text: string, { path, insertions, appended, created }: Receipt): string | undefined {
  const left = formatOf(path).withdraw(text, insertions);
  if (created !== undefined && /^(\{\s*\})?$/.test(left.trim())) return undefined;
  return appended && left.endsWith(appended) ? left.slice(0, -appended.length) : left;
}

function hasBareServers(file: unknown): boolean {
  const isServer = (value: unknown): boolean => isRecord(value) && ('command' in value || 'url' in value);
  return isRecord(file) && !('mcpServers' in file) && Object.values(file).some(isServer);
}

/** A byte-order mark stays, and so does everything else. */
function readExactly(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Refusal('It is not a regular file.');
  if (stats.size > LIMITS.hostFileBytes)
    throw new Refusal(`It is over the limit of ${LIMITS.hostFileBytes / 2 ** 20} MiB.`);
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new Refusal('Save it as UTF-8 first.');
  return bytes.toString();
}

function highestMade(path: string, receipts: readonly Receipt[]): string {
  const isOurs = (folder: string): boolean =>
    !existsSync(folder) || receipts.some(({ created }) => created !== undefined && isInside(created, folder));
  let highest = path;
  while (dirname(highest) !== highest && isOurs(dirname(highest))) highest = dirname(highest);
  return highest;
}

/** A folder that holds anything else stays. */
function removeUpTo(path: string, highest: string): void {
  rmSync(path, { force: true });
  for (
    let folder = dirname(path);
    isInside(highest, folder) && folder !== dirname(folder);
    folder = dirname(folder)
  )
    quietly(() => rmdirSync(folder));
}
