import { uniqBy } from 'es-toolkit';
import type * as vscode from 'vscode';
import { Refusal } from '../../base/errors';
import { callsBlock } from '../../chat/calls';
import { type Dialogue, textPart } from '../../chat/model';
import { replyToPlan } from '../../chat/orchestrator/reply';
import type { Turn } from '../../workspace/turn';
import type { Core } from '../core';
import { liveTools } from '../liveTools';
import { readAttachments, readEarlierAttachments } from './attachments';
import { type Exchange, historyOf, type Incoming, lastRoutedIn } from './exchanges';
import type { Planning } from './orchestrate';
import { type Rerun, rerunIn } from './rerun';

export interface Begun {
  turn: Turn;
  dialogue: Dialogue;
  /** The exchange whose request this turn takes up again. */
  origin?: number;
  planning: Planning;
}

/** Routes a message. A button or a reply stands for an earlier request, whose attachments then count again. */
export async function begin(
  { router, registry }: Pick<Core, 'router' | 'registry'>,
  { request, exchanges, conversation }: Incoming,
): Promise<Begun> {
  const originOf = (position: number): number => exchanges[position]?.metadata?.resumed?.origin ?? position;
  const rerun = rerunIn(request.prompt) ?? replyIn(request.prompt, exchanges);
  const repeated = rerun && exchanges[rerun.position];
  if (rerun && !repeated) throw new Refusal(`This conversation has no request ${rerun.position + 1}.`);
  for (const name of rerun?.choice.skills ?? []) (await registry.catalog()).requireSkill(name);
  const { resumed, choice, plan, reports } = { ...repeated?.metadata };
  const text = repeated ? (resumed?.text ?? repeated.request.prompt) : request.prompt;
  const planning: Planning = rerun?.toPlan
    ? { plan, reports: { ...reports }, amendment: rerun.toPlan === 'revise' ? request.prompt : undefined }
    : { reports: {} };

  const beginWith = async (origin?: number): Promise<Begun> => {
    const sources = [
      request,
      ...(origin === undefined ? [] : exchanges.slice(origin, origin + 1).map((each) => each.request)),
    ];
    const all = sources.flatMap((source) => source.references);
    const references = uniqBy(all, ({ id }) => id);
    const { contents: attachments, ...attached } = await readAttachments(references);
    const query = {
      request: { text, ...attached },
      tools: liveTools(),
      attachedTools: sources.flatMap(({ toolReferences }) => toolReferences.map(({ name }) => name)),
      choice: rerun && { ...choice, ...rerun.choice },
      window: request.model.maxInputTokens,
    };
    const turn = await router.begin(query, 'chat', conversation);
    // The answer to a question would not carry the choice of agent along.
    if (rerun && turn.decision.action === 'ask') turn.reconsider({});
    const dialogue = {
      history: historyOf(exchanges, origin),
      attachments,
      carried: await carriedFrom(exchanges, references),
    };
    return { turn, dialogue, origin, planning };
  };
  if (rerun) return beginWith(originOf(rerun.position));
  const fresh = await beginWith();
  return fresh.turn.resumed ? beginWith(originOf(lastRoutedIn(exchanges))) : fresh;
}

/** Words right after a plan are as good as its button. */
function replyIn(prompt: string, exchanges: readonly Exchange[]): Rerun | undefined {
  const position = lastRoutedIn(exchanges);
  const toPlan = exchanges[position]?.metadata?.plan && replyToPlan(prompt);
  return toPlan && { position, choice: {}, toPlan };
}

/** Chat's history holds neither attachments nor tool calls. */
async function carriedFrom(
  exchanges: readonly Exchange[],
  present: readonly vscode.ChatPromptReference[],
): Promise<Dialogue['carried']> {
  const earlier = exchanges.flatMap(({ request }) => request.references);
  const calls = exchanges.findLast(({ metadata }) => metadata?.calls?.length)?.metadata?.calls;
  return [
    ...(await readEarlierAttachments(earlier, present)),
    ...(calls ? [textPart(callsBlock(calls))] : []),
  ];
}
