import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { quietly } from '../../base/errors';
import { LIMITS } from '../../base/limits';
import type { UserFolders } from '../../base/userFolders';
import { codexFolders } from './folders';

// No event says what a fork or a sub-agent has inherited. Its rollout does: that either repeats the parent's lines or
// points to them. It is not documented, so what is unclear counts as absent.

const MOST_ANCESTORS = 10;

const metaSchema = z.object({
  payload: z.object({
    forked_from_id: z.string().optional(),
    history_base: z.object({ thread_id: z.string(), end_byte_offset: z.number() }).optional(),
  }),
});
const addedSchema = z.object({
  payload: z.object({ role: z.literal('developer'), content: z.array(z.object({ text: z.string() })) }),
});

export interface Inheritance {
  parent?: string;
  /** What hooks had added to the part of the conversation that it starts with. */
  texts: string[];
}

export function inheritanceOf(rollout: string | undefined, folders: UserFolders): Inheritance {
  const lines = linesOf(rollout);
  return {
    parent: parsed(lines[0], metaSchema)?.payload.forked_from_id,
    texts: addedIn(lines, folders, MOST_ANCESTORS),
  };
}

function addedIn(lines: readonly string[], folders: UserFolders, ancestorsLeft: number): string[] {
  const base = ancestorsLeft > 0 ? parsed(lines[0], metaSchema)?.payload.history_base : undefined;
  const inherited = base && linesOf(rolloutOf(base.thread_id, folders), base.end_byte_offset);
  const compaction = lines.findLastIndex((line) => line.includes('"type":"compacted"'));
  const own = lines
    .slice(compaction + 1)
    .filter((line) => line.includes('<context-router>'))
    .flatMap((line) => parsed(line, addedSchema)?.payload.content.map(({ text }) => text) ?? []);
  return inherited && compaction < 0 ? [...addedIn(inherited, folders, ancestorsLeft - 1), ...own] : own;
}

function rolloutOf(thread: string, folders: UserFolders): string | undefined {
  const folder = join(codexFolders(folders).own, 'sessions');
  const names = quietly(() => readdirSync(folder, { recursive: true, encoding: 'utf8' }));
  const name = names?.find((each) => each.endsWith(`${thread}.jsonl`));
  return name && join(folder, name);
}

function linesOf(path: string | undefined, endByte?: number): string[] {
  const bytes = quietly(() =>
    path && statSync(path).size <= LIMITS.hostFileBytes ? readFileSync(path) : undefined,
  );
  return bytes?.toString('utf8', 0, endByte).split('\n') ?? [];
}

function parsed<T>(line: string | undefined, schema: z.ZodType<T>): T | undefined {
  return quietly(() => schema.parse(JSON.parse(line ?? '')));
}
