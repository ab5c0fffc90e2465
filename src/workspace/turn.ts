import { randomUUID } from 'node:crypto';
import { once, uniq } from 'es-toolkit';
import { messageOf } from '../base/errors';
import { clipped, oneLine, quoted } from '../base/wording';
import { maskSecrets } from '../language/secrets';
import type { Entry } from '../library/types';
import type { Catalog } from '../routing/catalog';
import { decide } from '../routing/decide';
import type { Candidate, Decision, LoadedSkill } from '../routing/decision';
import type { Choice, RouteInput } from '../routing/input';
import { addSkill, addStep, addTool, addWithheld, requireTool, withLevels } from '../routing/loading/amend';
import { rankTools } from '../routing/ranking/tools';
import type { Request } from '../routing/request/wording';
import { findSkills } from '../routing/selection/skills';
import type { MeasuredTool, Toolbox } from '../routing/toolbox';
import {
  afterTurn,
  afterUnload,
  type Conversation,
  NEW_CONVERSATION,
  outlivesTurn,
  promptOrderOf,
} from '../state/conversation';
import { startOf, type TurnRecord } from '../state/records';
import type { SessionStore } from '../state/store';
import type { Gatherer, HostRequest } from './gather';

const MOST_EVENTS = 50;
const LONGEST_EVENT = 200;

export interface RoutedRequest {
  input: RouteInput;
  tools: HostRequest['tools'];
  decision: Decision;
  /** Whether the request is an earlier one, taken up again after a question. */
  resumed?: boolean;
}

interface Setting {
  catalog: Catalog;
  store: SessionStore;
  gatherer: Gatherer;
  host: TurnRecord['host'];
  conversationId?: string;
  conversation: Conversation;
}

/** One request, from its Decision through what the model asks for mid-task to the clean-up. */
export class Turn {
  readonly id: string = randomUUID();
  readonly catalog: Catalog;
  readonly request: Request;
  readonly toolbox: Toolbox;
  readonly resumed: boolean;
  /** What the user has settled for this request. */
  readonly choice: Choice;
  private current: Decision;
  private readonly events: string[] = [];

  constructor(
    private readonly setting: Setting,
    private readonly routed: RoutedRequest,
  ) {
    this.catalog = setting.catalog;
    this.request = routed.input.request;
    this.toolbox = routed.input.toolbox;
    this.resumed = routed.resumed ?? false;
    this.choice = routed.input.choice;
    this.current = routed.decision;
  }

  get decision(): Decision {
    return this.current;
  }

  get agent(): Entry | undefined {
    const { agent } = this.current.dispatch;
    return agent === null ? undefined : this.catalog.agent(agent);
  }

  get promptOrder(): LoadedSkill[] {
    return promptOrderOf(this.setting.conversation, this.current);
  }

  /** The skills and MCP tools that fit some words, the best first. */
  async search(text: string): Promise<{ skills: Candidate[]; tools: MeasuredTool[] }> {
    const request = { text, files: [] };
    const query = { request, tools: this.routed.tools };
    const { reading, similarities } = await this.setting.gatherer.gather(this.catalog, query, {
      pins: [],
      kept: [],
    });
    const ranked = rankTools(this.catalog, this.toolbox, reading, similarities).filter(
      ({ relevant }) => relevant,
    );
    this.note(`searched for ${quoted(text)}`);
    return {
      skills: findSkills(this.catalog, reading, similarities?.entries),
      tools: ranked.flatMap(({ name }) => this.toolbox.get(name) ?? []).filter(({ isMcp }) => isMcp),
    };
  }

  /** Throws a Refusal where a check fails. */
  loadSkill(name: string, level: number): void {
    this.amend(`load ${name} at level ${level}`, () => addSkill(this, name, level));
  }

  /** Returns the tool's live name. Throws a Refusal where a check fails. */
  requestTool(name: string): string {
    const tool = requireTool(this, name);
    try {
      this.amend(`expose ${tool.name}`, () => addTool(this, tool));
    } catch (error) {
      this.withhold(tool.name);
      throw error;
    }
    return tool.name;
  }

  /** Routes the request again with more settled, and asks nothing. `reason` says why it has that agent. */
  reconsider(choice: Choice, reason?: string): void {
    const { input } = this.routed;
    const decision = decideUnasked(this.catalog, { ...input, choice: { ...input.choice, ...choice } });
    this.current = {
      ...decision,
      dispatch: { ...decision.dispatch, reason: reason ?? decision.dispatch.reason },
    };
  }

  /** Cuts skills down to the levels that the host has room for. */
  reduce(levels: Readonly<Record<string, number>>): void {
    this.current = withLevels(this, levels);
  }

  /** A sub-agent's turn, routed by its own task. It shares only the pins, and is never stored. */
  async delegate(task: string, agent: string | null): Promise<Turn> {
    const { tools } = this.routed;
    const { attachedTools, limits, memory } = this.routed.input;
    const request = { text: task, files: this.request.files };
    const query = { request, tools, attachedTools, ...limits, choice: { agent } };
    const input = await this.setting.gatherer.gather(this.catalog, query, { pins: memory.pins, kept: [] });
    const setting = { ...this.setting, conversationId: undefined, conversation: NEW_CONVERSATION };
    return new Turn(setting, { input, tools, decision: decideUnasked(this.catalog, input) });
  }

  /** Takes what a sub-agent was given, did and was denied into this turn's log. */
  absorb({ decision, events }: Turn, title: string): void {
    const step = `step ${quoted(title)}`;
    this.current = addStep(this.current, decision, step);
    const given =
      [...decision.skills.map(({ name }) => name), ...decision.tools].join(', ') || 'no skill or tool';
    for (const event of [`${decision.dispatch.agent ?? 'no agent'}, with ${given}`, ...events])
      this.note(`${step}: ${event}`);
    for (const notice of decision.notices) this.warn(notice);
  }

  withhold(name: string): void {
    this.current = addWithheld(this, name);
  }

  noteTrimmed(messages: number): void {
    this.current = { ...this.current, budget: { ...this.current.budget, trimmed: messages } };
  }

  /** Something that the user must be told outright. */
  warn(notice: string): void {
    this.current = { ...this.current, notices: uniq([...this.current.notices, notice]) };
  }

  note(event: string): void {
    if (this.events.length < MOST_EVENTS)
      this.events.push(clipped(oneLine(maskSecrets(event)), LONGEST_EVENT));
  }

  /** Releases what does not outlive the turn and journals it. A failure to store becomes a notice. */
  end(outcome: TurnRecord['outcome'], flags: Pick<TurnRecord, 'observed' | 'delegated'> = {}): TurnRecord {
    const { store, host, conversationId, conversation: before } = this.setting;
    const decision = this.current;
    const stillKept = once(() => store.conversation(conversationId).kept.map(({ name }) => name));
    // The sidebar and the palette can release a skill while the model is still at work.
    const after = before.kept
      .map(({ name }) => name)
      .filter((name) => !stillKept().includes(name))
      .reduce(afterUnload, afterTurn(before, decision, this.routed.input, this.catalog.config));
    const displaced = before.kept.filter(({ name }) => !decision.skills.some((skill) => skill.name === name));
    const released = [...displaced, ...decision.skills.filter((skill) => !outlivesTurn(skill))];
    const record: TurnRecord = {
      version: 1,
      type: 'turn',
      at: Date.now(),
      id: this.id,
      conversation: conversationId ?? this.id,
      turn: after.turns,
      after: before.lastTurn,
      ...flags,
      host,
      request: startOf(this.request.text),
      decision,
      outcome,
      events: this.events,
      unloaded: released.map(({ name, tokens }) => ({ name, tokens })),
    };
    try {
      if (conversationId !== undefined)
        store.saveConversation(conversationId, {
          ...after,
          lastTurn: this.id,
          ...(flags.observed && { kept: [] }),
        });
      store.record(record);
      return record;
    } catch (error) {
      this.warn(`This turn could not be stored: ${messageOf(error)}`);
      return { ...record, decision: this.current };
    }
  }

  private amend(what: string, change: () => Decision): void {
    try {
      const amended = change();
      if (amended !== this.current) this.note(`granted: ${what}`);
      this.current = amended;
    } catch (error) {
      this.note(`refused: ${what}. ${messageOf(error)}`);
      throw error;
    }
  }
}

function decideUnasked(catalog: Catalog, input: RouteInput): Decision {
  return decide(catalog, { ...input, limits: { ...input.limits, canAsk: false } });
}
