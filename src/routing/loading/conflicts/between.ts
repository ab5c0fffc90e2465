import { getOrCreate } from '../../../base/collections';
import { FAMILIES, type Family, familyOf, titleOf } from '../../../language/lexicon/technologies';
import type { Entry } from '../../../library/types';
import type { Catalog } from '../../catalog';
import { CONFLICTS } from '../../tuning';
import { type Profile, profileOf } from './profile';

export interface Conflict {
  first: string;
  second: string;
  kind: 'declared' | Family | 'variant' | 'duplicate';
  reason: string;
}

const FAMILY_NOUNS: Record<Family, string> = { database: 'databases', styling: 'styling systems' };

/** Why two skills may not load together, if there is a reason. */
export function conflictBetween(catalog: Catalog, a: Entry, b: Entry): Conflict | undefined {
  const cause = a === b ? undefined : causeOf(catalog, a, b);
  return cause && { first: a.name, second: b.name, ...cause };
}

/** Whether the two are skills for rival products, and the request speaks of both. */
export function areBothSides(catalog: Catalog, a: Entry, b: Entry, names: readonly string[]): boolean {
  return FAMILIES.some((family) => {
    // A profile takes time to make, and few requests name two rivals.
    if (names.filter((name) => familyOf(name) === family).length < 2) return false;
    const [ours = '', theirs = ''] = [a, b].map((entry) => profileIn(catalog, entry).sides[family]);
    return ours !== theirs && names.includes(ours) && names.includes(theirs);
  });
}

export function profileIn(catalog: Catalog, entry: Entry): Profile {
  return getOrCreate(catalog.derive(profiles), entry, () => profileOf(entry));
}

/** The groups of the config's `conflicts` map. */
export function declaredGroups(catalog: Catalog): Entry[][] {
  return catalog.config.conflicts.map((group) => group.flatMap((name) => catalog.skill(name) ?? []));
}

export function areNearDuplicates(a: Profile, b: Profile): boolean {
  const shared = [...a.descriptionStems].filter((stem) => b.descriptionStems.has(stem)).length;
  return shared / (a.descriptionStems.size + b.descriptionStems.size - shared) >= CONFLICTS.duplicateOverlap;
}

function profiles(): Map<Entry, Profile> {
  return new Map();
}

function causeOf(catalog: Catalog, a: Entry, b: Entry): Pick<Conflict, 'kind' | 'reason'> | undefined {
  const groups = catalog.derive(declaredGroups).filter((group) => group.includes(a) || group.includes(b));
  if (groups.length > 0) {
    const isShared = groups.some((group) => group.includes(a) && group.includes(b));
    return isShared ? { kind: 'declared', reason: 'declared in the config’s conflicts map' } : undefined;
  }
  const declares = (one: Entry, other: Entry): boolean =>
    one.conflicts.some((name) => catalog.skill(name) === other);
  const declarer = declares(a, b) ? a : declares(b, a) && b;
  if (declarer) return { kind: 'declared', reason: `declared for ${declarer.name}` };
  return inferredCause(profileIn(catalog, a), profileIn(catalog, b));
}

function inferredCause(a: Profile, b: Profile): Pick<Conflict, 'kind' | 'reason'> | undefined {
  for (const family of FAMILIES) {
    const [ours, theirs] = [a.sides[family], b.sides[family]];
    if (ours && theirs && ours !== theirs) {
      return {
        kind: family,
        reason: `rival ${FAMILY_NOUNS[family]}: ${titleOf(ours)} and ${titleOf(theirs)}`,
      };
    }
  }
  if (a.entry.shadowedBy === b.entry.path || b.entry.shadowedBy === a.entry.path)
    return { kind: 'duplicate', reason: 'they have the same name' };
  if (areNearDuplicates(a, b)) return { kind: 'duplicate', reason: 'their descriptions are nearly the same' };
  const [general, special] = a.nameStems.size < b.nameStems.size ? [a, b] : [b, a];
  if (!isVariant(special, general)) return undefined;
  return { kind: 'variant', reason: `${special.entry.name} is a specialised ${general.entry.name}` };
}

/** `python-code-review` is a variant of `code-review`: the same job, under a longer name. */
function isVariant(special: Profile, general: Profile): boolean {
  const { capability } = general.entry;
  return (
    capability !== 'Other' &&
    capability === special.entry.capability &&
    general.namesJob &&
    general.nameStems.size < special.nameStems.size &&
    [...general.nameStems].every((stem) => special.nameStems.has(stem))
  );
}
