import { uniqBy } from 'es-toolkit';
import type { Weight } from '../../library/entries/facts';
import type { Entry } from '../../library/types';
import type { Catalog } from '../catalog';
import type { Candidate, LoadedSkill } from '../decision';
import type { Memory, RememberedSkill } from '../input';

/** A skill's claim to a place in the prompt, before conflicts and the budget have had their say. */
export interface Claim extends Pick<LoadedSkill, 'cause' | 'reason' | 'score' | 'confidence' | 'level'> {
  entry: Entry;
}

/** What the user settled is certain. */
export const CERTAIN = 100;

export function claimOf(entry: Entry, cause: Claim['cause'], reason: string, level: number): Claim {
  return { entry, cause, reason, level, score: 0, confidence: CERTAIN };
}

export function matchedClaims(catalog: Catalog, picks: readonly Candidate[]): Claim[] {
  const level = catalog.config.routing.default_level;
  return picks.map(({ name, score, confidence, evidence }) => ({
    ...claimOf(catalog.requireSkill(name), 'matched', evidence[0]?.signal ?? 'the best match', level),
    score,
    confidence,
  }));
}

/** Pins, then `always_on` skills: these load whatever the request is. */
export function fixedClaims(catalog: Catalog, { pins }: Pick<Memory, 'pins'>): Claim[] {
  const { default_level: level } = catalog.config.routing;
  return [
    ...pins.flatMap((pin) => claimsByName(catalog, [pin.name], 'pinned', 'loaded by hand', pin.level)),
    ...catalog.derive(alwaysOn).map((entry) => claimOf(entry, 'always-on', 'always_on in the config', level)),
  ];
}

/** A name that no longer stands for a skill is passed over. */
export function claimsByName(
  catalog: Catalog,
  names: readonly string[],
  cause: Claim['cause'],
  reason: string,
  level: number,
): Claim[] {
  return names
    .flatMap((name) => catalog.skill(name) ?? [])
    .map((entry) => claimOf(entry, cause, reason, level));
}

/** Skills of an earlier turn, claimed again as they were then. */
export function renewedClaims(
  catalog: Catalog,
  skills: readonly RememberedSkill[],
  cause: 'kept' | 'follow-up',
): Claim[] {
  const reason = cause === 'kept' ? 'kept from an earlier turn' : 'follow-up to the last turn';
  return skills.flatMap(({ name, level, confidence }) =>
    claimsByName(catalog, [name], cause, reason, level)
      .filter(({ entry }) => !entry.manualOnly && (cause !== 'kept' || entry.lifetime !== 'single-use'))
      .map((claim) => ({ ...claim, confidence })),
  );
}

/** One claim for each skill, the first, with the score that the skill has for this request. */
export function mergeClaims(claims: readonly Claim[], candidates: readonly Candidate[]): Claim[] {
  return uniqBy(claims, ({ entry }) => entry).map((claim) => ({
    ...claim,
    score: claim.score || (candidates.find(({ name }) => name === claim.entry.name)?.score ?? 0),
  }));
}

export function tokensOf({ entry, level }: Pick<Claim, 'entry' | 'level'>): number {
  return [0, entry.size.coreTokens][level] ?? entry.size.tokens;
}

/** As declared, or else by its tokens. */
export function weightOf({ weight, size: { tokens } }: Entry): Weight {
  return (
    weight ?? (tokens < 500 ? 'minimal' : tokens < 2_000 ? 'light' : tokens < 5_000 ? 'medium' : 'heavy')
  );
}

export function toLoaded(claim: Claim): LoadedSkill {
  const { entry, confidence, score, level, cause, reason } = claim;
  const [{ name, lifetime }, weight] = [entry, weightOf(entry)];
  return { name, confidence, score, tokens: tokensOf(claim), level, weight, lifetime, cause, reason };
}

function alwaysOn({ skills }: Catalog): Entry[] {
  return skills.filter((entry) => entry.alwaysOn);
}
