import { Refusal } from '../../base/errors';
import { oneLine, quoted } from '../../base/wording';
import { shellWord } from '../../features/inspect/stats';
import { type Correction, judge, undoFeedback } from '../../features/learning/feedback';
import { phrasingOf, unsureSkillsOf } from '../../features/learning/learning';
import type { PastTurn } from '../../state/history';
import type { Verdict } from '../../state/records';
import type { Status } from '../../state/status';
import { configsOf } from '../../workspace/configChanges';
import type { CommonOptions, Shell } from '../shell';

export interface FeedbackOptions extends CommonOptions {
  /** False for `--no-skill`. */
  skill?: string[] | false;
  request?: string;
  turn?: string;
}

export function feedback(shell: Shell, options: FeedbackOptions, args: string[]): Promise<void> {
  const action = args[0] as Verdict | 'undo';
  return shell.withStatus(options, async (status, workspace) => {
    const learner = { ...workspace, configs: configsOf(workspace, workspace.roots) };
    const print = (message: string): void =>
      options.json ? shell.printJson({ message }) : shell.print(`${oneLine(message)}\n`);
    const named = options.turn === undefined ? undefined : turnCalled(options.turn, status);
    if (action === 'undo') return print(await undoFeedback(learner, named?.id));

    const turn = named ?? status.lastTurn;
    if (!turn) throw new Refusal('Nothing has been routed here yet.');
    const correction = correctionOf(status, turn, options);
    print(await judge(learner, turn, action, correction));
    const [unsure] = unsureSkillsOf(status.catalog, turn);
    if (correction) shell.say('To take that back: context-router feedback undo');
    else if (action === 'wrong')
      shell.say('To teach it, run this again with --skill NAME, or with --no-skill if it needed none.');
    else if (unsure !== undefined)
      shell.say(`To make that sure next time, run this again with --skill ${shellWord(unsure)}`);
  });
}

function turnCalled(id: string, { turns }: Status): PastTurn {
  const [only, ...others] = turns.filter((turn) => turn.id.startsWith(id));
  if (!only || others.length > 0)
    throw new Refusal(`No one turn has the id ${quoted(oneLine(id))}. See context-router history.`);
  return only;
}

function correctionOf(
  { catalog, turns }: Status,
  turn: PastTurn,
  { skill, request }: FeedbackOptions,
): Correction | undefined {
  if (skill === undefined) return undefined;
  const entries = (skill || []).map((name) => catalog.requireSkill(name));
  const manual = entries.find(({ manualOnly }) => manualOnly);
  if (manual) throw new Refusal(`${manual.name} is manual-only, so no lesson would make routing load it.`);
  const words = request ?? phrasingOf(turns, turn);
  if (request === undefined && words === '')
    throw new Refusal('The journal did not keep that request. Give its words with --request.');
  return { request: words, wanted: entries.map(({ name }) => name) };
}
