import type { Catalog } from '../catalog';
import type { RouteInput } from '../input';
import { SELECTION } from '../tuning';
import { choose } from './choose';

/** A reply to the router's question, read by itself and as more words for the request that was asked about. */
export interface Reply {
  options: readonly string[];
  alone: RouteInput;
  resumed: RouteInput;
}

/** The input to decide on. A reply that bears on an option resumes the request, and a new task does not. */
export function inputFor(catalog: Catalog, { options, alone, resumed }: Reply): RouteInput {
  if (alone.reading.standsAlone) return alone;
  const isOption = ({ name }: { name: string }): boolean => options.includes(name);
  const resumedWith = (skills: readonly { name: string }[]): RouteInput => ({
    ...resumed,
    choice: { skills: skills.map(({ name }) => name) },
  });
  const { picks, candidates } = choose(catalog, alone).selection;
  if (picks.length > 0) return picks.some(isOption) ? resumedWith(picks) : alone;
  if (choose(catalog, resumed).selection.picks.some(isOption)) return resumed;
  const leaning = candidates
    .slice(0, 1)
    .filter((best) => isOption(best) && best.confidence >= SELECTION.shortlisted);
  return leaning.length > 0 ? resumedWith(leaning) : alone;
}
