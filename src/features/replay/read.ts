import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { Decompress } from 'fzstd';
import split from 'split2';
import { quietly, Refusal } from '../../base/errors';
import { LIMITS } from '../../base/limits';
import { digestOf } from '../../base/paths';
import { anyOfTitles } from '../../base/wording';
import type { Happening, Invocation, Lineage, ReplayHost } from './format';

/** A file that shows no known format in so many lines has none. */
const LINES_TO_TELL = 50;

export interface Transcript {
  path: string;
  bytes: number;
  adapter: ReplayHost;
  /** Where its first prompt was typed. */
  cwd?: string;
  lineage?: Lineage;
}

/** A prompt that a person typed, with what followed from it. */
export interface PastPrompt extends Omit<Extract<Happening, { kind: 'prompt' }>, 'kind'> {
  id: string;
  invoked: Invocation[];
  followsCompaction: boolean;
}

/** The path itself or, for a folder, its files of JSON lines. */
export function transcriptPathsIn(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path, { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile() && /\.jsonl(\.zst)?$/.test(item.name))
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort();
}

/** Undefined for a file with no prompt, such as a sub-agent's. Throws a Refusal for an unknown format. */
export async function openTranscript(
  path: string,
  hosts: readonly ReplayHost[],
): Promise<Transcript | undefined> {
  const { size: bytes } = statSync(path);
  if (bytes === 0) return undefined;
  const transcript = { path, bytes, ...(await hostOf(path, hosts)) };
  for await (const { cwd } of promptsIn(transcript)) return { ...transcript, cwd };
  return undefined;
}

/** Has each fork of a fork name the conversation that they all began as. */
export function withFirstAncestors(transcripts: readonly Transcript[]): Transcript[] {
  const parents = new Map(transcripts.map(({ lineage }) => [lineage?.id, lineage?.repeats]));
  return transcripts.map((transcript) => {
    const { lineage } = transcript;
    const ancestors = new Set(lineage?.repeats === undefined ? [] : [lineage.repeats]);
    for (const id of ancestors) ancestors.add(parents.get(id) ?? id);
    return { ...transcript, lineage: lineage && { ...lineage, repeats: [...ancestors].at(-1) } };
  });
}

export async function* promptsIn(
  { path, adapter, lineage }: Transcript,
  onTornLine?: () => void,
): AsyncGenerator<PastPrompt> {
  const { telling, reader } = adapter.transcripts!;
  const read = reader();
  let open: PastPrompt | undefined;
  let followsCompaction = false;
  let place = lineage?.repeats ?? lineage?.id ?? path;
  for await (const text of readableLinesOf(path, onTornLine)) {
    if (text.endsWith('}') && !telling.test(text)) continue;
    const line = parsed(text);
    if (line === undefined) onTornLine?.();
    for (const happening of read(line)) {
      if (happening.kind === 'compaction') followsCompaction = true;
      else if (happening.kind === 'invocation') open?.invoked.push(happening);
      else {
        if (open) yield open;
        place = digestOf(`${place} ${happening.text}`);
        open = { ...happening, id: happening.id ?? place, invoked: [], followsCompaction };
        followsCompaction = false;
      }
    }
  }
  if (open) yield open;
}

async function hostOf(
  path: string,
  hosts: readonly ReplayHost[],
): Promise<Pick<Transcript, 'adapter' | 'lineage'>> {
  let seen = 0;
  for await (const text of linesOf(path)) {
    const line = parsed(text);
    const adapter = hosts.find(({ transcripts }) => transcripts?.owns(line));
    if (adapter) return { adapter, lineage: adapter.transcripts?.lineageIn?.(line) };
    if (++seen === LINES_TO_TELL) break;
  }
  throw new Refusal(`Its format is not known. It is no transcript of ${anyOfTitles(hosts)}.`);
}

/** A compressed file may be damaged halfway. What lies before that still counts. */
async function* readableLinesOf(path: string, onTornLine?: () => void): AsyncGenerator<string> {
  try {
    yield* linesOf(path);
  } catch {
    onTornLine?.();
  }
}

/** Without blank lines, and without any that is too long to be a prompt. */
function linesOf(path: string): AsyncIterable<string> {
  const options = { maxLength: LIMITS.transcriptLineCharacters, skipOverflow: true };
  const lines = split((line: string) => line.trim() || undefined, options);
  // A failure of either stream reaches the reader through `lines`.
  const source = path.endsWith('.zst') ? Readable.from(decompressed(path)) : createReadStream(path);
  return pipeline(source, lines, () => {});
}

/** Codex compresses its older transcripts, and Node 20 has no Zstandard. */
async function* decompressed(path: string): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const stream = new Decompress((chunk) => ready.push(chunk));
  for await (const chunk of createReadStream(path)) {
    stream.push(chunk as Buffer);
    yield* ready.splice(0);
  }
  stream.push(new Uint8Array(), true);
  yield* ready;
}

function parsed(text: string): unknown {
  return quietly((): unknown => JSON.parse(text));
}
