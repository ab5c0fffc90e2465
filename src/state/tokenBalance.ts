import { sumBy } from 'es-toolkit';
import { getOrCreate } from '../base/collections';
import type { Entry } from '../library/types';
import type { Catalog } from '../routing/catalog';
import type { Decision } from '../routing/decision';

/** Of published skills' names and descriptions. */
const CHARACTERS_PER_TOKEN = 4.7;

export interface Balance {
  /** On an average request. */
  listing: number;
  router: number;
  /** Over all requests, with the listing off. Negative where the router costs more. */
  saved: number;
}

/** Weighs what the router puts into requests against a host's own listing of every skill. Both are estimates. */
export class TokenBalance {
  private readonly held = new Map<string, Map<string, number>>();
  private readonly totals = { requests: 0, listing: 0, router: 0 };

  /** Text that a hook has added stays, so it counts again on every later request with the same `context`. */
  add(context: string, catalog: Catalog, { skills, shortlist }: Decision, mostListed = Infinity): void {
    const held = getOrCreate(this.held, context, () => new Map<string, number>());
    for (const { name, tokens } of skills) held.set(name, Math.max(tokens, held.get(name) ?? 0));
    const lines = tokensToList(shortlist.flatMap((name) => catalog.skill(name) ?? []));
    held.set('', (held.get('') ?? 0) + lines);
    this.totals.requests++;
    this.totals.listing += Math.min(mostListed, catalog.derive(fullListing));
    this.totals.router += sumBy([...held.values()], Number);
  }

  result(): Balance {
    const { requests, listing, router } = this.totals;
    const mean = (total: number): number => Math.round(total / Math.max(1, requests));
    return { listing: mean(listing), router: mean(router), saved: Math.round(listing - router) };
  }
}

function fullListing({ skills }: Catalog): number {
  return tokensToList(skills.filter(({ manualOnly }) => !manualOnly));
}

function tokensToList(skills: readonly Entry[]): number {
  return sumBy(skills, ({ name, description }) => name.length + description.length) / CHARACTERS_PER_TOKEN;
}
