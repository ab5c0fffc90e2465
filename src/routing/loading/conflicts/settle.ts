import type { Catalog } from '../../catalog';
import type { SettledConflict } from '../../decision';
import type { Claim } from '../claims';
import { areBothSides, conflictBetween } from './between';

/** What tells whether a request needs both sides of an inferred conflict. */
export interface Needs {
  /** The products that it names. */
  products: readonly string[];
  /** Skills that the user asked for by name, or had side by side on the turn that this one follows up. */
  named: readonly string[];
}

const EDGES: Partial<Record<Claim['cause'], string>> = {
  pinned: '; a pin beats any score',
  'always-on': '; always_on beats any score',
};

/** Takes claims in order of precedence, and keeps each that conflicts with none kept before it. */
export function settleConflicts(
  catalog: Catalog,
  claims: readonly Claim[],
  needs: Needs,
): { winners: Claim[]; conflicts: SettledConflict[] } {
  const winners: Claim[] = [];
  const conflicts: SettledConflict[] = [];
  for (const claim of claims) {
    const [lost] = winners.flatMap((winner) => contest(catalog, winner, claim, needs) ?? []);
    if (lost) conflicts.push(lost);
    else winners.push(claim);
  }
  return { winners, conflicts };
}

function contest(catalog: Catalog, winner: Claim, loser: Claim, needs: Needs): SettledConflict | undefined {
  const conflict = conflictBetween(catalog, winner.entry, loser.entry);
  if (!conflict) return undefined;
  const { kind, first, second, reason } = conflict;
  const namesBoth = needs.named.includes(first) && needs.named.includes(second);
  if (kind !== 'declared' && (namesBoth || areBothSides(catalog, winner.entry, loser.entry, needs.products)))
    return undefined;
  return {
    winner: first,
    loser: second,
    winnerScore: winner.score,
    loserScore: loser.score,
    reason: reason + (EDGES[winner.cause] ?? ''),
  };
}
