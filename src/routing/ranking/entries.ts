import { sumBy, uniq } from 'es-toolkit';
import { compareText } from '../../base/collections';
import { ACTIVITIES, type Activity, FORMLESS } from '../../language/lexicon/activities';
import { addressesOf, bareName } from '../../library/names';
import type { Entry } from '../../library/types';
import type { Catalog } from '../catalog';
import type { Candidate } from '../decision';
import type { Reading } from '../request/reading';
import { REQUEST, SELECTION } from '../tuning';
import { Corpus } from './corpus';
import { percent, scoreOf } from './odds';
import { preferencesFor } from './preferences';
import { rank, type Ranked, type RankOptions } from './rank';

export interface RankedEntry extends Ranked<Entry> {
  /** In percent: its chance, and that of the entries that it stands for. */
  confidence: number;
  /** Whether a better entry does the same job, and therefore holds this one's chance too. */
  isAlternative: boolean;
}

export interface EntryOptions extends Pick<RankOptions<Entry>, 'task' | 'similarities' | 'most'> {
  favouredPlugins?: readonly string[];
}

export function skillCorpus(catalog: Catalog): Corpus<Entry> {
  return corpusOf(catalog, new Set(catalog.skills.filter(({ manualOnly }) => !manualOnly)));
}

export function agentCorpus(catalog: Catalog): Corpus<Entry> {
  return corpusOf(catalog, new Set(catalog.agents.filter(({ manualOnly }) => !manualOnly)), true);
}

/** The best matches first. Of entries that would do the same job, one leads and holds the confidence of all. */
export function rankEntries(
  catalog: Catalog,
  kind: 'skills' | 'agents',
  reading: Reading,
  options: EntryOptions = {},
): RankedEntry[] {
  const { bonusesOf, placeInRule, priorityOf } = preferencesFor(
    catalog,
    reading.files,
    options.favouredPlugins,
  );
  const corpus = catalog.derive(kind === 'skills' ? skillCorpus : agentCorpus);
  const inPlay = [
    ...reading.names,
    ...(catalog.config.routing.mode === 'context' ? reading.fileTechnologies : []),
  ];
  const isSpecialist = ({ item: { purpose } }: Ranked<Entry>): boolean =>
    purpose.technologies.length > 0 && purpose.technologies.every((name) => inPlay.includes(name));
  const byPreference = (a: Ranked<Entry>, b: Ranked<Entry>): number =>
    placeInRule(a.item) - placeInRule(b.item) ||
    priorityOf(a.item) - priorityOf(b.item) ||
    (isGeneral(a) || isGeneral(b) ? Number(isSpecialist(b)) - Number(isSpecialist(a)) : 0);
  let left = rank(corpus, reading, {
    ...options,
    model: catalog.models[kind],
    stack: catalog.registry.stack,
    bonusesOf,
  }).sort(
    (a, b) =>
      Math.round(b.points) - Math.round(a.points) ||
      byPreference(a, b) ||
      b.triggers.length - a.triggers.length ||
      Number(a.item.kind === 'command') - Number(b.item.kind === 'command') ||
      b.points - a.points ||
      a.item.characters - b.item.characters ||
      compareText(a.item.name, b.item.name),
  );

  const pools: Ranked<Entry>[][] = [];
  for (let top = left[0]; top; top = left[0]) {
    const best = top;
    // Entries that do the same job differ in points only by their wording, so the user's preferences order them.
    // If those preferences break a near-tie, merge both probabilities too.
    const pool = left.filter(
      (other) =>
        other === best ||
        (best.points - other.points <
          SELECTION.alikeWithin * (isSpecialist(other) && isGeneral(best) ? 2 : 1) &&
          doSameJob(best, other, reading)) ||
        (best.points - other.points <= SELECTION.level && byPreference(best, other) !== 0),
    );
    pools.push(pool.sort(byPreference));
    left = left.filter((other) => !pool.includes(other));
  }
  const chanceOf = (pool: readonly Ranked<Entry>[]): number => sumBy(pool, ({ chance }) => chance);
  // Sum the probabilities only for general skills. Many weak matches from one vendor are not one strong match.
  const weightOf = (pool: readonly Ranked<Entry>[]): number =>
    isGeneral(pool[0]!) ? chanceOf(pool) : Math.max(...pool.map(({ chance }) => chance));
  return pools
    .sort((a, b) => weightOf(b) - weightOf(a))
    .flatMap((pool) =>
      pool.map((each, at) => ({
        ...each,
        confidence: percent(at === 0 ? chanceOf(pool) : each.chance),
        isAlternative: at > 0,
      })),
    );
}

export function toCandidate({ item, points, confidence, evidence }: RankedEntry): Candidate {
  return { name: item.name, score: scoreOf(points), confidence, evidence: evidence() };
}

/** The stems by which entries name their products. */
export function productNameStemsIn({ skills, agents }: Catalog): Set<string> {
  return new Set([...skills, ...agents].flatMap(({ purpose }) => purpose.productNameStems));
}

/** Whether the second could stand in for the first, as one of three code reviewers could. */
function doSameJob(first: Ranked<Entry>, second: Ranked<Entry>, { activities }: Reading): boolean {
  const [a, b] = [first.item, second.item];
  if (bareName(a) === bareName(b) || (a.description !== '' && a.description === b.description)) return true;
  const [topic] = Object.keys(a.purpose.topics);
  const isSameTopic = topic !== undefined && topic === Object.keys(b.purpose.topics)[0];
  const isSharedActivity = (activity: Activity): boolean =>
    !FORMLESS.includes(activity) &&
    (isSameTopic || (activities[activity] ?? 0) >= REQUEST.likely) &&
    Math.min(a.purpose.activities[activity] ?? 0, b.purpose.activities[activity] ?? 0) >= REQUEST.likely;
  if (Math.min(first.applies, second.applies) >= REQUEST.likely && ACTIVITIES.some(isSharedActivity))
    return true;
  if (!isSameTopic) return false;
  const [ours, theirs] = [a.purpose.technologies, b.purpose.technologies];
  const areRivalStacks = ours.length > 0 && theirs.length > 0 && !ours.some((name) => theirs.includes(name));
  return (
    !areRivalStacks && first.covers.size > 0 && [...first.covers].every((stem) => second.covers.has(stem))
  );
}

function isGeneral({ item }: Ranked<Entry>): boolean {
  return item.purpose.general >= REQUEST.likely;
}

function corpusOf({ registry }: Catalog, eligible: ReadonlySet<Entry>, isForAgents = false): Corpus<Entry> {
  return new Corpus(
    registry.entries,
    registry.index,
    (entry) => eligible.has(entry),
    (entry) => {
      if (!entry.shadowedBy) return uniq([...addressesOf(entry), bareName(entry).toLowerCase()]);
      // A plugin's entry that lost its name still answers to `plugin:name`.
      return entry.manualOnly || (entry.kind === 'agent') !== isForAgents ? [] : addressesOf(entry);
    },
  );
}
