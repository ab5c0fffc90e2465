import { sumBy } from 'es-toolkit';
import { getOrCreate } from '../base/collections';
import type { Entry } from '../library/types';
import type { Catalog } from '../routing/catalog';
import type { Decision } from '../routing/decision';
import { type GivenText, heldAfter } from './held';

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
  private readonly contexts = new Map<string, { held: GivenText[]; lines: number }>();
  private readonly totals = { requests: 0, listing: 0, router: 0 };

  /** Text that a hook has added stays, so it counts again on every later request with the same `context`. Returns that text. */
  add(context: string, catalog: Catalog, decision: Decision, mostListed = Infinity): readonly GivenText[] {
    const given = getOrCreate(this.contexts, context, () => ({ held: [], lines: 0 }));
    given.held = heldAfter(given.held, decision);
    given.lines += tokensToList(decision.shortlist.flatMap((name) => catalog.skill(name) ?? []));
    this.totals.requests++;
    this.totals.listing += Math.min(mostListed, catalog.derive(fullListing));
    this.totals.router += given.lines + sumBy(given.held, ({ tokens = 0 }) => tokens);
    return given.held;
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
