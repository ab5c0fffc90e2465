import { uniq, upperFirst } from 'es-toolkit';
import { compareText, getOrCreate, groupBy } from '../../base/collections';
import {
  cutTo,
  dotted,
  firstFew,
  narrowed,
  type Report,
  type Row,
  section,
  sentence,
} from '../../base/report';
import { clipped, counted, listed } from '../../base/wording';
import { gatingModeOf } from '../../library/config/gating';
import { sourceOf } from '../../library/names';
import type { Entry } from '../../library/types';
import type { Catalog } from '../../routing/catalog';
import { weightOf } from '../../routing/loading/claims';
import { type Conflict, conflictBetween } from '../../routing/loading/conflicts/between';
import { conflictMap } from '../../routing/loading/conflicts/map';
import { ToolResolver } from '../../routing/loading/gating/resolver';
import type { Toolbox } from '../../routing/toolbox';
import type { Status } from '../../state/status';
import { reasonRow } from '../../workspace/reports/log';
import { ENTRY_STATES, type EntryState } from './entryStates';

const MOST_ROWS = 15;
const LONGEST_DETAIL = 120;

export function stateOf(entry: Entry, { catalog, loaded, lastTurn }: Status): EntryState {
  const isAgent = entry.kind === 'agent';
  const answersToName = (isAgent ? catalog.agent(entry.name) : catalog.skill(entry.name)) === entry;
  const skill = answersToName && !isAgent ? loaded.find(({ name }) => name === entry.name) : undefined;
  if (skill) return skill.cause === 'pinned' ? 'pinned' : 'loaded';
  if (entry.shadowedBy !== undefined) return 'shadowed';
  const last = lastTurn?.decision;
  if (isAgent ? last?.dispatch.agent === entry.name : last?.skills.some(({ name }) => name === entry.name))
    return 'last turn';
  if (!isAgent && loaded.some(({ name }) => conflictBetween(catalog, catalog.requireSkill(name), entry)))
    return 'in conflict';
  return entry.manualOnly ? 'manual-only' : 'unloaded';
}

export function skillsReport(status: Status, filter: string): Report {
  const { entries, diagnostics } = status.catalog.registry;
  const skills = entries.filter(({ kind }) => kind !== 'agent');
  const byState = groupBy(skills, (entry) => stateOf(entry, status));
  const rowOf = (entry: Entry): Row => ({
    label: entry.name,
    text: dotted(counted(entry.size.tokens, 'token'), entry.alwaysOn && 'always on'),
    detail: entry.shadowedBy === undefined ? triggersOf(entry) : `by ${entry.shadowedBy}`,
  });
  const broken = diagnostics
    .filter(({ severity }) => severity === 'error')
    .map(({ path, message }) => ({ text: path, detail: message }));
  const sections = [
    ...section('Always on', [{ label: 'Context Router', text: 'the router itself' }]),
    ...ENTRY_STATES.flatMap((state) => section(upperFirst(state), (byState.get(state) ?? []).map(rowOf))),
    ...section('Broken', broken),
  ];
  return {
    title: counted(status.catalog.skills.length, 'skill'),
    sections: narrowed(sections, filter, MOST_ROWS),
  };
}

export function registryReport({ catalog }: Status, filter: string): Report {
  const rivals = rivalsByName(catalog);
  const rowOf = (entry: Entry): Row => {
    const conflicts = entry.kind === 'agent' ? undefined : rivals.get(entry.name);
    return {
      label: entry.name,
      text: dotted(entry.kind, weightOf(entry), sourceOf(entry)),
      detail: dotted(
        triggersOf(entry),
        conflicts && clipped(`Conflicts: ${conflicts.join(', ')}`, LONGEST_DETAIL),
      ),
    };
  };
  const usable = [...catalog.skills, ...catalog.agents];
  if (usable.length === 0) return sentence('Nothing is installed yet.');
  const groups = [...groupBy(usable, ({ capability }) => capability)].sort(([a], [b]) => compareText(a, b));
  const sections = groups.flatMap(([capability, entries]) => section(capability, entries.map(rowOf)));
  // A long list is for the sidebar. Chat gets a line for each capability, and the entries of a filter.
  const overview = groups.map(([capability, entries]) => ({
    label: capability,
    text: firstFew(entries.map(({ name }) => name)),
  }));
  const isLong = usable.length > MOST_ROWS && filter.trim() === '';
  const hint = sentence('Add words after /registry to see triggers, weights and conflicts.').sections;
  const shown = isLong
    ? [{ rows: overview }, ...hint]
    : cutTo(MOST_ROWS, narrowed(sections, filter, MOST_ROWS));
  return { title: counted(usable.length, 'entry', 'entries'), sections: shown };
}

export function conflictsReport({ catalog, loaded }: Status, filter: string): Report {
  const mark = (name: string): string =>
    loaded.some((skill) => skill.name === name) ? `${name} (loaded)` : name;
  const conflicts = catalog.derive(conflictMap);
  const groups = groupBy(conflicts, ({ kind }) => (kind === 'declared' ? 'Declared' : 'Inferred'));
  const rowOf = ({ first, second, reason }: Conflict): Row => ({
    text: `${mark(first)} ↔ ${mark(second)}`,
    detail: reason,
  });
  const sections = [...groups].flatMap(([heading, group]) => section(heading, group.map(rowOf)));
  const shown = narrowed(sections, filter, MOST_ROWS, 'Any skills can load together.');
  return { title: counted(conflicts.length, 'conflict'), sections: shown };
}

export interface ToolState {
  name: string;
  description: string;
  /** `exposed` holds for the next turn too. */
  state: 'exposed' | 'last turn' | 'hidden';
  reason: string;
  /** Each entry that it is assigned to, with the pattern that does so. */
  owners: { name: string; pattern: string }[];
}

/** Every gated tool, and for which skill it is there. */
export function toolStatesOf({ catalog, loaded, lastTurn }: Status, toolbox: Toolbox): ToolState[] {
  const resolver = new ToolResolver(toolbox, catalog.registry.servers);
  const ownersOf = new Map<string, ToolState['owners']>();
  for (const entry of [...catalog.skills, ...catalog.agents])
    for (const pattern of entry.tools)
      for (const { name } of resolver.resolve(pattern))
        getOrCreate(ownersOf, name, () => []).push({ name: entry.name, pattern });
  const always = catalog.config.tools.always.flatMap((pattern) => resolver.resolve(pattern));
  const { tools: lastTools = [], gating } = { ...lastTurn?.decision };
  return toolbox.tools.flatMap((tool): ToolState[] => {
    const { name, description } = tool;
    const owners = ownersOf.get(name) ?? [];
    const skills = uniq(owners.map((owner) => owner.name));
    const assignment =
      skills.length > 0 ? clipped(`assigned to ${listed(skills)}`, LONGEST_DETAIL) : 'assigned to no skill';
    const as = (state: ToolState['state'], reason = assignment): ToolState[] => [
      { name, description, state, reason, owners },
    ];
    if (always.includes(tool)) return as('exposed', 'tools.always in the config');
    if (loaded.some((skill) => skills.includes(skill.name))) return as('exposed');
    if (lastTools.includes(name)) return as('last turn', gating?.reasons[lastTools.indexOf(name)]);
    return tool.isMcp || skills.length > 0 ? as('hidden') : [];
  });
}

export function gatingSentence({ config }: Catalog): string {
  return gatingModeOf(config) === 'strict'
    ? 'Strict gating: the model sees only the tools that are assigned to a loaded skill.'
    : 'Ranked gating: the model sees assigned tools, and the few that match the request.';
}

export function noToolsSentence({ registry }: Catalog): string {
  const servers = uniq(registry.servers.map(({ name }) => name));
  return servers.length > 0
    ? `No MCP server offers a tool yet. The editor starts ${firstFew(servers)} with the first chat request, or from MCP: List Servers.`
    : 'No MCP server is configured. Add one from MCP: List Servers.';
}

export function toolsReport(status: Status, toolbox: Toolbox, filter: string): Report {
  const tools = toolStatesOf(status, toolbox);
  const rowsOf = (wanted: ToolState['state']): Row[] =>
    tools.filter(({ state }) => state === wanted).map(reasonRow);
  const lists = [
    ...section('Still exposed', rowsOf('exposed')),
    ...section('Exposed on the last turn', rowsOf('last turn')),
    ...section('Hidden', rowsOf('hidden')),
  ];
  const shown = narrowed(lists, filter, MOST_ROWS, noToolsSentence(status.catalog));
  return {
    title: counted(tools.length, 'gated tool'),
    sections: [{ rows: [{ text: gatingSentence(status.catalog) }] }, ...shown],
  };
}

function rivalsByName(catalog: Catalog): Map<string, string[]> {
  const rivals = new Map<string, string[]>();
  for (const { first, second } of catalog.derive(conflictMap)) {
    getOrCreate(rivals, first, () => []).push(second);
    getOrCreate(rivals, second, () => []).push(first);
  }
  return rivals;
}

function triggersOf({ triggers }: Entry): string | undefined {
  return triggers.length > 0 ? clipped(`Triggers: ${triggers.join(', ')}`, LONGEST_DETAIL) : undefined;
}
