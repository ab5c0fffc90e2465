import * as vscode from 'vscode';
import { compareText } from '../../base/collections';
import { Refusal } from '../../base/errors';
import { listed, quoted } from '../../base/wording';
import { addTrigger, type Configs } from '../../engine/configChanges';
import { faultOf, phrasingOf, teach, unsureSkillsOf, unwantedIn } from '../../engine/learning';
import type { Entry } from '../../registry/types';
import { routedSkillsOf } from '../../session/history';
import type { TurnRecord, Verdict } from '../../session/records';
import type { Status } from '../../session/status';
import type { Core } from '../core';
import { plainText } from '../plainText';
import { entryOption, type Option, pickOne } from './dialogs';

type Learner = Pick<Core, 'store' | 'status' | 'router'>;

/** Records the verdict, then offers to learn from it. */
export async function giveFeedback(
  core: Learner,
  configs: Configs,
  turnId: string,
  verdict: Verdict,
): Promise<string | undefined> {
  const status = await core.status();
  const turn = status.turns.find(({ id }) => id === turnId);
  if (!turn) throw new Refusal('That turn is no longer in the history.');
  core.store.record({ version: 1, type: 'feedback', at: Date.now(), turnId, verdict });

  const wanted = verdict === 'right' ? confirmed(status, turn) : await askWhatShouldHaveLoaded(status, turn);
  if (!wanted) return undefined;
  const unwanted = verdict === 'right' ? [] : unwantedIn(turn, wanted);
  const title =
    wanted.length > 0 ? `Add an example of ${listed(wanted)}` : 'Add a request that needs no skill';
  const phrasing = phrasingOf(status.turns, turn);
  const prompt = phrasing
    ? 'This goes into the config. Similar requests will lean the same way.'
    : 'The journal did not keep this request. Type it again.';
  const request = await askForWords(title, prompt, phrasing);
  return request && teach(configs, core.router, { request, wanted, unwanted });
}

/** Gives requests that nothing answers to a skill or an agent. */
export async function routeTopic(core: Learner, configs: Configs, word: string): Promise<string | undefined> {
  const status = await core.status();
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

/** The turn's skills. Undefined if the router was sure of them all. */
function confirmed({ catalog }: Status, turn: TurnRecord): string[] | undefined {
  return unsureSkillsOf(catalog, turn).length > 0 ? routedSkillsOf(turn).map(({ name }) => name) : undefined;
}

function askWhatShouldHaveLoaded(status: Status, { decision }: TurnRecord): Promise<string[] | undefined> {
  const rankOf = ({ name }: Entry): number => {
    const at = decision.candidates.findIndex((candidate) => candidate.name === name);
    return at < 0 ? decision.candidates.length : at;
  };
  const skills = routable(status.catalog.skills)
    .sort((a, b) => rankOf(a) - rankOf(b) || compareText(a.name, b.name))
    .map((entry): Option<string[]> => ({ ...entryOption(entry, status), value: [entry.name] }));
  const nothing = { value: [], label: 'Nothing', description: 'this request needs no skill' };
  return pickOne('What should have loaded?', [nothing, ...skills]);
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
