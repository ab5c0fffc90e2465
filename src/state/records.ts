import * as z from 'zod';
import { isRecord } from '../base/collections';
import { LIMITS } from '../base/limits';
import { clipped, oneLine } from '../base/wording';
import { maskSecrets } from '../language/secrets';
import { type Decision, decisionSchema } from '../routing/decision';

const REQUEST_START = 200;

const stamp = { version: z.literal(1), at: z.number() };
const sized = z.array(z.object({ name: z.string(), tokens: z.number() }));

const turnRecord = z.object({
  ...stamp,
  type: z.literal('turn'),
  /** A later record with the same id replaces this one. */
  id: z.string(),
  conversation: z.string(),
  turn: z.number(),
  /** The id of the turn before. After an edit or a fork of a chat, that turn is of another conversation. */
  after: z.string().optional(),
  /** Under `routing.hooks: observe`, nothing of the decision reached the model. */
  observed: z.boolean().optional(),
  /** The request is a sub-agent's task, which a model wrote. */
  delegated: z.boolean().optional(),
  host: z.enum(['chat', 'cli', 'copilot', 'claude', 'codex', 'gemini', 'opencode', 'tools']),
  /** The start of the request, or nothing. */
  request: z.string(),
  decision: decisionSchema,
  outcome: z.enum(['routed', 'answered', 'cancelled', 'failed']),
  /** What the model asked for mid-task, and what came of it. */
  events: z.array(z.string()),
  unloaded: sized,
});

const actionRecord = z.object({
  ...stamp,
  type: z.literal('action'),
  action: z.enum(['load', 'unload', 'reset']),
  skills: sized,
  /** The turn that a load followed closely. */
  turnId: z.string().optional(),
  byModel: z.boolean().optional(),
});

const feedbackRecord = z.object({
  ...stamp,
  type: z.literal('feedback'),
  turnId: z.string(),
  verdict: z.enum(['right', 'wrong']),
});

/** Takes a turn's verdict back. */
const retractionRecord = z.object({ ...stamp, type: z.literal('retraction'), turnId: z.string() });

export const recordSchema = z.discriminatedUnion('type', [
  turnRecord,
  actionRecord,
  feedbackRecord,
  retractionRecord,
]);

export type JournalRecord = z.infer<typeof recordSchema>;
export type TurnRecord = z.infer<typeof turnRecord>;
export type ActionRecord = z.infer<typeof actionRecord>;
export type Verdict = z.infer<typeof feedbackRecord>['verdict'];

/** Secrets are masked before the cut, which could leave half of one that nothing would know. */
export function startOf(request: string): string {
  return clipped(oneLine(maskSecrets(request.slice(0, LIMITS.requestCharacters))), REQUEST_START);
}

/** The start of a request, without the half word in which a cut may end, which would match nothing. */
export function exampleFrom(request: string): string {
  return startOf(request).replace(/(?:\s\S{0,40}|[\w+#.]*)…$/, '');
}

/** For a record from a release that masked nothing. */
export function withSecretsMasked(record: TurnRecord): TurnRecord {
  const request = maskSecrets(record.request);
  const masked = { ...record, request, events: record.events.map(maskSecrets) };
  return request === record.request
    ? masked
    : redacted({ ...masked, decision: unquoted(record.decision) }, true);
}

/** Takes out what a record would tell of its request beyond the start or, with `keepsStart` off, at all. */
export function redacted(record: TurnRecord, keepsStart: boolean): TurnRecord {
  const { decision, request } = record;
  const { signals, dispatch } = decision;
  if (keepsStart) {
    const inStart = (words: string[]): string[] =>
      words.filter((word) => request.toLowerCase().includes(word.toLowerCase()));
    const kept = { ...signals, entities: inStart(signals.entities), negated: inStart(signals.negated) };
    return { ...record, decision: { ...decision, signals: kept } };
  }
  const blanked = {
    ...decision,
    signals: wordless(signals, decisionSchema.shape.signals) as Decision['signals'],
    dispatch: {
      ...dispatch,
      reason: '',
      announcement: undefined,
      domains: [],
      routes: [],
    },
  };
  return { ...record, request: '', decision: unquoted(blanked), events: unquoted(record.events) };
}

/** The emptiest value that a schema takes. Numbers and flags stay, and so does one of a fixed set of labels. */
function wordless(value: unknown, schema: z.ZodType): unknown {
  if (typeof value === 'number' || typeof value === 'boolean') return value;
  if (schema instanceof z.ZodObject && isRecord(value)) {
    const fields = Object.entries<z.ZodType>(schema.shape);
    return Object.fromEntries(fields.map(([key, field]) => [key, wordless(value[key], field)]));
  }
  return [undefined, null, [], {}, '', value].find((empty) => schema.safeParse(empty).success);
}

/** Reasons put the request's words in quotation marks. */
function unquoted<T extends Decision | string[]>(value: T): T {
  const blank = (_key: string, item: unknown): unknown =>
    typeof item === 'string' ? item.replace(/“.*”/s, '“…”') : item;
  return JSON.parse(JSON.stringify(value, blank)) as T;
}
