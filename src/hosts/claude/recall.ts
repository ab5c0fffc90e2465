import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { newestFirst } from '../../base/cacheFile';
import { quietly } from '../../base/errors';
import { readText } from '../../base/files';
import { LIMITS } from '../../base/limits';
import { isInside } from '../../base/paths';
import type { UserFolders } from '../../base/userFolders';
import { claudeFolders } from './folders';

// Claude Code tells no hook of an interrupt or a rewind, and names no fork's parent. Its transcript is the only
// witness: JSON lines that each point to the one before. It is not documented, so what is unclear counts as absent.

const ENDING = '.jsonl';
const MOST_SEARCHED = 10;
/** The host gives whole seconds, and the hook takes a moment to start. */
const CLOCK_SLACK_MS = 3_000;

const lineSchema = z
  .object({
    type: z.string(),
    uuid: z.string(),
    parentUuid: z.string().nullable(),
    leafUuid: z.string(),
    isSidechain: z.boolean(),
    entrypoint: z.string(),
    timestamp: z.string(),
    attachment: z.object({ type: z.string(), content: z.array(z.string()).catch([]) }),
    message: z.object({
      content: z
        .union([z.string(), z.array(z.object({ tool_use_id: z.string(), text: z.string() }).partial())])
        .catch(''),
    }),
  })
  .partial();

type Line = z.infer<typeof lineSchema>;

export function recallFrom(
  { transcript, prompt }: { transcript: string; prompt: string },
  parent: string | undefined,
  folders: UserFolders,
): string[] | undefined {
  if (existsSync(transcript))
    return quietly(() => beforeRewind([...liveLinesOf(transcript)], prompt).flatMap(contentsOf));
  // A fork's own transcript is written only after its first prompt.
  if (parent !== undefined)
    return (
      quietly(() => [...liveLinesOf(join(dirname(transcript), parent + ENDING))].flatMap(contentsOf)) ?? []
    );
  return isInside(claudeFolders(folders).own, transcript) ? [] : undefined;
}

/**
 * A rewind shows only once the next prompt has been sent, but it puts the old prompt back in the input box. So what
 * came after the same prompt may be gone, unless that turn was interrupted or nobody is there to rewind.
 */
function beforeRewind(lines: Line[], prompt: string): Line[] {
  const at = lines.findIndex(({ type, message }) => type === 'user' && message?.content === prompt);
  const isInterruption = ({ message }: Line): boolean =>
    Array.isArray(message?.content) &&
    message.content.some(({ text }) => text?.startsWith('[Request interrupted'));
  const mayBeRewound =
    at >= 0 && !lines[at]?.entrypoint?.startsWith('sdk') && !lines.slice(0, at).some(isInterruption);
  return mayBeRewound ? lines.slice(at + 1) : lines;
}

/** The session beside a fork whose last answer is as old as the fork's. Undefined unless just one is. */
export function parentOfFork(transcript: string, idleSeconds: number | undefined): string | undefined {
  if (idleSeconds === undefined) return undefined;
  const answered = Date.now() - idleSeconds * 1000;
  const [only, ...others] = newestFirst(dirname(transcript))
    .filter((path) => path.endsWith(ENDING) && path !== transcript)
    .filter((path) => statSync(path).mtimeMs > answered - CLOCK_SLACK_MS)
    .slice(-MOST_SEARCHED)
    .filter((path) => Math.abs((quietly(() => lastAnswerIn(path)) ?? 0) - answered) < CLOCK_SLACK_MS);
  return only === undefined || others.length > 0 ? undefined : basename(only, ENDING);
}

function lastAnswerIn(path: string): number | undefined {
  for (const { type, timestamp = '' } of liveLinesOf(path))
    if (type === 'assistant') return Date.parse(timestamp);
  return undefined;
}

/** The branch that the conversation is on, the latest first. A compaction ends it. */
function* liveLinesOf(path: string): Generator<Line> {
  let wanted: string | undefined;
  for (const text of readText(path, LIMITS.hostFileBytes).split('\n').reverse()) {
    if (wanted !== undefined && !text.includes(wanted)) continue;
    const line = quietly(() => lineSchema.parse(JSON.parse(text)));
    if (!line || line.isSidechain) continue;
    wanted ??= line.uuid ?? (line.type === 'last-prompt' ? line.leafUuid : undefined);
    if (wanted === undefined || line.uuid !== wanted) continue;
    yield line;
    if (!line.parentUuid) return;
    wanted = line.parentUuid;
  }
}

function contentsOf({ attachment, message }: Line): string[] {
  if (attachment?.type === 'hook_additional_context') return attachment.content;
  const content = message?.content ?? [];
  if (typeof content === 'string') return content.match(/(?<=<command-name>)[^<]+/) ?? [];
  return content.flatMap(({ tool_use_id: id }) => id ?? []);
}
