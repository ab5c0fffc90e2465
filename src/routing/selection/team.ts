import { sumBy, uniqBy } from 'es-toolkit';
import type { Entry } from '../../library/types';
import type { RankedEntry } from '../ranking/entries';
import { chanceAlone, oddsOf, percent, scoreOf } from '../ranking/odds';
import { SELECTION } from '../tuning';

/**
 * The skills that a request with several tasks needs; or none, if one skill will do. Takes the ranking for the
 * whole request and for each of its parts.
 */
export function teamFor(
  whole: readonly RankedEntry[],
  parts: readonly RankedEntry[][],
  areBothSides: (a: Entry, b: Entry) => boolean,
  steps: number,
): RankedEntry[] {
  const [first] = whole;
  if (!first) return [];
  const specialists = parts.flatMap(([best, ...others]) => {
    if (!best || best.confidence < SELECTION.partConfidence) return [];
    const rival = others.find(({ item }) => item === first.item);
    return rival && best.points - rival.points < SELECTION.partLead ? [] : [best];
  });
  const team = [first];
  for (const other of whole.slice(1)) {
    const isOtherSide = (member: RankedEntry): boolean =>
      percent(chanceAlone(other.points)) >= SELECTION.plausible && areBothSides(member.item, other.item);
    // In a request with many steps, two good matches are probably both needed.
    const isNeededToo = steps >= SELECTION.specificationSteps && isCloseBehind(other, first);
    if (isNeededToo || team.every((member) => complements(member, other, first) || isOtherSide(member)))
      team.push(other);
  }
  const members = uniqBy([...team, ...specialists], ({ item }) => item);
  if (members.length < 2) return [];
  // Members of a team do not compete with each other.
  const rivals = whole.filter(
    (other) => !other.isAlternative && !members.some(({ item }) => item === other.item),
  );
  return members.map((member) => {
    const inPart = specialists.find(({ item }) => item === member.item);
    const odds = oddsOf(member.points);
    const unopposed = percent(odds / (1 + odds + sumBy(rivals, ({ points }) => oddsOf(points))));
    const isDeclared = member.isWanted || member.triggers.length > 0;
    const confidence =
      inPart?.confidence ?? Math.min(unopposed, isDeclared ? 100 : SELECTION.joinedConfidence);
    const better = inPart && inPart.points > member.points ? inPart : member;
    return { ...better, confidence: Math.max(member.confidence, confidence) };
  });
}

/** Whether `other` answers to words of the request that `member` does not, and is about as good a match. */
function complements(member: RankedEntry, other: RankedEntry, first: RankedEntry): boolean {
  const fresh = [...other.covers].filter((stem) => !member.covers.has(stem));
  if (other.isWanted) return fresh.length > 0;
  // Its trigger marks a part of the request as its own, however many words the first skill matches.
  if (other.triggers.some(({ stems }) => stems.some((stem) => fresh.includes(stem)))) return true;
  return (
    !other.isAlternative &&
    isCloseBehind(other, first) &&
    fresh.length >= SELECTION.joinWords &&
    fresh.length > other.covers.size * SELECTION.joinShare
  );
}

function isCloseBehind(other: RankedEntry, first: RankedEntry): boolean {
  return (
    scoreOf(first.points) - scoreOf(other.points) <= SELECTION.joinWithin &&
    other.points >= SELECTION.joinFrom
  );
}
