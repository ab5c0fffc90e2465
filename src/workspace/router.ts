import type { Catalog } from '../routing/catalog';
import { decide } from '../routing/decide';
import type { Decision } from '../routing/decision';
import type { Pin } from '../routing/input';
import { SELECTION } from '../routing/tuning';
import { afterTurn, type Conversation } from '../state/conversation';
import { pickedBy } from '../state/question';
import type { TurnRecord } from '../state/records';
import type { SessionStore } from '../state/store';
import type { Gatherer, Query } from './gather';
import { type RoutedRequest, Turn } from './turn';

/** The way in for every host: from a request to a Decision, or to a Turn that remembers it. */
export class Router {
  constructor(
    private readonly catalog: () => Promise<Catalog>,
    private readonly gatherer: Gatherer,
    private readonly store: SessionStore,
  ) {}

  over(catalog: Catalog): Router {
    return new Router(() => Promise.resolve(catalog), this.gatherer, this.store);
  }

  /** What would happen. No conversation is read and nothing is stored. */
  async preview(query: Query, pins: readonly Pin[] = []): Promise<Decision> {
    const catalog = await this.catalog();
    return decide(catalog, await this.gatherer.gather(catalog, query, { pins, kept: [] }));
  }

  /** What would happen in a conversation that the caller keeps, and what that would then be. Nothing is stored. */
  async rehearse(
    query: Query,
    before: Conversation,
  ): Promise<{ decision: Decision; conversation: Conversation }> {
    const { request, input, decision } = await this.route(await this.catalog(), query, before, []);
    return { decision, conversation: afterTurn(before, decision, request.text, input.reading) };
  }

  /** Nothing is stored until the turn ends. With no conversation it stands alone. */
  async begin(query: Query, host: TurnRecord['host'], conversationId?: string): Promise<Turn> {
    const catalog = await this.catalog();
    const conversation = this.store.conversation(conversationId);
    return new Turn(
      { catalog, store: this.store, gatherer: this.gatherer, host, conversationId, conversation },
      await this.route(catalog, query, conversation, this.store.pins()),
    );
  }

  private route(
    catalog: Catalog,
    query: Query,
    conversation: Conversation,
    pins: readonly Pin[],
  ): Promise<RoutedRequest> {
    const route = async (changes: Partial<Query>): Promise<RoutedRequest> => {
      const changed = { ...query, ...changes };
      const input = await this.gatherer.gather(catalog, changed, { ...conversation, pins });
      return { request: changed.request, input, tools: query.tools, decision: decide(catalog, input) };
    };
    const { question } = conversation;
    return question && !query.choice ? routeReply(query, question, route) : route({});
  }
}

/** A pick or more words resume the request that was asked about. A new task does not. */
async function routeReply(
  { request }: Query,
  question: NonNullable<Conversation['question']>,
  route: (changes: Partial<Query>) => Promise<RoutedRequest>,
): Promise<RoutedRequest> {
  const resume = async (words: string, skills?: readonly string[]): Promise<RoutedRequest> => {
    const text = [question.request, words].filter(Boolean).join('\n');
    return { ...(await route({ request: { ...request, text }, choice: { skills } })), resumed: true };
  };
  const picked = pickedBy(request.text, question);
  if (picked) return resume(picked.rest, picked.skills);

  const alone = await route({});
  if (alone.input.reading.standsAlone) return alone;
  const isOption = ({ name }: { name: string }): boolean => question.options.includes(name);
  const { skills, candidates } = alone.decision;
  const matched = skills.filter(({ cause }) => cause === 'matched');
  if (matched.length > 0)
    return matched.some(isOption)
      ? resume(
          request.text,
          matched.map(({ name }) => name),
        )
      : alone;
  const together = await resume(request.text);
  if (together.decision.skills.some((skill) => skill.cause === 'matched' && isOption(skill))) return together;
  const leaning = candidates.slice(0, 1).find(isOption);
  return leaning && leaning.confidence >= SELECTION.shortlisted
    ? resume(request.text, [leaning.name])
    : alone;
}
