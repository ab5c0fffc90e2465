import { groupBy, unique } from '../base/collections';
import { isGlob, nameMatcher } from '../base/globs';
import { quoted } from '../base/wording';
import { type DocumentTerms, NO_TERMS } from '../text/termIndex';
import { mergeOver } from './config/layers';
import type { Config, SkillRule } from './config/schema';
import type { Discovery, EntryFile } from './discovery/discover';
import { type EntryFacts, weightOf } from './entries/facts';
import { readTriggerTests } from './entries/triggerTests';
import { addressesOf } from './names';
import type { ScanLog } from './scanLog';
import type { Entry } from './types';

export interface ReadEntry {
  file: EntryFile;
  facts: EntryFacts;
  terms: DocumentTerms;
}

export interface IndexedEntry {
  entry: Entry;
  terms: DocumentTerms;
}

/** Turns parsed files, in order of precedence, into entries: leaves out, settles name clashes, applies the config. */
export function assemble(
  read: readonly ReadEntry[],
  config: Config,
  { skillOverrides, disabledSkills }: Pick<Discovery, 'skillOverrides' | 'disabledSkills'>,
  log: ScanLog,
): { indexed: IndexedEntry[]; excluded: Entry[] } {
  const isExcluded = matcherOf(config.exclude);
  const configure = configurer(config);
  const disabled = new Set(disabledSkills);
  const holders = new Map<string, Entry>();
  const indexed: IndexedEntry[] = [];
  const excluded: Entry[] = [];
  for (const { file, facts, terms } of read) {
    const entry = toEntry(file, facts, log);
    const override = entry.kind === 'agent' ? undefined : skillOverrides[entry.name];
    if (isExcluded(entry)) {
      excluded.push(entry);
      continue;
    }
    if (override === 'off') continue;
    if (entry.kind === 'skill' && disabled.has(entry.name)) {
      // Once set-up's record is lost, the names that it wrote there look like the user's.
      log.report(entry.path, {
        severity: 'info',
        message: 'Left out by disabledSkills in Copilot’s settings.',
      });
      continue;
    }
    if (override === 'user-invocable-only') entry.manualOnly = true;
    configure(entry);
    settleName(entry, holders, log);
    indexed.push({ entry, terms: entry.shadowedBy === undefined ? terms : NO_TERMS });
  }
  return { indexed, excluded };
}

function toEntry(file: EntryFile, facts: EntryFacts, log: ScanLog): Entry {
  const { kind, scope, owner, pluginRoot, realPath: path } = file;
  const { weight = weightOf(facts.tokens), lifetime = 'single-use' } = facts;
  const tests = readTriggerTests({ path, name: facts.name }, log);
  // Several times quicker than a spread that is followed by more keys.
  return Object.assign({ kind, path, scope, owner, pluginRoot, alwaysOn: false }, facts, tests, {
    weight,
    lifetime,
  });
}

function settleName(entry: Entry, holders: Map<string, Entry>, log: ScanLog): void {
  const key = (): string => `${entry.kind === 'agent'} ${entry.name.toLowerCase()}`;
  let holder = holders.get(key());
  if (holder && entry.scope === 'plugin') {
    entry.name = `${entry.owner}:${entry.name}`;
    // No plugin outranks another, so both entries stay usable and routing chooses between them.
    if (holder.scope === 'plugin' && holder.owner !== entry.owner) holder = holders.get(key());
  }
  if (!holder) {
    holders.set(key(), entry);
    return;
  }
  entry.shadowedBy = holder.path;
  entry.alwaysOn = false;
  const isCopy = holder.description === entry.description && holder.tokens === entry.tokens;
  const message = `${quoted(holder.name)} is shadowed by ${isCopy ? 'a duplicate at ' : ''}${holder.path}.`;
  log.report(entry.path, { severity: isCopy ? 'info' : 'warning', message, line: 1 });
}

function configurer(config: Config): (entry: Entry) => void {
  const isAlwaysOn = matcherOf(config.always_on);
  const isManualOnly = matcherOf(config.manual_only);
  const assignments = [config.mcp_tools, config.tools.granted].flatMap((table) => Object.entries(table));
  const rules = [
    ...config.skills,
    ...assignments.map(([name, tools]): SkillRule => ({ name, mcp_tools: tools })),
  ];
  const rulesByName = groupBy(rules, ({ name }) => name.toLowerCase());
  const globRules = rules
    .filter(({ name }) => isGlob(name))
    .map((rule) => ({ rule, fits: matcherOf([rule.name]) }));
  return (entry) => {
    entry.alwaysOn = entry.kind !== 'agent' && isAlwaysOn(entry);
    entry.manualOnly ||= isManualOnly(entry);
    // A rule for `plugin:name` is the most exact, so it comes first, and one for a glob last.
    // A glob leaves agents out, since a tool for one widens its limits.
    const own = addressesOf(entry)
      .reverse()
      .flatMap((address) => rulesByName.get(address) ?? [])
      .concat(globRules.filter(({ fits }) => entry.kind !== 'agent' && fits(entry)).map(({ rule }) => rule));
    if (own.length === 0) return;
    const rule = own.reduceRight(mergeOver<SkillRule>);
    entry.triggers = unique([...(rule.triggers ?? []), ...entry.triggers]);
    entry.negativeTriggers = unique([...(rule.negative_triggers ?? []), ...entry.negativeTriggers]);
    entry.examples = unique([...(rule.examples ?? []), ...entry.examples]);
    entry.counterExamples = unique([...(rule.counter_examples ?? []), ...entry.counterExamples]);
    entry.conflicts = unique([...(rule.conflicts ?? []), ...entry.conflicts]);
    entry.tools = unique([...(rule.mcp_tools ?? []), ...entry.tools]);
    entry.declaredIntents = rule.intent_categories ?? entry.declaredIntents;
    entry.weight = rule.context_weight ?? entry.weight;
    entry.lifetime = rule.unload_after ?? entry.lifetime;
  };
}

function matcherOf(patterns: readonly string[]): (entry: Entry) => boolean {
  const matchers = patterns.map(nameMatcher);
  return (entry) => matchers.some((matches) => addressesOf(entry).some((address) => matches(address)));
}
