import { sumBy } from 'es-toolkit';
import { figure } from '../base/wording';
import type { ToolSpec } from '../delivery/tool';
import { type CountTokens, schemaTextOf } from '../workspace/gather';
import { type Dialogue, type Message, textPart, type TextPart } from './model';

/** Hosts do not say what an image costs. This is about a screenshot's worth. */
const OPAQUE_TOKENS = 1_000;
const TOKENS_PER_PART = 8;
/** No single tool result may take more of the window than this while older turns are still in it. */
const RESULT_SHARE = 0.25;
const SHORTEST_CUT = 200;
/** No tokenizer averages more characters a token on real text, so a longer text is cut before it is counted. */
const MOST_CHARACTERS_PER_TOKEN = 8;

/** The messages of a turn, kept within the model's window. The instructions are never cut. */
export class Transcript {
  private history: Message[] = [];
  private carried: TextPart[] = [];
  private readonly current: Message[] = [];
  /** Those of this turn, any of which may be cut. */
  private readonly texts: TextPart[] = [];
  private readonly counts = new Map<string, number>();
  /** What had to go, for the log. */
  readonly trimmed = { messages: 0, texts: new Set<TextPart>() };

  constructor(
    private readonly instructions: Message,
    private readonly limit: number,
    private readonly countTokens: CountTokens,
  ) {}

  /** Starts the turn with the user's message: `before`, what is attached, then `after`. */
  open(
    { history, attachments, carried = [] }: Dialogue,
    before: readonly string[],
    after: readonly string[],
  ): void {
    this.history = [...history];
    this.carried = carried.map((part) => ({ ...part }));
    const attached = attachments.map((part) => ({ ...part }));
    this.add({
      role: 'user',
      parts: [...this.carried, ...before.map(textPart), ...attached, ...after.map(textPart)],
    });
  }

  /** The transcript takes the message over, and may shorten its texts. */
  add(message: Message): void {
    this.current.push(message);
    this.texts.push(...message.parts.flatMap(textsIn));
  }

  /** Cuts large tool results and what is carried over, then drops the oldest turns, then cuts whatever is longest. */
  async fitted(tools: readonly ToolSpec[]): Promise<Message[]> {
    const schemas = tools.map(schemaTextOf);
    const results = this.current
      .flatMap(({ parts }) => parts.filter(({ type }) => type === 'result'))
      .flatMap(textsIn);
    const { texts } = this;
    for (const part of texts) this.cut(part, this.limit * MOST_CHARACTERS_PER_TOKEN);

    let excess = await this.excess(schemas);
    const largestResult = this.limit * RESULT_SHARE;
    for (const part of excess > 0 ? results : [])
      this.shorten(part, this.tokensOf(part.text) - largestResult);
    for (const part of excess > 0 ? this.carried : [])
      this.shorten(part, this.tokensOf(part.text) - largestResult / this.carried.length);
    excess = await this.excess(schemas);
    while (this.history.length > 0 && (excess > 0 || this.history[0]?.role === 'assistant')) {
      excess -= sumBy(this.history.splice(0, 1), (message) => this.sizeOf(message));
      this.trimmed.messages++;
    }
    while (excess > 0) {
      const longest = texts.reduce((a, b) => (b.text.length > a.text.length ? b : a));
      if (!this.shorten(longest, Math.min(excess + SHORTEST_CUT, this.tokensOf(longest.text) / 2))) break;
      excess = await this.excess(schemas);
    }
    return this.messages();
  }

  private messages(): Message[] {
    return [this.instructions, ...this.history, ...this.current];
  }

  private async excess(schemas: readonly string[]): Promise<number> {
    const all = [...schemas, ...this.messages().flatMap(({ parts }) => parts.flatMap(stringsIn))];
    const uncounted = all.filter((text) => !this.counts.has(text));
    (await this.countTokens(uncounted)).forEach((count, at) => this.counts.set(uncounted[at] ?? '', count));
    return (
      sumBy(schemas, (text) => this.tokensOf(text)) +
      sumBy(this.messages(), (message) => this.sizeOf(message)) -
      this.limit
    );
  }

  private sizeOf({ parts }: Message): number {
    const opaque = parts
      .flatMap((part) => (part.type === 'result' ? part.content : [part]))
      .filter(({ type }) => type === 'opaque');
    return (
      sumBy(parts.flatMap(stringsIn), (text) => this.tokensOf(text) + TOKENS_PER_PART) +
      opaque.length * OPAQUE_TOKENS
    );
  }

  private tokensOf(text: string): number {
    return this.counts.get(text) ?? 0;
  }

  private shorten(part: TextPart, byTokens: number): boolean {
    return byTokens > 0 && this.cut(part, part.text.length * (1 - byTokens / this.tokensOf(part.text)));
  }

  /** Keeps both ends: a request stands above or below its paste, and a log ends in its error. */
  private cut(part: TextPart, length: number): boolean {
    const { text } = part;
    const half = Math.floor(Math.max(length, SHORTEST_CUT) / 2);
    const gap = `\n[${figure(text.length - 2 * half)} characters were cut here to fit the model's window]\n`;
    if (2 * half + gap.length >= text.length) return false;
    part.text = `${text.slice(0, half)}${gap}${text.slice(-half)}`.replace(/\p{Cs}/gu, '');
    this.trimmed.texts.add(part);
    return true;
  }
}

function textsIn(part: Message['parts'][number]): TextPart[] {
  if (part.type === 'result') return part.content.flatMap(textsIn);
  if (part.type === 'call') return longFieldsOf(part.input);
  return part.type === 'text' ? [part] : [];
}

/** The long strings of a call's input, such as a file that it wrote, as texts that write through to it. */
function longFieldsOf(holder: object): TextPart[] {
  return Object.entries(holder).flatMap(([key, value]: [string, unknown]): TextPart[] => {
    if (typeof value === 'object' && value !== null) return longFieldsOf(value);
    if (!isLong(value)) return [];
    const field: TextPart = {
      type: 'text',
      get text(): string {
        return String(Reflect.get(holder, key));
      },
      set text(text: string) {
        Reflect.set(holder, key, text);
      },
    };
    return [field];
  });
}

function stringsIn(part: Message['parts'][number]): string[] {
  const texts = textsIn(part).map(({ text }) => text);
  if (part.type !== 'call') return texts;
  return [JSON.stringify(part.input, (_, value: unknown) => (isLong(value) ? '' : value)), ...texts];
}

function isLong(value: unknown): boolean {
  return typeof value === 'string' && value.length > SHORTEST_CUT;
}
