import { uniq } from 'es-toolkit';
import { type Topic, TOPICS } from '../../language/lexicon/topics';
import { pluginName } from '../../library/names';
import type { Entry } from '../../library/types';
import type { Catalog } from '../catalog';
import type { Toolbox } from '../toolbox';
import { DISPATCH } from '../tuning';
import type { Crew } from './crew';
import type { Handover } from './handover';
import type { Match } from './matches';
import { MEMORY_RECALL } from './routes';

/** What the user's routes bring to a turn. */
export interface Supplies {
  /** Supporting skills, each as sure as its route. The best first. */
  skills: { name: string; confidence: number }[];
  plugins: string[];
  /** As patterns. */
  tools: string[];
  docs: string[];
  notes: string[];
}

const MEMORY_NAME = /memor(?:y|ies)|recall/i;
const COMPUTER_MEMORY = /leak|heap|alloc|garbage|[cg]pu|\bram\b|cache|profil|usage|safety|forensic/i;

export function suppliesOf(catalog: Catalog, matches: readonly Match[], handover: Handover): Supplies {
  const floor =
    catalog.config.dispatch.confidence_config?.filter_threshold ?? DISPATCH.thresholds.filter_threshold;
  const kept = matches.filter(({ confidence }) => confidence >= floor);
  const rules = kept.flatMap(({ route }) => route.rule ?? []);
  const primary = (handover.primary ?? kept.find(({ route }) => route.rule))?.route.rule;
  const primaryPlugins = (primary?.plugins ?? []).map(pluginName);
  const servers = catalog.registry.servers.filter(
    ({ plugin }) => plugin && primaryPlugins.includes(pluginName(plugin)),
  );
  const docs = uniq(rules.flatMap((rule) => rule.docs ?? []));
  return {
    skills: kept.flatMap(({ route, confidence }) =>
      (route.rule?.skills ?? []).filter((name) => catalog.skill(name)).map((name) => ({ name, confidence })),
    ),
    plugins: uniq(rules.flatMap((rule) => rule.plugins ?? []).map(pluginName)),
    tools: uniq([...(primary?.tools ?? []), ...servers.map(({ name }) => `${name}/*`)]),
    docs: docs.filter((path) => catalog.registry.docs.some(({ name }) => name === path)),
    notes: uniq(rules.flatMap((rule) => rule.notes ?? [])),
  };
}

/** The agent that waits for confirmation, the optional ones, and those of the other routes and domains. */
export function suggest(
  catalog: Catalog,
  crew: Crew,
  matches: readonly Match[],
  { agent, offered, primary, orchestrate }: Handover,
  domains: readonly string[],
): string[] {
  const optional = (primary?.route.rule?.optional_agents ?? []).map((name) => catalog.agent(name));
  const isUnderway = agent !== null || offered !== undefined;
  const topics = domains.filter((domain): domain is Topic => isUnderway && Object.hasOwn(TOPICS, domain));
  const others = [
    ...matches.filter(({ band }) => band === 'dispatched' || band === 'offered').map((match) => match.agent),
    ...topics.map((topic) => crew.agentFor([topic])),
  ];
  const namesOf = (agents: (Entry | undefined)[]): string[] =>
    uniq(agents.flatMap((each) => (each && each.name !== agent ? each.name : [])));
  const wanted = namesOf([offered, ...optional]);
  const all = uniq([...wanted, ...namesOf(others)]);
  // The orchestrator plans with all of them.
  return orchestrate ? all : all.slice(0, Math.max(wanted.length, DISPATCH.mostSuggested));
}

/** A memory skill or tool, where the config or the request calls for one. */
export function memoryFor(catalog: Catalog, matches: readonly Match[], toolbox: Toolbox): string | undefined {
  const recalls = matches.some(({ route, band }) => route.name === MEMORY_RECALL && band !== 'filtered');
  if (!recalls && !catalog.config.dispatch.auto_detect_config?.always_check_memory) return undefined;
  const tools = toolbox.tools.filter(isMemory);
  const tool = tools.find(({ name }) => /search|recall|read/i.test(name)) ?? tools[0];
  return (catalog.derive(memorySkill) ?? tool)?.name;
}

function memorySkill({ skills }: Catalog): Entry | undefined {
  return skills.find((skill) => !skill.manualOnly && isMemory(skill));
}

function isMemory({ name, description }: Pick<Entry, 'name' | 'description'>): boolean {
  return MEMORY_NAME.test(name) && !COMPUTER_MEMORY.test(`${name} ${description}`);
}
