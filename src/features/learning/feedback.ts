import { uniq } from 'es-toolkit';
import { Refusal } from '../../base/errors';
import { counted, listed } from '../../base/wording';
import { afterUnload } from '../../state/conversation';
import { turnsIn } from '../../state/history';
import type { TurnRecord, Verdict } from '../../state/records';
import type { SessionStore } from '../../state/store';
import type { UndoStep } from '../../state/undoLog';
import { applyChanges, type Configs } from '../../workspace/configChanges';
import { shortTitleOf } from '../../workspace/reports/log';
import type { Router } from '../../workspace/router';
import { effectOf, faultOf, teach, unwantedIn } from './learning';

// Verdicts on turns, from any host. Each function returns a sentence that says what happened.

export interface Learner {
  configs: Configs;
  store: SessionStore;
  router: Pick<Router, 'preview'>;
}

/** What a turn should have loaded, and the words to learn that by. */
export interface Correction {
  request: string;
  wanted: readonly string[];
}

/** The opposite verdict takes a turn's earlier lessons back. The same one adds to them. */
export async function judge(
  learner: Learner,
  turn: TurnRecord,
  verdict: Verdict,
  correction?: Correction,
): Promise<string> {
  const { configs, store, router } = learner;
  const fault = correction && faultOf(correction.request);
  if (fault) throw new Refusal(fault);
  const unwanted = verdict === 'wrong' ? unwantedIn(turn, correction?.wanted ?? []) : [];
  const lesson = correction && { ...correction, unwanted };

  const earlier = store.undoLog.steps().find(({ id }) => id === turn.id);
  const isReversal = turnsIn(store.records()).find(({ id }) => id === turn.id)?.verdict !== verdict;
  if (earlier && isReversal) await takeBack(learner, earlier);
  const changes = lesson ? await teach(configs, [lesson]) : [];
  await store.undoLog.put({
    id: turn.id,
    changes: [...changes, ...(earlier && !isReversal ? earlier.changes : [])],
  });
  const conversation = store.conversation(turn.conversation);
  // Otherwise a follow-up would bring the wrong skills back.
  if (lesson && conversation.turns > 0)
    store.saveConversation(turn.conversation, unwanted.reduce(afterUnload, conversation));
  store.record({ version: 1, type: 'feedback', at: Date.now(), turnId: turn.id, verdict });
  const former = changes
    .filter(({ edit }) => edit.kind === 'add' && edit.keys.includes('examples'))
    .flatMap(({ edit }) => edit.skill ?? []);
  return [
    lesson ? await effectOf(router, lesson) : `Marked ${shortTitleOf(turn)} as ${verdict}.`,
    ...(former.length > 0 ? [`It is no longer an example of ${listed(former)}.`] : []),
    ...(isReversal && earlier?.changes.length ? ['Its earlier lesson is taken back.'] : []),
  ].join(' ');
}

/** With no turn named, the latest verdict or lesson. */
export async function undoFeedback(learner: Learner, turnId?: string): Promise<string> {
  const { store } = learner;
  const steps = store.undoLog.steps();
  const turns = turnsIn(store.records());
  const id = turnId ?? steps.at(-1)?.id ?? turns.findLast(({ verdict }) => verdict)?.id;
  const step = steps.find((each) => each.id === id);
  const turn = turns.find((each) => each.id === id && each.verdict);
  if (!step && !turn) throw new Refusal('There is no verdict or lesson to undo.');

  if (step) await takeBack(learner, step);
  if (turn) store.record({ version: 1, type: 'retraction', at: Date.now(), turnId: turn.id });
  const lessons = uniq(step?.changes.map(({ edit }) => edit.item) ?? []).length;
  if (!turn) return `Took ${counted(lessons, 'lesson')} out of the config.`;
  return `Took back the verdict on ${shortTitleOf(turn)}${lessons > 0 ? ', and its lesson' : ''}.`;
}

async function takeBack({ configs, store }: Learner, step: UndoStep): Promise<void> {
  await applyChanges(configs, step.changes);
  await store.undoLog.remove(step);
}
