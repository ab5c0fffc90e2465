import { sumBy } from 'es-toolkit';
import { figure } from '../../base/wording';
import type { Entry, ProjectDoc } from '../../library/types';
import type { Budget } from '../decision';
import { type Allowance, fitClaims, whatFits } from './budget';
import { type Claim, tokensOf } from './claims';
import type { Gate, Gated } from './gating/gate';

export interface Load {
  claims: readonly Claim[];
  agent?: Entry;
  docs: readonly ProjectDoc[];
}

export interface Fitted extends Omit<Gated, 'tokens'> {
  claims: Claim[];
  docs: ProjectDoc[];
  budget: Budget;
}

/** Shares the budget out: the agent first, then the skills with their tools, then the routes' docs. */
export function fitLoad({ claims, agent, docs }: Load, gate: Gate, allowance: Allowance): Fitted {
  const room = allowance.available - (agent?.size.tokens ?? 0);
  // However many tools a glob assigns, they leave room for the cores of the skills that need them.
  const openFor = (loaded: readonly Claim[]): Gated =>
    gate.open(
      loaded.map(({ entry }) => entry),
      room - sumBy(loaded, ({ entry }) => entry.size.coreTokens),
    );
  const { fitted, steps } = fitClaims(claims, room, (loaded) => openFor(loaded).tokens);
  const { tokens: toolTokens, ...gated } = openFor(fitted);
  const skillTokens = sumBy(fitted, tokensOf);

  const keptDocs = whatFits(docs, room - skillTokens - toolTokens);
  for (const { name, tokens } of docs.filter((doc) => !keptDocs.includes(doc))) {
    steps.push({ name, step: 'dropped', saved: tokens });
  }
  const dispatchTokens = (agent?.size.tokens ?? 0) + sumBy(keptDocs, ({ tokens }) => tokens);
  const used = skillTokens + toolTokens + dispatchTokens;
  if (used > allowance.available) {
    gated.notices.push(
      `Pins take ${figure(used)} tokens, and only ${figure(allowance.available)} are available. Unload one.`,
    );
  }
  return {
    ...gated,
    claims: fitted,
    docs: keptDocs,
    budget: { used, ...allowance, toolTokens, dispatchTokens, steps },
  };
}
