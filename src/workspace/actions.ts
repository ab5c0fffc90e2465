import { sumBy } from 'es-toolkit';
import { Refusal } from '../base/errors';
import { counted, didYouMean, figure, listed, oneLine, quoted } from '../base/wording';
import type { LoadedSkill } from '../routing/decision';
import { tokensOf } from '../routing/loading/claims';
import { conflictBetween } from '../routing/loading/conflicts/between';
import { afterReset, afterUnload, type Conversation } from '../state/conversation';
import type { ActionRecord } from '../state/records';
import { type Status, statusOf } from '../state/status';
import type { SessionStore } from '../state/store';

// What the user does by hand, in chat, the palette or the sidebar. Each returns a sentence that says what
// happened, or throws a Refusal.

/** A skill that is loaded later than this is probably for other work than the last turn's. */
const SAME_TASK_MS = 10 * 60_000;

export async function loadByHand(
  store: SessionStore,
  status: Status,
  name: string,
  askedLevel?: number,
): Promise<string> {
  const { catalog, loaded, allowance } = status;
  const entry = catalog.requireSkill(name);
  const level = askedLevel ?? catalog.config.routing.default_level;
  if (![1, 2, 3].includes(level))
    throw new Refusal('The level is 1 (core), 2 (whole file) or 3 (with bundled files).');
  if (!entry.userInvocable)
    throw new Refusal(`${entry.name} sets user-invocable: false, so only routing loads it.`);
  const tokens = tokensOf({ entry, level });

  await store.changePins((pins) => {
    const others = pins.filter((pin) => catalog.skill(pin.name) !== entry);
    const pinned = others.flatMap((pin) =>
      [catalog.skill(pin.name) ?? []].flat().map((other) => ({ entry: other, level: pin.level })),
    );
    const [clash] = pinned.flatMap((pin) => conflictBetween(catalog, pin.entry, entry) ?? []);
    if (clash)
      throw new Refusal(
        `${entry.name} conflicts with the pinned ${clash.first} (${clash.reason}). Unload that first.`,
      );
    const free = allowance.available - sumBy(pinned, tokensOf);
    if (tokens > free) {
      const core =
        level > 1 && entry.size.coreTokens <= free
          ? ` Level 1 would fit, at ${figure(entry.size.coreTokens)}.`
          : '';
      throw new Refusal(
        `${entry.name} needs ${figure(tokens)} tokens, and ${figure(free)} of ${figure(allowance.available)} are free.${core}`,
      );
    }
    return [...others, { name: entry.name, level }];
  });
  const displaced = loaded.filter((skill) =>
    conflictBetween(catalog, catalog.requireSkill(skill.name), entry),
  );
  for (const skill of displaced)
    changeConversation(store, status, (before) => afterUnload(before, skill.name));
  const { lastTurn } = status;
  const turnId = lastTurn && Date.now() - lastTurn.at < SAME_TASK_MS ? lastTurn.id : undefined;
  record(store, 'load', [{ name: entry.name, tokens }], turnId);
  const replaces = displaced.length > 0 ? ` It replaces ${namesOf(displaced)}, with which it conflicts.` : '';
  return `Pinned ${entry.name} at level ${level}: ${counted(tokens, 'token')}.${replaces}`;
}

export async function unloadByHand(store: SessionStore, status: Status, typed: string): Promise<string> {
  const { catalog, loaded } = status;
  const name = catalog.skill(typed.trim())?.name ?? typed.trim();
  const skill = loaded.find((other) => other.name === name);
  // A pin whose skill has gone is not loaded, but can still be released.
  const isPinned = store.pins().some((pin) => pin.name === name);
  const wouldFollowUp = store
    .conversation(status.conversation)
    .previous?.skills.some((other) => other.name === name);
  if (!skill && !isPinned && !wouldFollowUp) {
    const known = loaded.map((other) => other.name);
    throw new Refusal(`${quoted(oneLine(typed))} is not loaded.${didYouMean(typed, known)}`);
  }
  if (skill?.cause === 'always-on')
    throw new Refusal(`${name} is always on. Take it out of always_on in the config.`);

  await store.changePins((pins) => pins.filter((pin) => pin.name !== name));
  changeConversation(store, status, (before) => afterUnload(before, name));
  const tokens = skill?.tokens ?? 0;
  record(store, 'unload', [{ name, tokens }]);
  return catalog.skill(name)?.alwaysOn
    ? `Unpinned ${name}. It is always on.`
    : `Unloaded ${name}: ${counted(tokens, 'token')} freed.`;
}

export async function resetByHand(store: SessionStore, status: Status): Promise<string> {
  const { catalog, loaded } = status;
  const isLasting = (name: string): boolean => catalog.skill(name)?.lifetime === 'never';
  await store.changePins((pins) => pins.filter(({ name }) => isLasting(name)));
  changeConversation(store, status, afterReset);
  const left = statusOf(catalog, store, status.conversation).loaded;
  const gone = loaded.filter(({ name }) => !left.some((skill) => skill.name === name));
  record(store, 'reset', gone);
  const freedTokens = sumBy(gone, ({ tokens }) => tokens);
  const freed = counted(freedTokens, 'token');
  const done =
    gone.length > 0 ? `Unloaded ${namesOf(gone)}: ${freed} freed.` : 'There was nothing to unload.';
  return left.length > 0 ? `${done} Still loaded: ${namesOf(left)}.` : `${done} Only the router is loaded.`;
}

function changeConversation(
  store: SessionStore,
  { conversation: id }: Status,
  change: (before: Conversation) => Conversation,
): void {
  if (id !== undefined) store.saveConversation(id, change(store.conversation(id)));
}

function record(
  store: SessionStore,
  action: ActionRecord['action'],
  skills: ActionRecord['skills'],
  turnId?: string,
): void {
  const sized = skills.map(({ name, tokens }) => ({ name, tokens }));
  store.record({ version: 1, type: 'action', at: Date.now(), action, skills: sized, turnId });
}

function namesOf(skills: readonly LoadedSkill[]): string {
  return listed(skills.map(({ name }) => name));
}
