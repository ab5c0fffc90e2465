import { join } from 'node:path';
import * as z from 'zod';
import { fieldOf } from '../../delivery/hooks/events';
import { typedIn } from '../../delivery/hooks/typedText';
import { type Happening, isMachineMade, type TranscriptFormat } from '../../features/replay/format';
import { SKILL_TOOL_NAMES } from '../../routing/ownTools';
import { claudeFolders } from './folders';

const blockSchema = z
  .object({ type: z.string(), text: z.string(), name: z.string(), input: z.unknown() })
  .partial();
const lineSchema = z.object({
  type: z.enum(['user', 'assistant']),
  uuid: z.string().optional(),
  cwd: z.string().optional(),
  isSidechain: z.boolean().optional(),
  isMeta: z.boolean().optional(),
  isCompactSummary: z.boolean().optional(),
  message: z.object({
    content: z.union([z.string().transform((text) => [{ type: 'text', text }]), z.array(blockSchema)]),
  }),
});
/** A prompt that was typed while the model was at work. */
const queuedSchema = z
  .object({
    uuid: z.string().optional(),
    cwd: z.string().optional(),
    isSidechain: z.boolean().optional(),
    attachment: z.object({
      type: z.literal('queued_command'),
      commandMode: z.literal('prompt').optional(),
      isMeta: z.boolean().optional(),
      prompt: z.unknown(),
    }),
  })
  .transform(({ attachment: { prompt, isMeta }, ...line }) => ({
    ...line,
    type: 'user',
    isMeta,
    message: { content: prompt },
  }));
const markSchema = z
  .object({ type: z.string() })
  .and(z.union([z.object({ sessionId: z.string() }), z.object({ leafUuid: z.string() })]));

export const claudeTranscripts: TranscriptFormat = {
  folders: (folders) => [join(claudeFolders(folders).own, 'projects')],
  owns: (line) => markSchema.safeParse(line).success || lineSchema.safeParse(line).success,
  telling: new RegExp(
    `"type": ?"user"(?!.{0,200}"tool_use_id")|"queued_command"|"name": ?"(?:Skill|[\\w-]*${SKILL_TOOL_NAMES.load})"`,
  ),
  reader: () => happeningsIn,
};

function happeningsIn(value: unknown): Happening[] {
  const { data: line } = lineSchema.safeParse(queuedSchema.safeParse(value).data ?? value);
  if (!line || line.isSidechain || line.isMeta) return [];
  const blocks: z.infer<typeof blockSchema>[] = line.message.content;
  if (line.type === 'assistant') return blocks.flatMap(invocationIn);
  if (line.isCompactSummary) return [{ kind: 'compaction' }];
  if (blocks.some(({ type }) => type === 'tool_result')) return [];

  const texts = blocks.flatMap(({ text }) => text ?? []);
  const prompt = { kind: 'prompt', id: line.uuid ?? crypto.randomUUID(), cwd: line.cwd } as const;
  const call = texts.find((text) => text.startsWith('<command-'));
  const command = call && /<command-name>\/?([^<]+)/.exec(call)?.[1];
  if (call && command)
    return [{ ...prompt, command, text: /<command-args>([^]*)<\/command-args>/.exec(call)?.[1] ?? '' }];
  const text = texts
    .map((each) => typedIn(each).text)
    .filter((each) => each !== '' && !isMachineMade(each))
    .join('\n');
  return text.trim() === '' ? [] : [{ ...prompt, text }];
}

function invocationIn({ name: tool = '', input }: z.infer<typeof blockSchema>): Happening[] {
  const name =
    tool === 'Skill'
      ? fieldOf(input, 'skill')
      : tool.endsWith(SKILL_TOOL_NAMES.load) && fieldOf(input, 'name');
  return name ? [{ kind: 'invocation', name, by: 'model' }] : [];
}
