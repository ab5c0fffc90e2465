import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import split from 'split2';
import { quietly, Refusal } from '../../base/errors';
import { LIMITS } from '../../base/limits';
import { listed } from '../../base/wording';
import type { Adapter } from '../adapter';
import { ADAPTERS } from '../table';
import type { Happening, Invocation } from './format';

/** A file that shows no known format in so many lines has none. */
const LINES_TO_TELL = 50;

export const HOSTS_WITH_TRANSCRIPTS: readonly Adapter[] = ADAPTERS.filter(({ transcripts }) => transcripts);

export interface Transcript {
  path: string;
  bytes: number;
  adapter: Adapter;
  /** Where its first prompt was typed. */
  cwd?: string;
}

/** A prompt that a person typed, with what followed from it. */
export interface PastPrompt extends Omit<Extract<Happening, { kind: 'prompt' }>, 'kind'> {
  invoked: Invocation[];
  followsCompaction: boolean;
}

/** The path itself or, for a folder, its files of JSON lines. */
export function transcriptPathsIn(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path, { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile() && item.name.endsWith('.jsonl'))
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort();
}

/** Undefined for a file with no prompt, such as a sub-agent's. Throws a Refusal for an unknown format. */
export async function openTranscript(path: string): Promise<Transcript | undefined> {
  const { size: bytes } = statSync(path);
  if (bytes === 0) return undefined;
  const transcript = { path, bytes, adapter: await hostOf(path) };
  for await (const { cwd } of promptsIn(transcript)) return { ...transcript, cwd };
  return undefined;
}

export async function* promptsIn(
  { path, adapter }: Transcript,
  onTornLine?: () => void,
): AsyncGenerator<PastPrompt> {
  const { telling, reader } = adapter.transcripts!;
  const read = reader();
  let open: PastPrompt | undefined;
  let followsCompaction = false;
  for await (const text of linesOf(path)) {
    if (text.endsWith('}') && !telling.test(text)) continue;
    const line = parsed(text);
    if (line === undefined) onTornLine?.();
    for (const happening of read(line)) {
      if (happening.kind === 'compaction') followsCompaction = true;
      else if (happening.kind === 'invocation') open?.invoked.push(happening);
      else {
        if (open) yield open;
        open = { ...happening, invoked: [], followsCompaction };
        followsCompaction = false;
      }
    }
  }
  if (open) yield open;
}

async function hostOf(path: string): Promise<Adapter> {
  let seen = 0;
  for await (const text of linesOf(path)) {
    const line = parsed(text);
    const adapter = HOSTS_WITH_TRANSCRIPTS.find(({ transcripts }) => transcripts?.owns(line));
    if (adapter) return adapter;
    if (++seen === LINES_TO_TELL) break;
  }
  throw new Refusal(
    `Its format is not known. It is no transcript of ${listed(
      HOSTS_WITH_TRANSCRIPTS.map(({ title }) => title),
      'or',
    )}.`,
  );
}

/** Without blank lines, and without any that is too long to be a prompt. */
function linesOf(path: string): AsyncIterable<string> {
  const options = { maxLength: LIMITS.transcriptLineCharacters, skipOverflow: true };
  const lines = split((line: string) => line.trim() || undefined, options);
  // A failure of either stream reaches the reader through `lines`.
  return pipeline(createReadStream(path), lines, () => {});
}

function parsed(text: string): unknown {
  return quietly((): unknown => JSON.parse(text));
}
