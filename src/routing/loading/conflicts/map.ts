import { uniqBy } from 'es-toolkit';
import { compareText, getOrCreate, pairsOf } from '../../../base/collections';
import { FAMILIES } from '../../../language/lexicon/technologies';
import type { Entry } from '../../../library/types';
import type { Catalog } from '../../catalog';
import { CONFLICTS } from '../../tuning';
import { areNearDuplicates, type Conflict, conflictBetween, declaredGroups, profileIn } from './between';
import type { Profile } from './profile';

type Pair = [Entry, Entry];

/** Every conflict, the declared ones first. Only pairs that share a rare word are compared, so it scales. */
export function conflictMap(catalog: Catalog): Conflict[] {
  const profiles = catalog.skills.map((entry) => profileIn(catalog, entry));
  const suspects = [
    ...catalog.derive(declaredGroups).flatMap((group) => pairsOf(group)),
    ...catalog.skills.flatMap((entry) =>
      entry.conflicts.flatMap((name) => catalog.skill(name) ?? []).map((other): Pair => [entry, other]),
    ),
    ...pairsSharing(profiles, ({ sides }) => FAMILIES.filter((family) => sides[family])),
    ...catalog.derive(nearDuplicates),
    ...possibleVariants(profiles),
  ];
  const conflicts = uniqBy(suspects, keyOf).flatMap(([a, b]) => conflictBetween(catalog, a, b) ?? []);
  const isInferred = ({ kind }: Conflict): number => Number(kind !== 'declared');
  return conflicts.sort((a, b) => isInferred(a) - isInferred(b) || compareText(a.first, b.first));
}

/** Pairs of skills whose descriptions are nearly the same. */
export function nearDuplicates(catalog: Catalog): Pair[] {
  const profiles = catalog.skills.map((entry) => profileIn(catalog, entry));
  const byRarity = rarestFirst(profiles.map(({ descriptionStems }) => descriptionStems));
  // Two sets that overlap this much must share one of the rarest few words of each.
  const rarest = ({ descriptionStems: stems }: Profile): string[] =>
    byRarity(stems).slice(0, Math.floor(stems.size * (1 - CONFLICTS.duplicateOverlap)) + 1);
  const suspects = uniqBy(pairsSharing(profiles, rarest), keyOf);
  return suspects.filter(([a, b]) => areNearDuplicates(profileIn(catalog, a), profileIn(catalog, b)));
}

function possibleVariants(profiles: readonly Profile[]): Pair[] {
  const byRarity = rarestFirst(profiles.map(({ nameStems }) => nameStems));
  const generals = new Map<string | undefined, Entry[]>();
  for (const { entry, nameStems } of profiles)
    getOrCreate(generals, byRarity(nameStems)[0], () => []).push(entry);
  return profiles.flatMap(({ entry, nameStems }) =>
    [...nameStems]
      .flatMap((stem) => generals.get(stem)?.slice(0, CONFLICTS.mostComparedPerWord) ?? [])
      .map((general): Pair => [general, entry]),
  );
}

function pairsSharing(profiles: readonly Profile[], keysOf: (profile: Profile) => string[]): Pair[] {
  const holders = new Map<string, Entry[]>();
  return profiles.flatMap((profile) =>
    keysOf(profile).flatMap((key) => {
      const earlier = getOrCreate(holders, key, () => []);
      const pairs = earlier.map((entry): Pair => [entry, profile.entry]);
      if (earlier.length < CONFLICTS.mostComparedPerWord) earlier.push(profile.entry);
      return pairs;
    }),
  );
}

function rarestFirst(sets: readonly Set<string>[]): (stems: Set<string>) => string[] {
  const counts = new Map<string, number>();
  for (const set of sets) for (const stem of set) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  return (stems) =>
    [...stems].sort((a, b) => (counts.get(a) ?? 0) - (counts.get(b) ?? 0) || compareText(a, b));
}

function keyOf(pair: Pair): string {
  return pair
    .map(({ name }) => name)
    .sort()
    .join('\n');
}
