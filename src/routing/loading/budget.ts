import { sumBy } from 'es-toolkit';
import type { Config } from '../../library/config/schema';
import type { Budget } from '../decision';
import { DEFAULT_BUDGET } from '../tuning';
import { type Claim, tokensOf } from './claims';

export type Allowance = Pick<Budget, 'window' | 'reserves' | 'available'>;

export function allowanceOf({ budget }: Config, reportedWindow?: number): Allowance {
  const window = reportedWindow ?? budget.total ?? DEFAULT_BUDGET.window;
  const shrunk = (tokens: number): number => Math.round(tokens * Math.min(1, window / DEFAULT_BUDGET.window));
  const reserves = {
    output: budget.reserved_for_output ?? shrunk(DEFAULT_BUDGET.output),
    router: budget.reserved_for_router ?? shrunk(DEFAULT_BUDGET.router),
    conversation: budget.reserved_for_conversation ?? shrunk(DEFAULT_BUDGET.conversation),
  };
  return {
    window,
    reserves,
    available: Math.max(0, window - reserves.output - reserves.router - reserves.conversation),
  };
}

/**
 * Shrinks the claims until they and their tools fit in `room`. Pins are never dropped, so they alone can
 * leave it overdrawn.
 */
export function fitClaims(
  claims: readonly Claim[],
  room: number,
  toolTokensOf: (claims: readonly Claim[]) => number,
): { fitted: Claim[]; steps: Budget['steps'] } {
  const costOf = (loaded: readonly Claim[]): number => sumBy(loaded, tokensOf) + toolTokensOf(loaded);
  const steps: Budget['steps'] = [];
  let fitted = [...claims];
  const take = (step: Budget['steps'][number]['step'], targets: readonly Claim[]): void => {
    for (const { entry } of targets) {
      const before = costOf(fitted);
      if (before <= room) return;
      const saved = step === 'reduced' ? entry.size.tokens - entry.size.coreTokens : undefined;
      fitted = fitted.flatMap((claim) =>
        claim.entry !== entry ? claim : saved ? { ...claim, level: 1 } : [],
      );
      steps.push({ name: entry.name, step, saved: saved ?? before - costOf(fitted) });
    }
  };
  const reducible = fitted.filter(
    ({ entry, level }) => level > 1 && entry.size.coreTokens < entry.size.tokens,
  );
  const weakestFirst = claims.toReversed();
  const smallestFirst = reducible.toSorted((a, b) => a.entry.size.tokens - b.entry.size.tokens);
  take('reduced', smallestFirst);
  const kept = weakestFirst.filter(({ cause }) => cause === 'kept');
  take('unloaded', kept);
  const droppable = weakestFirst.filter(({ cause }) => cause !== 'kept' && cause !== 'pinned');
  take('dropped', droppable);
  return { fitted, steps };
}

/** The items, in order, that fit in `room` together. One that is too large does not bar those after it. */
export function whatFits<T extends { tokens: number }>(items: readonly T[], room: number): T[] {
  let left = room;
  return items.filter(({ tokens }) => {
    if (tokens > left) return false;
    left -= tokens;
    return true;
  });
}
