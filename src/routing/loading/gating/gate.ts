import { sumBy, uniq, uniqBy } from 'es-toolkit';
import { compareText } from '../../../base/collections';
import { LIMITS } from '../../../base/limits';
import { counted } from '../../../base/wording';
import { gatingModeOf } from '../../../library/config/gating';
import type { Entry } from '../../../library/types';
import type { Catalog } from '../../catalog';
import type { Decision } from '../../decision';
import type { PreviousTurn } from '../../input';
import type { MeasuredTool, Toolbox } from '../../toolbox';
import { GATING } from '../../tuning';
import { whatFits } from '../budget';
import { ToolResolver } from './resolver';

export interface Exposure extends MeasuredTool {
  reason: string;
}

/** What opens the gate for a turn, besides its skills. */
export interface Openers {
  attached: readonly string[];
  /** The last turn's tools, on a follow-up. */
  carried?: Pick<PreviousTurn, 'tools' | 'beside'>;
  agent?: Entry;
  routeTools: readonly string[];
  /** Tools that match the request, the best first. */
  ranked: readonly { name: string; relevant: boolean }[];
}

export type Gated = Pick<Decision, 'tools' | 'gating' | 'notices'> & { tokens: number };

export const MOST_GATED_TOOLS = LIMITS.toolsPerRequest - GATING.slotsForOwnTools;

/** The tools that are assigned for a turn with these skills, as patterns. Strict gating opens no others. */
export function assignmentsOf(
  { config }: Catalog,
  skills: readonly Entry[],
  { agent, routeTools }: Pick<Openers, 'agent' | 'routeTools'>,
): { patterns: readonly string[]; reason: string }[] {
  return [
    { patterns: config.tools.always, reason: 'tools.always in the config' },
    ...[...skills, ...(agent ? [agent] : [])].map(({ name, tools }) => ({
      patterns: tools,
      reason: `assigned to ${name}`,
    })),
    { patterns: routeTools, reason: 'assigned by the route' },
  ];
}

/** Decides which of the host's tools the model sees. */
export class Gate {
  readonly resolver: ToolResolver;
  private readonly mode: Decision['gating']['mode'];
  private readonly ranks: Map<string, number>;

  constructor(
    private readonly catalog: Catalog,
    private readonly toolbox: Toolbox,
    private readonly openers: Openers,
  ) {
    this.resolver = new ToolResolver(toolbox, catalog.registry.servers);
    this.mode = gatingModeOf(catalog.config);
    this.ranks = new Map(openers.ranked.map(({ name }, at) => [name, at]));
  }

  /** Opens for these skills, within the host's limit on tools and `room` tokens. */
  open(skills: readonly Entry[], room: number): Gated {
    const wanted = this.wantedFor(skills);
    const exposed = whatFits(wanted, room).slice(0, MOST_GATED_TOOLS);
    const isExposed = (tool: MeasuredTool): boolean => wanted.some(({ name }) => name === tool.name);
    const withheld = (this.mode === 'strict' ? this.suggestedFor(skills) : []).filter(
      (tool) => !isExposed(tool) && this.isAllowedForAgent(tool),
    );
    const needed = [
      ...skills.flatMap(({ tools }) => tools),
      ...(this.openers.agent?.tools ?? []),
      ...this.openers.routeTools,
    ];
    const limit =
      exposed.length === MOST_GATED_TOOLS
        ? `the limit of ${LIMITS.toolsPerRequest} tools a request`
        : 'the budget';
    const cut = `${counted(wanted.length - exposed.length, 'less relevant tool')} left out, to keep within ${limit}.`;
    // By name, so that the same tools always come in the same order.
    exposed.sort((a, b) => compareText(a.name, b.name));
    return {
      tools: exposed.map(({ name }) => name),
      tokens: sumBy(exposed, ({ tokens }) => tokens),
      gating: {
        mode: this.mode,
        total: this.toolbox.tools.filter((tool) => tool.isMcp || isExposed(tool)).length,
        reasons: exposed.map(({ reason }) => reason),
        withheld: withheld.slice(0, GATING.mostNamedAsWithheld).map(({ name }) => name),
        stoppedServers: uniq(needed.flatMap((pattern) => this.resolver.stoppedServerOf(pattern) ?? [])),
      },
      notices: exposed.length < wanted.length ? [cut] : [],
    };
  }

  isAllowedForAgent({ name }: MeasuredTool): boolean {
    const { agent, routeTools } = this.openers;
    const covers = (patterns: readonly string[]): boolean =>
      patterns.some((pattern) => this.resolver.resolve(pattern).some((tool) => tool.name === name));
    return (
      !agent ||
      ((!agent.limitsTools || covers([...agent.tools, ...routeTools])) && !covers(agent.deniedTools))
    );
  }

  /** The most needed first. */
  private wantedFor(skills: readonly Entry[]): Exposure[] {
    const { attached, carried } = this.openers;
    // Where one of the last turn's skills has gone, any of its tools may have been that skill's.
    const isCarried = carried?.beside.every((name) => skills.some((skill) => skill.name === name));
    const assigned = assignmentsOf(this.catalog, skills, this.openers).flatMap(({ patterns, reason }) =>
      this.exposing(patterns, reason),
    );
    const rankOf = ({ name }: Exposure): number => this.ranks.get(name) ?? this.ranks.size;
    assigned.sort((a, b) => rankOf(a) - rankOf(b));
    const again = this.exposingLive(
      isCarried ? (carried?.tools ?? []) : [],
      'follow-up to the last turn',
    ).filter(({ name }) => !assigned.some((tool) => tool.name === name));
    // A follow-up has what its skills name already. What its own words call for takes the place of older tools.
    const suggested = this.mode === 'ranked' ? this.suggestedFor(isCarried ? [] : skills) : [];
    const mostUnassigned = Math.max(GATING.mostRanked, again.length);
    const unassigned = uniqBy([...suggested, ...again], ({ name }) => name).slice(0, mostUnassigned);
    const allowed = [...assigned, ...unassigned].filter((tool) => this.isAllowedForAgent(tool));
    const wanted = [...this.exposingLive(attached, 'attached to the request'), ...allowed];
    return uniqBy(wanted, ({ name }) => name);
  }

  private suggestedFor(skills: readonly Entry[]): Exposure[] {
    const relevant = this.openers.ranked.filter((tool) => tool.relevant).map(({ name }) => name);
    const matching = this.exposingLive(relevant, 'matches the request');
    const mentioned = skills.flatMap(({ name, mentions }) => this.exposing(mentions, `named in ${name}`));
    // The best matches go first, so that a skill that names many tools cannot crowd them out.
    const half = GATING.mostRanked / 2;
    const ordered = [...matching.slice(0, half), ...mentioned, ...matching.slice(half)].filter(
      ({ isMcp }) => isMcp,
    );
    return uniqBy(ordered, ({ name }) => name).slice(0, GATING.mostRanked);
  }

  private exposing(patterns: readonly string[], reason: string): Exposure[] {
    return patterns.flatMap((pattern) => this.resolver.resolve(pattern)).map((tool) => ({ ...tool, reason }));
  }

  private exposingLive(names: readonly string[], reason: string): Exposure[] {
    return names.flatMap((name) => this.toolbox.get(name) ?? []).map((tool) => ({ ...tool, reason }));
  }
}
