import { join } from 'node:path';
import * as z from 'zod';
import { isRecord } from '../../base/collections';
import { fieldOf } from '../../delivery/hooks/events';
import { typedIn } from '../../delivery/hooks/typedText';
import { type Happening, isMachineMade, type TranscriptFormat } from '../../features/replay/format';
import { readJson } from '../../library/documents';
import { SKILL_TOOL_NAMES } from '../../routing/ownTools';
import { codexFolders } from './folders';

const texts = z
  .array(z.object({ text: z.string().default('') }))
  .transform((parts) => parts.map(({ text }) => text));
const lineSchema = z.object({
  type: z.enum(['session_meta', 'event_msg', 'response_item', 'compacted']),
  payload: z
    .object({
      type: z.string(),
      id: z.string(),
      forked_from_id: z.string(),
      history_base: z.unknown(),
      cwd: z.string(),
      source: z.unknown(),
      message: z.string(),
      item: z.object({ type: z.string(), content: texts.catch([]) }),
      content: texts.catch([]),
      name: z.string(),
      arguments: z.string(),
      input: z.string(),
    })
    .partial(),
});
type Line = z.infer<typeof lineSchema>;

/** A skill's file in a command that prints it. */
const SKILL_READ = /\b(?:cat|sed|head|nl|type|Get-Content)\b[^|;&>]{0,500}[\\/]([\w.-]+)[\\/]+SKILL\.md/g;
/** Newer models call tools from a script. */
const LOAD_IN_CODE = new RegExp(
  String.raw`${SKILL_TOOL_NAMES.load}\(\s*\{[^}]{0,100}?name["']?\s*:\s*["'\x60]([^"'\x60]+)`,
  'g',
);

export const codexTranscripts: TranscriptFormat = {
  folders: (folders) =>
    ['sessions', 'archived_sessions'].map((name) => join(codexFolders(folders).own, name)),
  owns: (line) => lineSchema.safeParse(line).success,
  telling: /"(?:session_meta|compacted|user_message|UserMessage|function_call|custom_tool_call)"|"<skill>/,
  lineageIn(line) {
    const { type, payload } = lineSchema.safeParse(line).data ?? {};
    if (type !== 'session_meta' || payload?.id === undefined) return undefined;
    // A newer fork points to its parent's lines, and repeats none.
    return { id: payload.id, repeats: payload.history_base ? undefined : payload.forked_from_id };
  },
  reader() {
    let session: Line['payload'] | undefined;
    return (value) => {
      const { data: line } = lineSchema.safeParse(value);
      if (line?.type === 'session_meta') session ??= line.payload;
      const isSubagent = isRecord(session?.source) && 'subagent' in session.source;
      return line && !isSubagent ? happeningsIn(line, session?.cwd) : [];
    };
  },
};

function happeningsIn({ type, payload }: Line, cwd?: string): Happening[] {
  if (type === 'compacted') return [{ kind: 'compaction' }];
  if (type === 'response_item') return invocationsIn(payload);
  // Only the events tell what a person typed from what Codex adds in their name. Older versions have the first form.
  const { item, message } = payload;
  const typed =
    payload.type === 'user_message'
      ? message
      : payload.type === 'item_completed' && item?.type === 'UserMessage' && item.content.join('\n');
  const { text } = typedIn(typed || '');
  return text.trim() === '' || isMachineMade(text) ? [] : [{ kind: 'prompt', text: text.trim(), cwd }];
}

function invocationsIn({
  content = [],
  name: tool,
  arguments: json,
  input: code,
}: Line['payload']): Happening[] {
  const input = json ?? code ?? '';
  const called = content.flatMap((text) => /^<skill>\s*<name>([^<]+)/.exec(text)?.[1] ?? []);
  const loaded = tool?.endsWith(SKILL_TOOL_NAMES.load)
    ? [fieldOf(readJson(input).value, 'name') ?? []].flat()
    : tool === 'apply_patch'
      ? []
      : [...input.matchAll(SKILL_READ), ...input.matchAll(LOAD_IN_CODE)].map((match) => match[1]!);
  return [
    ...called.map((name): Happening => ({ kind: 'invocation', name, by: 'user' })),
    ...loaded.map((name): Happening => ({ kind: 'invocation', name, by: 'model' })),
  ];
}
