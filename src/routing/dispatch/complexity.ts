import { uniq } from 'es-toolkit';
import { chanceOf, ROUTINE, TALK } from '../../language/lexicon/activities';
import { TOPICS } from '../../language/lexicon/topics';
import { phraseOf } from '../../language/words';
import type { Complexity, Config } from '../../library/config/schema';
import type { Ranked } from '../ranking/rank';
import type { Reading } from '../request/reading';
import { DISPATCH, REQUEST } from '../tuning';
import type { Route } from './routes';

export interface Extent {
  domains: string[];
  complexity: Complexity;
}

export const LEVELS: readonly Complexity[] = ['simple', 'medium', 'high', 'complex'];

export function extentOf(config: Config, reading: Reading, routes: readonly Ranked<Route>[]): Extent {
  const domains = domainsOf(reading, routes);
  return { domains, complexity: complexityOf(config, reading, domains.length) };
}

/** Whether the user must agree before work of this complexity is handed over. */
export function needsConfirmation({ dispatch }: Config, complexity: Complexity): boolean {
  const level = dispatch.complexity_thresholds?.[complexity];
  return level?.auto_dispatch === false || (level?.requires_confirmation ?? complexity === 'complex');
}

/** A user's route is a domain of its own, and the words that it matched count for no other. */
function domainsOf(reading: Reading, routes: readonly Ranked<Route>[]): string[] {
  const own = routes.filter(({ item }) => !item.builtIn);
  const claimed = new Set(own.flatMap(({ triggers }) => triggers.flatMap(({ stems }) => stems)));
  const isFree = ({ phrase }: { phrase: string }): boolean =>
    !phraseOf(phrase).some((stem) => claimed.has(stem));
  const { activities, clauses, topics, features } = reading;
  const isRoutine = chanceOf(activities, uniq([...ROUTINE, ...TALK, 'debug'])) >= REQUEST.likely;
  // In a list of things to do, even an everyday word such as "tables" stands for its field.
  const isList = !isRoutine && clauses >= DISPATCH.listFrom;
  const named = topics
    .filter((hit) => (isList || !hit.isHint) && isFree(hit))
    .flatMap(({ topic }) => TOPICS[topic].domain ?? []);
  const domains = uniq([...own.map(({ item }) => item.name), ...named]);
  if (isList || (activities.build ?? 0) >= DISPATCH.leastActivity)
    return uniq([...domains, ...features.filter(isFree).flatMap(({ value }) => value)]);
  // Unless a task builds something, count only its activity and its subject as domains.
  return domains.slice(0, DISPATCH.domainsPerTask * Math.max(1, reading.parts.length));
}

function complexityOf({ dispatch }: Config, { wordCount, namedFiles }: Reading, domains: number): Complexity {
  const limits = dispatch.complexity_thresholds ?? {};
  const isLong = (level: 'simple' | 'medium'): boolean =>
    wordCount > (limits[level]?.max_words ?? DISPATCH.mostWords[level]);
  if (namedFiles === 1 && !isLong('simple')) return 'simple';

  const isReached = (level: Complexity, step: number): boolean =>
    domains >= (limits[level]?.min_domains ?? (limits[LEVELS[step - 1]!]?.max_domains ?? step) + 1);
  const level = LEVELS.findLast(isReached) ?? 'simple';
  if (level === 'simple' && isLong(level)) return 'medium';
  return level === 'medium' && isLong(level) ? 'high' : level;
}
