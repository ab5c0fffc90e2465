import { sumBy, uniqBy } from 'es-toolkit';
import { quoted } from '../../base/wording';
import type { Config } from '../../library/config/schema';
import type { Entry } from '../../library/types';
import type { Catalog } from '../catalog';
import type { Candidate, Skip } from '../decision';
import type { HostLimits } from '../input';
import { areBothSides } from '../loading/conflicts/between';
import { declarationsIn, type Veto } from '../ranking/declared';
import { type RankedEntry, rankEntries, skillCorpus, toCandidate } from '../ranking/entries';
import { chanceAlone, percent, scoreOf } from '../ranking/odds';
import type { Reading } from '../request/reading';
import { SELECTION } from '../tuning';
import { teamFor } from './team';

export interface Selection {
  /** What to load, the best first. */
  picks: Candidate[];
  /** The ten best, whatever was decided. */
  candidates: Candidate[];
  options: string[];
  offer?: string;
  shortlist: string[];
  assumed: string[];
  skipped: Skip[];
  /** The skills that the request asks for by name. */
  named: Entry[];
  vetoes: Map<Entry, Veto>;
}

export interface SelectionContext extends Pick<HostLimits, 'canAsk' | 'loadsFrom'> {
  similarities?: Float32Array;
  favouredPlugins?: readonly string[];
}

interface Judgement {
  picks?: RankedEntry[];
  options?: RankedEntry[];
  offer?: RankedEntry;
}

const REMEDIES: Record<Veto['by'], string> = {
  'negative trigger': 'Leave those words out, or take them off its negative_triggers.',
  'counter-example': 'Take the request off its counter_examples.',
};

export function selectSkills(catalog: Catalog, reading: Reading, context: SelectionContext = {}): Selection {
  const { similarities, favouredPlugins, canAsk = true, loadsFrom = 0 } = context;
  const routing = canAsk ? catalog.config.routing : { ...catalog.config.routing, mode: 'auto' as const };
  const ranked = rankEntries(catalog, 'skills', reading, { similarities, favouredPlugins });
  const corpus = catalog.derive(skillCorpus);
  const declared = declarationsIn(corpus, reading);
  // The similarities are to the whole request, so its parts are ranked on words alone.
  const parts = reading.parts.map((task) =>
    rankEntries(catalog, 'skills', reading, { task, favouredPlugins, most: SELECTION.examinedForPart }),
  );
  const team = teamFor(
    ranked,
    parts,
    (a, b) => areBothSides(catalog, a, b, reading.names),
    reading.steps.length,
  )
    .filter(({ confidence, isWanted }) =>
      declared.taught.size > 0 ? isWanted : confidence >= routing.disambiguation_threshold,
    )
    .sort((a, b) => b.points - a.points);
  const {
    picks: judged = [],
    options = [],
    offer,
  } = team.length > 1 ? { picks: team } : judge(ranked, routing);
  const wanted = judged.filter(({ confidence }) => confidence >= loadsFrom);
  const picks = wanted.slice(0, routing.max_skills);
  const candidates = uniqBy([...judged, ...ranked], ({ item }) => item).slice(0, SELECTION.candidates);

  const isSkill = (at: number): boolean => corpus.items[at]!.kind !== 'agent';
  const named = [...declared.askedFor].filter(isSkill).map((at) => corpus.items[at]!);
  const vetoes = new Map(
    [...declared.vetoes].filter(([at]) => isSkill(at)).map(([at, veto]) => [corpus.items[at]!, veto]),
  );
  const passedOver = candidates.filter(
    (each) =>
      (each.points >= SELECTION.notableScore || judged.includes(each)) &&
      ![...picks, ...options].includes(each),
  );
  const ordered = uniqBy([...judged, ...ranked], ({ item }) => item);
  return {
    picks: picks.map(toCandidate),
    candidates: candidates.map(toCandidate),
    options: options.map(nameOf),
    offer: offer && nameOf(offer),
    shortlist: shortlistOf(ordered, picks).map(nameOf),
    assumed: picks.filter(({ confidence }) => confidence < routing.auto_load_threshold).map(nameOf),
    skipped: [
      ...[...vetoes].slice(0, SELECTION.candidates).map(([{ name }, { by, phrase }]) => ({
        name,
        reason: `${by} ${quoted(phrase)}`,
        remedy: REMEDIES[by],
      })),
      ...named
        .filter(({ manualOnly }) => manualOnly)
        .map(({ name }) => ({ name, reason: 'it loads only by hand' })),
      ...passedOver.map((each) =>
        skipOf(each, picks[0], wanted.includes(each) ? routing.max_skills : undefined),
      ),
    ],
    named,
    vetoes,
  };
}

/** For the model's own search in mid-task. */
export function findSkills(catalog: Catalog, reading: Reading, similarities?: Float32Array): Candidate[] {
  return rankEntries(catalog, 'skills', reading, { similarities })
    .slice(0, SELECTION.candidates)
    .map(toCandidate)
    .filter(({ score }) => score >= SELECTION.found);
}

/** The confidence table, under each of the three modes. */
function judge(ranked: readonly RankedEntry[], routing: Config['routing']): Judgement {
  const [best] = ranked;
  if (!best) return {};
  const floor = Math.min(SELECTION.plausible, routing.disambiguation_threshold);
  // Near-ties split their probability, so judge each by what it would have with no rival.
  const isPlausible = ({ confidence, points, isAlternative }: RankedEntry): boolean =>
    !isAlternative &&
    (confidence >= floor ||
      (percent(chanceAlone(points)) >= floor && best.points - points <= SELECTION.level));
  if (!isPlausible(best)) return {};
  if (routing.mode === 'auto') return { picks: [best] };

  const fitsToo = ({ points, covers }: RankedEntry): boolean =>
    points >= SELECTION.notableScore && [...best.covers].every((stem) => covers.has(stem));
  const options = ranked
    .filter((each) => isPlausible(each) || (routing.mode === 'ask' && !best.isWanted && fitsToo(each)))
    .slice(0, SELECTION.options);
  const isTossUp = options.some(
    (other) => best.confidence - other.confidence <= SELECTION.tossUp && other !== best,
  );
  const isSure = best.confidence >= routing.disambiguation_threshold;
  if (options.length > 1 && (routing.mode === 'ask' || isTossUp || !isSure)) return { options };
  return isSure ? { picks: [best] } : { offer: best };
}

/** One skill for each job that may be wanted. The list is shown only where one of them is likely enough to help. */
function shortlistOf(ranked: readonly RankedEntry[], picks: readonly RankedEntry[]): RankedEntry[] {
  const listed = ranked
    .filter(
      (each) => !picks.includes(each) && !each.isAlternative && each.confidence >= SELECTION.shortlisted,
    )
    .slice(0, SELECTION.shortlist);
  return sumBy(listed, ({ confidence }) => confidence) >= SELECTION.shortlistShown ? listed : [];
}

function skipOf(
  { item: { name }, points, confidence }: RankedEntry,
  winner?: RankedEntry,
  limit?: number,
): Skip {
  if (limit !== undefined)
    return { name, reason: `max_skills is ${limit}`, remedy: 'Raise routing.max_skills in the config.' };
  if (!winner) return { name, reason: `confidence ${confidence} is too low to load` };
  return {
    name,
    reason: `${nameOf(winner)} is the better match (${scoreOf(winner.points)} to ${scoreOf(points)})`,
  };
}

function nameOf({ item }: RankedEntry): string {
  return item.name;
}
