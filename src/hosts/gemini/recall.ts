import * as z from 'zod';
import { quietly } from '../../base/errors';
import { readText } from '../../base/files';
import { LIMITS } from '../../base/limits';

// Gemini CLI turns each `<` and `>` that a hook adds into `&lt;` and `&gt;`, in code too, and leaves `&` alone.

const ESCAPING_NOTE =
  'The user has installed these skills. They are XML-escaped: read &lt; as a less-than sign, &gt; as a greater-than sign and &amp; as an ampersand, and write the signs themselves in any code or command. Each skill’s file has its exact text.';
const CHARACTERS: Record<string, string> = { lt: '<', gt: '>', amp: '&' };

const messageSchema = z.object({
  id: z.string(),
  content: z.array(z.object({ text: z.string().catch('') })).catch([]),
  toolCalls: z
    .array(z.object({ name: z.string(), args: z.object({ name: z.string().catch('') }) }))
    .catch([]),
});
const changeSchema = z
  .object({
    $rewindTo: z.string(),
    $set: z.object({ messages: z.array(messageSchema).optional() }),
    $patch: z.object({ removeIds: z.array(z.string()).optional() }),
  })
  .partial();

type Message = z.infer<typeof messageSchema>;

/** Makes the escaping one that can be undone exactly, and tells the model how. */
export function readyForEscaping(context: string): string {
  if (!/^<(skill|project-doc) /m.test(context)) return context;
  return `${ESCAPING_NOTE}\n${context.replace(/&(?=lt;|gt;|amp;)/g, '&amp;')}`;
}

/**
 * `PreCompress` fires before every request, so only the transcript shows what a compression or a rewind took away.
 * It is not documented, so what is unclear counts as absent.
 */
export function recallFrom(transcript: string): string[] {
  const lines = quietly(() => readText(transcript, LIMITS.hostFileBytes))?.split('\n') ?? [];
  const messages = new Map<string, Message>();
  for (const line of lines) applyLine(messages, line);
  return [...messages.values()].flatMap(({ content, toolCalls }) => [
    ...content.map(({ text }) => text.replace(/&(lt|gt|amp);/g, (_, name: string) => CHARACTERS[name]!)),
    ...toolCalls.map(({ name, args }) => `${name} ${args.name}`),
  ]);
}

/** `messages` goes by id, the oldest first. */
function applyLine(messages: Map<string, Message>, line: string): void {
  const record = quietly((): unknown => JSON.parse(line));
  const message = messageSchema.safeParse(record).data;
  if (message) {
    messages.delete(message.id);
    messages.set(message.id, message);
    return;
  }
  const { $rewindTo, $set, $patch } = changeSchema.safeParse(record).data ?? {};
  if ($rewindTo !== undefined) {
    const ids = [...messages.keys()];
    for (const id of ids.slice(Math.max(0, ids.indexOf($rewindTo)))) messages.delete(id);
  }
  if ($set?.messages) messages.clear();
  for (const each of $set?.messages ?? []) messages.set(each.id, each);
  for (const id of $patch?.removeIds ?? []) messages.delete(id);
}
