import { uniqueBy } from '../base/collections';
import { quoted } from '../base/wording';
import type { Config } from '../registry/config/schema';
import type { Entry } from '../registry/types';
import type { Catalog } from './catalog';
import { areBothSides } from './conflicts/between';
import type { Candidate, Decision, Skip } from './decision';
import { declarationsIn } from './ranking/declared';
import { type RankedEntry, rankEntries } from './ranking/entries';
import { teamFor } from './selection/companions';
import type { Signals } from './signals';
import { POINTS, SELECTION } from './tuning';

export interface Selection {
  action: Decision['action'];
  /** What to load, the best first. */
  picks: Candidate[];
  /** The ten best, whatever was decided. */
  candidates: Candidate[];
  options: string[];
  offer?: string;
  assumed: string[];
  skipped: Skip[];
  /** The skills that the request asks for by name. */
  named: string[];
  /** The entries that a negative trigger rules out. */
  vetoed: Entry[];
}

export interface SelectionContext {
  similarities?: Float32Array;
  favouredPlugins?: readonly string[];
  /** Selects as mode `auto` would. */
  unasked?: boolean;
}

interface Verdict {
  picks?: RankedEntry[];
  options?: RankedEntry[];
  offer?: RankedEntry;
}

export function selectSkills(catalog: Catalog, signals: Signals, context: SelectionContext = {}): Selection {
  const { routing } = catalog.config;
  const among = catalog.derive(routableSkills);
  const ranked = rankEntries(catalog, signals, { ...context, among });
  // The similarities are to the whole request, so its parts are ranked on words alone.
  const parts = signals.parts.map((part) =>
    rankEntries(catalog, signals, { among, part, favouredPlugins: context.favouredPlugins }),
  );
  const team = teamFor(ranked, parts, (a, b) => areBothSides(catalog, a, b, signals.stems))
    .filter(({ confidence }) => confidence >= routing.disambiguation_threshold)
    .sort((a, b) => b.score - a.score);
  const {
    picks: wanted = [],
    options = [],
    offer,
  } = team.length > 1
    ? { picks: team }
    : judge(ranked, context.unasked ? { ...routing, mode: 'auto' } : routing);
  const picks = wanted.slice(0, routing.max_skills);
  const candidates = uniqueBy([...wanted, ...ranked], ({ name }) => name).slice(0, SELECTION.candidates);
  const { named, vetoes } = declarationsIn(catalog, signals);
  const namedSkills = [...named].filter(({ kind }) => kind !== 'agent');

  const passedOver = candidates.filter(
    (each) =>
      (each.score >= SELECTION.notableScore || wanted.includes(each)) &&
      ![...picks, ...options].includes(each),
  );
  const skipOf = (each: RankedEntry): Skip => {
    const { name, score, confidence } = each;
    if (wanted.includes(each))
      return {
        name,
        reason: `max_skills is ${routing.max_skills}`,
        remedy: 'Raise routing.max_skills in the config.',
      };
    if (!picks[0]) return { name, reason: `confidence ${confidence} is too low to load` };
    return { name, reason: `${picks[0].name} is the better match (${picks[0].score} to ${score})` };
  };
  return {
    action: picks.length > 0 ? 'load' : options.length > 0 ? 'ask' : 'none',
    picks: picks.map(toCandidate),
    candidates: candidates.map(toCandidate),
    options: options.map(({ name }) => name),
    offer: offer?.name,
    assumed: picks
      .filter(({ confidence }) => confidence < routing.auto_load_threshold)
      .map(({ name }) => name),
    skipped: [
      ...[...vetoes]
        .filter(([{ kind }]) => kind !== 'agent')
        .map(([{ name }, phrase]) => ({
          name,
          reason: `negative trigger ${quoted(phrase)}`,
          remedy: 'Leave those words out, or take them off its negative_triggers.',
        })),
      ...namedSkills
        .filter(({ manualOnly }) => manualOnly)
        .map(({ name }) => ({ name, reason: 'it loads only by hand' })),
      ...passedOver.map(skipOf),
    ],
    named: namedSkills.map(({ name }) => name),
    vetoed: [...vetoes.keys()],
  };
}

/** For the model's own search in mid-task. */
export function findSkills(catalog: Catalog, signals: Signals, similarities?: Float32Array): Candidate[] {
  return rankEntries(catalog, signals, { among: catalog.derive(routableSkills), similarities })
    .filter(({ score }) => score > 0)
    .slice(0, SELECTION.candidates)
    .map(toCandidate);
}

/** The confidence table, under each of the three modes. */
function judge(ranked: readonly RankedEntry[], routing: Config['routing']): Verdict {
  const [best] = ranked;
  if (!best) return {};
  const floor = Math.min(SELECTION.plausible, routing.disambiguation_threshold);
  const isPlausible = ({ confidence, points }: RankedEntry): boolean =>
    confidence >= floor ||
    (points >= SELECTION.plausiblePoints && best.points - points <= SELECTION.plausibleWithin);
  if (!isPlausible(best)) return {};
  if (routing.mode === 'auto') return { picks: [best] };

  const fitsToo = ({ points, covers, isAlternative }: RankedEntry): boolean =>
    isAlternative || (points >= POINTS.even && [...best.covers].every((stem) => covers.has(stem)));
  const options = ranked
    .filter((each) => isPlausible(each) || (routing.mode === 'ask' && !best.isNamed && fitsToo(each)))
    .slice(0, SELECTION.options);
  const isTossUp = options.some(
    (other) => other !== best && !other.isAlternative && best.points - other.points <= SELECTION.level,
  );
  const isSure = best.confidence >= routing.disambiguation_threshold;
  if (options.length > 1 && (routing.mode === 'ask' || isTossUp || !isSure)) return { options };
  return isSure ? { picks: [best] } : { offer: best };
}

function routableSkills({ skills }: Catalog): Entry[] {
  return skills.filter(({ manualOnly }) => !manualOnly);
}

function toCandidate({ name, score, confidence, evidence }: RankedEntry): Candidate {
  return { name, score, confidence, evidence };
}
