import { sumBy } from 'es-toolkit';
import type { Catalog } from '../routing/catalog';
import type { LoadedSkill } from '../routing/decision';
import type { Pin } from '../routing/input';
import { type Allowance, allowanceOf } from '../routing/loading/budget';
import { fixedClaims, mergeClaims, renewedClaims, toLoaded } from '../routing/loading/claims';
import { settleConflicts } from '../routing/loading/conflicts/settle';
import { isTyped, type PastTurn, turnsIn } from './history';
import type { JournalRecord } from './records';
import type { SessionStore } from './store';

/** Where a conversation stands between turns. Chat, the palette and the sidebar all show this. */
export interface Status {
  catalog: Catalog;
  conversation?: string;
  /** What is still loaded. */
  loaded: LoadedSkill[];
  loadedTokens: number;
  /** Also those that are not loaded: one that lost a conflict, or whose skill has gone. */
  pins: Pin[];
  allowance: Allowance;
  lastTurn?: PastTurn;
  /** Of all conversations in the workspace, the oldest first. */
  turns: PastTurn[];
  records: JournalRecord[];
}

/** With no conversation named, that of the latest request that a person typed. */
export function statusOf(
  catalog: Catalog,
  store: SessionStore,
  conversationId?: string,
  window?: number,
): Status {
  const records = store.records();
  const turns = turnsIn(records);
  const conversation = conversationId ?? (turns.findLast(isTyped) ?? turns.at(-1))?.conversation;
  const state = store.conversation(conversation);
  const lastTurn = turns.findLast((turn) => turn.conversation === conversation || turn.id === state.lastTurn);
  const pins = store.pins();
  const standing = [...fixedClaims(catalog, { pins }), ...renewedClaims(catalog, state.kept, 'kept')];
  const claims = mergeClaims(standing, []);
  const loaded = settleConflicts(catalog, claims, { products: [], named: [] }).winners.map(toLoaded);
  const reportedWindow = window ?? (lastTurn?.host === 'chat' ? lastTurn.decision.budget.window : undefined);
  const allowance = allowanceOf(catalog.config, reportedWindow);
  const loadedTokens = sumBy(loaded, ({ tokens }) => tokens);
  return { catalog, conversation, loaded, loadedTokens, pins, allowance, lastTurn, turns, records };
}
