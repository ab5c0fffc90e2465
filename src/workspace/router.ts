import type { Catalog } from '../routing/catalog';
import { decide } from '../routing/decide';
import type { Decision } from '../routing/decision';
import type { Memory, Pin, RouteInput } from '../routing/input';
import { inputFor } from '../routing/selection/reply';
import { afterTurn, type Conversation } from '../state/conversation';
import { pickedBy } from '../state/question';
import type { TurnRecord } from '../state/records';
import type { SessionStore } from '../state/store';
import type { Gatherer, HostRequest } from './gather';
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
  async preview(query: HostRequest, pins: readonly Pin[] = []): Promise<Decision> {
    const catalog = await this.catalog();
    return decide(catalog, await this.gatherer.gather(catalog, query, { pins, kept: [] }));
  }

  /** What would happen in a conversation that the caller keeps, and what that would then be. Nothing is stored. */
  async rehearse(
    query: HostRequest,
    before: Conversation,
  ): Promise<{ decision: Decision; conversation: Conversation }> {
    const catalog = await this.catalog();
    const { input, decision } = await this.route(catalog, query, { ...before, pins: [] });
    return { decision, conversation: afterTurn(before, decision, input, catalog.config) };
  }

  /** Nothing is stored until the turn ends. With no conversation it stands alone. */
  async begin(query: HostRequest, host: TurnRecord['host'], conversationId?: string): Promise<Turn> {
    const catalog = await this.catalog();
    const conversation = this.store.conversation(conversationId);
    return new Turn(
      { catalog, store: this.store, gatherer: this.gatherer, host, conversationId, conversation },
      await this.route(catalog, query, { ...conversation, pins: this.store.pins() }),
    );
  }

  private async route(
    catalog: Catalog,
    query: HostRequest,
    memory: Conversation & Memory,
  ): Promise<RoutedRequest> {
    const gather = (changes: Partial<HostRequest> = {}): Promise<RouteInput> =>
      this.gatherer.gather(catalog, { ...query, ...changes }, memory);
    const decided = (input: RouteInput): RoutedRequest => {
      const resumed = input.request !== query.request;
      return { input, tools: query.tools, decision: decide(catalog, input), resumed };
    };
    const { question } = memory;
    if (!question || query.choice) return decided(await gather());

    const picked = pickedBy(query.request.text, question);
    const text = [question.request, picked ? picked.rest : query.request.text].filter(Boolean).join('\n');
    const resumed = await gather({ request: { ...query.request, text }, choice: { skills: picked?.skills } });
    if (picked) return decided(resumed);
    return decided(inputFor(catalog, { options: question.options, alone: await gather(), resumed }));
  }
}
