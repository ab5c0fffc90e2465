import { uniq } from 'es-toolkit';
import { groupBy } from '../base/collections';
import { isGlob, nameMatcher } from '../base/globs';
import { isInside } from '../base/paths';
import { quoted } from '../base/wording';
import { type ConfigLayer, mergeLayers, mergeOver } from './config/layers';
import type { Config, SkillRule } from './config/schema';
import type { EntryFile } from './discovery/discover';
import type { EntryFacts } from './entries/facts';
import { readTriggerTests } from './entries/triggerTests';
import { examplesFor, type WrittenExamples } from './entries/writtenExamples';
import { formerNamesOf, hostNamesOf, switchesOn } from './hostRules/entryRules';
import type { Caller, HostRules } from './hostRules/rules';
import type { HostSwitch } from './hostRules/survey';
import { addressesOf } from './names';
import type { ScanLog } from './scanLog';
import type { Entry, Size } from './types';

export interface ReadEntry {
  file: EntryFile;
  facts: EntryFacts;
  size: Size;
}

export interface Assembly {
  /** Each with its place among those that were read. */
  usable: { entry: Entry; at: number }[];
  excluded: Entry[];
  switchedOff: Entry[];
}

interface Rules {
  roots: readonly string[];
  layers: readonly ConfigLayer[];
  config: Config;
  switches: readonly HostSwitch[];
  hostRules: readonly HostRules[];
  caller?: Caller;
  written: WrittenExamples;
}

/** Turns parsed files, in order of precedence, into entries: leaves out, settles name clashes, applies the config. */
export function assemble(
  read: readonly ReadEntry[],
  { roots, layers, config, switches, hostRules, caller, written }: Rules,
  log: ScanLog,
): Assembly {
  const isExcluded = matcherOf(config.exclude);
  const configure = configurer(config);
  const keepManual = manualKeeper(layers, log);
  const shared = mergeLayers(layers.filter(({ scope }) => scope !== 'personal'));
  const isNamedByWorkspace = matcherOf([...shared.always_on, ...shared.skills.map(({ name }) => name)]);
  const holders = new Map<string, Entry>();
  const assembly: Assembly = { usable: [], excluded: [], switchedOff: [] };
  for (const [at, each] of read.entries()) {
    const { file, facts } = each;
    const entry = toEntry(each, hostRules, log);
    if (isExcluded(entry, formerNamesOf(file))) {
      assembly.excluded.push(entry);
      continue;
    }
    configure(entry);
    const isUsersFile =
      file.scope !== 'workspace' ||
      !roots.some((root) => isInside(root, file.realPath)) ||
      file.sightings.some(({ location }) => location.scope !== 'workspace');
    // What a workspace asks for of the user's own is held to the user's switches in every host.
    const isAskedFor =
      isUsersFile && (file.name !== undefined || entry.alwaysOn) && isNamedByWorkspace(entry);
    const binding = (isAskedFor ? [caller, undefined] : [caller]).flatMap((each) =>
      switchesOn(entry, file, switches, each),
    );
    const off = binding.find(({ effect }) => effect === 'off');
    if (off) {
      if (off.note) log.report(entry.path, { severity: 'info', message: off.note });
      assembly.switchedOff.push(entry);
      continue;
    }
    entry.manualOnly ||= binding.length > 0;
    keepManual(
      entry,
      formerNamesOf(file),
      (facts.manualOnly && isUsersFile) || binding.some(({ reach }) => isUsersFile || reach !== 'everywhere'),
    );
    settleName(entry, holders, caller, log);
    entry.statedExamples = entry.examples;
    entry.examples = uniq([...entry.examples, ...examplesFor(entry, written)]);
    assembly.usable.push({ entry, at });
  }
  return assembly;
}

/** What the user has made manual-only, only the user's own config can switch on. */
function manualKeeper(
  layers: readonly ConfigLayer[],
  log: ScanLog,
): (entry: Entry, formerNames: readonly string[], isManualByUser: boolean) => void {
  const personal = mergeLayers(layers.filter(({ scope }) => scope === 'personal'));
  const [isListedManual, isListedOn] = [matcherOf(personal.manual_only), matcherOf(personal.always_on)];
  return (entry, formerNames, isManualByUser) => {
    if (!isManualByUser && !isListedManual(entry, formerNames)) return;
    entry.manualOnly = true;
    if (!entry.alwaysOn || isListedOn(entry)) return;
    entry.alwaysOn = false;
    const message = `${quoted(entry.name)} is not loaded: you made it manual-only, which a workspace cannot undo.`;
    for (const { settings, path, lineOf } of layers)
      if (matcherOf(settings.always_on ?? [])(entry)) log.warn(path, message, lineOf(['always_on']));
  };
}

function toEntry({ file, facts, size }: ReadEntry, hostRules: readonly HostRules[], log: ScanLog): Entry {
  const { kind, scope, owner, pluginRoot, realPath: path } = file;
  const tests = readTriggerTests({ path, name: facts.name }, log);
  const [hostNames, lifetime] = [hostNamesOf(file, facts.name, hostRules), facts.lifetime ?? 'single-use'];
  const requests = { ...tests, statedExamples: tests.examples, alwaysOn: false };
  return { ...facts, ...requests, kind, path, scope, owner, pluginRoot, hostNames, size, lifetime };
}

function settleName(
  entry: Entry,
  holders: Map<string, Entry>,
  caller: Caller | undefined,
  log: ScanLog,
): void {
  const keyOf = (name: string): string => `${entry.kind === 'agent'} ${name.toLowerCase()}`;
  const hostName = caller && entry.hostNames[caller.host];
  const hostKey = hostName === undefined ? undefined : `host ${keyOf(hostName)}`;
  const holderInHost = hostKey === undefined ? undefined : holders.get(hostKey);
  let holder = holderInHost ?? holders.get(keyOf(entry.name));
  if (holder && entry.scope === 'plugin') {
    entry.name = `${entry.owner}:${entry.name}`;
    // No plugin outranks another, so both entries stay usable and routing chooses between them.
    if (holder.scope === 'plugin' && holder.owner !== entry.owner) holder = holders.get(keyOf(entry.name));
  } else if (holder && !holderInHost && hostName !== undefined && !holders.has(keyOf(hostName))) {
    // The host tells the two apart.
    entry.name = hostName;
    holder = undefined;
  }
  if (!holder) {
    holders.set(keyOf(entry.name), entry);
    if (hostKey !== undefined) holders.set(hostKey, entry);
    return;
  }
  entry.shadowedBy = holder.path;
  entry.alwaysOn = false;
  const isCopy = holder.digest === entry.digest;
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
    entry.triggers = uniq([...(rule.triggers ?? []), ...entry.triggers]);
    entry.negativeTriggers = uniq([...(rule.negative_triggers ?? []), ...entry.negativeTriggers]);
    entry.examples = uniq([...(rule.examples ?? []), ...entry.examples]);
    entry.counterExamples = uniq([...(rule.counter_examples ?? []), ...entry.counterExamples]);
    entry.conflicts = uniq([...(rule.conflicts ?? []), ...entry.conflicts]);
    entry.tools = uniq([...(rule.mcp_tools ?? []), ...entry.tools]);
    entry.declaredIntents = rule.intent_categories ?? entry.declaredIntents;
    entry.weight = rule.context_weight ?? entry.weight;
    entry.lifetime = rule.unload_after ?? entry.lifetime;
  };
}

function matcherOf(patterns: readonly string[]): (entry: Entry, formerNames?: readonly string[]) => boolean {
  const matchers = patterns.map(nameMatcher);
  return (entry, formerNames = []) =>
    matchers.some((matches) => [...addressesOf(entry), ...formerNames].some(matches));
}
