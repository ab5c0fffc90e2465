import { join } from 'node:path';
import * as z from 'zod';
import { isRecord } from '../../base/collections';
import { digestOf } from '../../base/paths';
import { readJson } from '../../registry/documents';
import { SKILL_TOOL_NAMES } from '../../turn/toolNames';
import { fieldOf } from '../hooks/events';
import { type Happening, isMachineMade, type TranscriptFormat } from './format';

const texts = z
  .array(z.object({ text: z.string().default('') }))
  .transform((parts) => parts.map(({ text }) => text));
const lineSchema = z.object({
  type: z.enum(['session_meta', 'event_msg', 'response_item', 'compacted']),
  timestamp: z.string().optional(),
  payload: z
    .object({
      type: z.string(),
      cwd: z.string(),
      source: z.unknown(),
      message: z.string(),
      item: z.object({ type: z.string(), id: z.string().optional(), content: texts.catch([]) }),
      content: texts.catch([]),
      name: z.string(),
      arguments: z.string(),
    })
    .partial(),
});
type Line = z.infer<typeof lineSchema>;

/** Its editor extension puts the open files in front of this. */
const REQUEST_HEADING = '## My request for Codex:';
/** A skill's file in a command that prints it. */
const SKILL_READ = /\b(?:cat|sed|head|nl|type|Get-Content)\b[^|;&>]{0,500}[\\/]([\w.-]+)[\\/]+SKILL\.md/g;

export const codexTranscripts: TranscriptFormat = {
  folders: ({ codex }) => [join(codex, 'sessions'), join(codex, 'archived_sessions')],
  owns: (line) => lineSchema.safeParse(line).success,
  telling: /"(?:session_meta|compacted|user_message|UserMessage|function_call)"|"<skill>/,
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

function happeningsIn({ type, timestamp, payload }: Line, cwd?: string): Happening[] {
  if (type === 'compacted') return [{ kind: 'compaction' }];
  if (type === 'response_item') return invocationsIn(payload);
  // Only the events tell what a person typed from what Codex adds in their name. Older versions have the first form.
  const { item, message } = payload;
  const typed =
    payload.type === 'user_message'
      ? message
      : payload.type === 'item_completed' && item?.type === 'UserMessage' && item.content.join('\n');
  if (!typed || isMachineMade(typed)) return [];
  return [
    {
      kind: 'prompt',
      id: item?.id ?? digestOf(`${timestamp} ${typed}`),
      text: typed.split(REQUEST_HEADING).at(-1)!.trim(),
      cwd,
    },
  ];
}

function invocationsIn({ content = [], name: tool, arguments: input = '' }: Line['payload']): Happening[] {
  const called = content.flatMap((text) => /^<skill>\s*<name>([^<]+)/.exec(text)?.[1] ?? []);
  const loaded = tool?.endsWith(SKILL_TOOL_NAMES.load)
    ? [fieldOf(readJson(input).value, 'name') ?? []].flat()
    : [...input.matchAll(SKILL_READ)].map((match) => match[1]!);
  return [
    ...called.map((name): Happening => ({ kind: 'invocation', name, by: 'user' })),
    ...loaded.map((name): Happening => ({ kind: 'invocation', name, by: 'model' })),
  ];
}
