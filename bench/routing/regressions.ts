import type { Results } from './quality';

/** 1 where more is better, and -1 where less is. */
const DIRECTIONS = {
  hitAt1: 1,
  recallAt5: 1,
  rightLoad: 1,
  precisionAt80: 1,
  served: 1,
  reached: 1,
  precision: 1,
  recallWithOffers: 1,
  noise: -1,
  idleLists: -1,
  wrongLoad: -1,
  falseLoad: -1,
  asks: -1,
} as const;

const TOLERANCE = 1;

/** Each measure that is more than a point worse than it was. A suite or method that was not run is passed over. */
export function regressions(committed: Results, current: Results): string[] {
  return Object.entries(current).flatMap(([suite, methods]) =>
    Object.entries(methods).flatMap(([method, scores]) =>
      (Object.keys(DIRECTIONS) as (keyof typeof DIRECTIONS)[]).flatMap((measure) => {
        const [was, is = 0] = [committed[suite]?.[method]?.[measure], scores[measure]];
        const hasDropped =
          was !== undefined && Number((DIRECTIONS[measure] * (was - is)).toFixed(1)) > TOLERANCE;
        return hasDropped ? [`${suite}, ${method}: ${measure} went from ${was} to ${is}`] : [];
      }),
    ),
  );
}
