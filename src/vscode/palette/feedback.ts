import * as vscode from 'vscode';
import { compareText } from '../../base/collections';
import { Refusal } from '../../base/errors';
import { listed, quoted } from '../../base/wording';
import { judge, type Learner } from '../../features/learning/feedback';
import { faultOf, phrasingOf, unsureSkillsOf } from '../../features/learning/learning';
import type { Entry } from '../../library/types';
import { type PastTurn, routedSkillsOf } from '../../state/history';
import type { TurnRecord, Verdict } from '../../state/records';
import type { Status } from '../../state/status';
import { addTrigger } from '../../workspace/configChanges';
import { COMMANDS } from '../commandIds';
import { plainText } from '../plainText';
import { entryOption, type Option, pickOne } from './dialogs';

const NO_LESSON = 'no lesson';

/** Takes a verdict, with the offer of a lesson. A "wrong" that the user backs out of does not count. */
export async function giveFeedback(
  learner: Learner,
  status: Status,
  turnId: string,
  verdict: Verdict,
): Promise<void> {
  const turn = turnIn(status, turnId);
  if (verdict === 'right') {
    await judge(learner, turn, verdict);
    const confirmed = routedSkillsOf(turn).map(({ name }) => name);
    if (unsureSkillsOf(status.catalog, turn).length > 0)
      await offerLesson(learner, status, turn, verdict, confirmed);
    return;
  }
  const wanted = await askWhatShouldHaveLoaded(status, turn);
  if (wanted === NO_LESSON) await judge(learner, turn, verdict);
  else if (wanted) await offerLesson(learner, status, turn, verdict, wanted);
}

/** For a skill that the user or the model loaded after the router had missed it. */
export function teachMiss(learner: Learner, status: Status, turnId: string, skill: string): Promise<void> {
  return offerLesson(learner, status, turnIn(status, turnId), 'wrong', [
    status.catalog.requireSkill(skill).name,
  ]);
}

/** Gives requests that nothing answers to a skill or an agent. */
export async function routeTopic(
  { configs }: Learner,
  status: Status,
  word: string,
): Promise<string | undefined> {
  const entries = routable([...status.catalog.skills, ...status.catalog.agents]);
  if (entries.length === 0) throw new Refusal('There is no skill or agent to route to. Run New Skill first.');
  const entry = await pickOne(
    `What should handle requests about ${quoted(word)}?`,
    entries.map((each) => ({ ...entryOption(each, status), label: `${each.name} (${each.kind})` })),
  );
  const phrase =
    entry && (await askForWords(`Add a route to ${entry.name}`, 'Fewer words match more requests.', word));
  if (!entry || !phrase) return undefined;
  await addTrigger(configs, entry, phrase);
  return `Requests that mention ${quoted(phrase)} now go to ${entry.name}.`;
}

export function turnIn({ turns }: Pick<Status, 'turns'>, id: string): PastTurn {
  const turn = turns.find((each) => each.id === id);
  if (!turn) throw new Refusal('That turn is no longer in the history.');
  return turn;
}

async function offerLesson(
  learner: Learner,
  { turns }: Status,
  turn: TurnRecord,
  verdict: Verdict,
  wanted: string[],
): Promise<void> {
  const title =
    wanted.length > 0 ? `Add an example of ${listed(wanted)}` : 'Add a request that needs no skill';
  const phrasing = phrasingOf(turns, turn);
  const prompt = phrasing
    ? 'This goes into the config. Similar requests will lean the same way.'
    : 'The journal did not keep this request. Type it again.';
  const request = await askForWords(title, prompt, phrasing);
  if (!request) return;
  const outcome = await judge(learner, turn, verdict, { request, wanted });
  void vscode.window
    .showInformationMessage(plainText(outcome), 'Undo')
    .then((pressed) => pressed && vscode.commands.executeCommand(COMMANDS.undoFeedback, turn.id));
}

function askWhatShouldHaveLoaded(
  status: Status,
  { decision }: TurnRecord,
): Promise<string[] | typeof NO_LESSON | undefined> {
  const rankOf = ({ name }: Entry): number => {
    const at = decision.candidates.findIndex((candidate) => candidate.name === name);
    return at < 0 ? decision.candidates.length : at;
  };
  const skills = routable(status.catalog.skills)
    .sort((a, b) => rankOf(a) - rankOf(b) || compareText(a.name, b.name))
    .map((entry): Option<string[]> => ({ ...entryOption(entry, status), value: [entry.name] }));
  return pickOne<string[] | typeof NO_LESSON>('What should have loaded?', [
    { value: [], label: 'Nothing', description: 'this request needs no skill' },
    { value: NO_LESSON, label: 'Only mark it wrong', description: 'and teach no lesson' },
    ...skills,
  ]);
}

async function askForWords(title: string, prompt: string, value: string): Promise<string | undefined> {
  const phrase = await vscode.window.showInputBox({
    title: plainText(title),
    value,
    prompt,
    ignoreFocusOut: true,
    validateInput: faultOf,
  });
  return phrase?.trim();
}

function routable(entries: readonly Entry[]): Entry[] {
  return entries.filter(({ manualOnly }) => !manualOnly);
}
