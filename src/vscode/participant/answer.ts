import type * as vscode from 'vscode';
import { LIMITS } from '../../base/limits';
import { escapeMarkdown } from '../../base/render';
import { type PastCall, recording } from '../../chat/calls';
import { runTurn } from '../../chat/loop';
import type { Output, TurnHost } from '../../chat/model';
import type { TurnRecord } from '../../state/records';
import { logLine } from '../../workspace/reports/line';
import type { Core } from '../core';
import { begin, type Begun } from './begin';
import { chatHost } from './chatHost';
import { editsSentence, type EditTool, undoButton } from './edits';
import { type Incoming, lastRoutedIn, type Metadata } from './exchanges';
import { describeFailure } from './modelErrors';
import { note, showLog, showOffers, showOpening, showQuestion } from './notes';
import { orchestrate, showPlanAside, waitingPlanOf } from './orchestrate';
import { sendButton } from './rerun';
import type { Edit } from './workspaceFiles';

interface Reply {
  outcome: TurnRecord['outcome'];
  answer?: string;
  failure?: string;
}

/** Routes a request, has the model answer it, and cleans up whatever happens. */
export async function answer(
  core: Pick<Core, 'router' | 'registry' | 'log'>,
  editTool: EditTool,
  incoming: Incoming,
): Promise<vscode.ChatResult & { metadata: Metadata }> {
  const { request, exchanges, conversation, stream } = incoming;
  const begun = await begin(core, incoming);
  const { turn, origin, planning } = begun;
  // Sub-agents are routed one by one, so their coordinator needs no skill.
  if (planning.plan ?? turn.decision.dispatch.orchestrate) turn.reconsider({ skills: [] });
  const told = turn.decision.notices;
  const last = lastRoutedIn(exchanges);
  if (origin === undefined && exchanges[last]?.metadata?.plan) showPlanAside(stream, last);
  showOpening(stream, turn);

  const calls: PastCall[] = [];
  const edits: Edit[] = [];
  let reply: Reply = { outcome: 'routed' };
  if (turn.decision.action === 'ask') showQuestion(stream, turn, exchanges.length);
  else {
    const onInvoked = (input: object): void => void edits.push(...[editTool.take(input) ?? []].flat());
    const host = chatHost(request, (texts) => core.registry.countTokens(texts), onInvoked);
    reply = await delegate(begun, recording(host, calls), incoming);
  }

  const record = turn.end(reply.outcome);
  core.log.info(`${record.outcome}: ${logLine(record.decision, false)}`);
  if (reply.outcome !== 'cancelled') {
    for (const notice of record.decision.notices) if (!told.includes(notice)) note(stream, notice);
    if (edits.length > 0) {
      note(stream, editsSentence(edits));
      stream.button(undoButton(edits));
    }
    if (reply.outcome === 'answered') showOffers(stream, record, exchanges.length);
    showLog(stream, record, turn);
  }
  return {
    metadata: {
      conversation,
      turnId: turn.id,
      resumed: origin === undefined ? undefined : { text: turn.request.text, origin },
      choice: turn.choice,
      options: record.decision.options,
      answer: reply.answer,
      calls: calls.slice(-LIMITS.toolRounds),
      ...waitingPlanOf(planning),
    },
    errorDetails: reply.failure === undefined ? undefined : { message: escapeMarkdown(reply.failure) },
  };
}

async function delegate(
  { turn, dialogue, planning }: Begun,
  host: TurnHost,
  { stream, signal, exchanges }: Incoming,
): Promise<Reply> {
  let text = '';
  const output: Output = {
    answer: (chunk) => {
      text += chunk;
      stream.markdown(chunk);
    },
    progress: (message) => stream.progress(escapeMarkdown(message)),
  };
  try {
    if (planning.plan ?? turn.decision.dispatch.orchestrate) {
      const parts = { turn, dialogue, host, output, signal };
      const state = await orchestrate(parts, planning, stream, exchanges.length);
      if (state !== 'unplanned')
        return { outcome: state === 'proposed' ? 'routed' : 'answered', answer: text };
    }
    if ((await runTurn(turn, dialogue, host, output, signal)) === 'out-of-rounds') {
      note(stream, `Paused at the limit of ${LIMITS.toolRounds} tool rounds a turn.`);
      stream.button(sendButton('Continue', 'Continue'));
    } else if (text.trim() === '')
      note(stream, 'The model sent an empty reply. Try again, or pick another model.');
    return { outcome: 'answered', answer: text };
  } catch (error) {
    return signal.aborted
      ? { outcome: 'cancelled', answer: text }
      : { outcome: 'failed', answer: text, failure: describeFailure(error) };
  }
}
