import { uniqueBy } from '../../base/collections';
import type { Entry } from '../../registry/types';
import type { RankedEntry } from '../ranking/entries';
import { oddsOf } from '../ranking/odds';
import { SELECTION } from '../tuning';

/**
 * The skills that a request with several jobs needs, the best first; or none, if one skill will do.
 * Takes the ranking for the whole request and for each of its parts.
 */
export function teamFor(
  whole: readonly RankedEntry[],
  parts: readonly RankedEntry[][],
  areBothSides: (a: Entry, b: Entry) => boolean,
): RankedEntry[] {
  const [first] = whole;
  if (!first) return [];
  const specialists = parts.flatMap(([best, ...others]) => {
    if (!best || best.confidence < SELECTION.partConfidence) return [];
    const rival = others.find(({ entry }) => entry === first.entry);
    return rival && best.points - rival.points < SELECTION.partLead ? [] : [best];
  });
  const team = [first];
  for (const other of whole.slice(1)) {
    const isOtherSide = (member: RankedEntry): boolean =>
      other.points >= SELECTION.plausiblePoints && areBothSides(member.entry, other.entry);
    if (team.every((member) => complements(member, other, first) || isOtherSide(member))) team.push(other);
  }
  const members = uniqueBy([...team, ...specialists], ({ entry }) => entry);
  if (members.length < 2) return [];
  return members.map(({ entry }) => {
    const inWhole = whole.find((other) => other.entry === entry);
    const inPart = specialists.find((other) => other.entry === entry);
    const member = inWhole && inWhole.points >= (inPart?.points ?? -Infinity) ? inWhole : inPart!;
    const rivals = whole.filter(
      (other) => other.entry !== entry && !members.some((each) => each.entry === other.entry),
    );
    const isDeclared = member.isNamed || member.triggerStems.length > 0;
    const joined = Math.min(confidenceAgainst(member, rivals), isDeclared ? 100 : SELECTION.joinedConfidence);
    return { ...member, confidence: Math.max(member.confidence, inPart?.confidence ?? joined) };
  });
}

/** Whether `other` answers to words of the request that `member` does not, and is about as good a match. */
function complements(member: RankedEntry, other: RankedEntry, first: RankedEntry): boolean {
  const fresh = [...other.covers].filter((stem) => !member.covers.has(stem));
  if (other.isNamed) return fresh.length > 0;
  // Its trigger marks a part of the request as its own, however many words the first skill matches.
  if (other.triggerStems.some((stem) => fresh.includes(stem))) return true;
  return (
    first.score - other.score <= SELECTION.joinWithin &&
    other.points >= SELECTION.joinFrom &&
    fresh.length >= SELECTION.joinWords &&
    fresh.length > other.covers.size * SELECTION.joinShare
  );
}

/** Members of a team do not compete with each other. */
function confidenceAgainst({ points }: RankedEntry, rivals: readonly RankedEntry[]): number {
  const total = rivals.reduce((sum, rival) => sum + oddsOf(rival.points), 1 + oddsOf(points));
  return Math.round((100 * oddsOf(points)) / total);
}
