import { uniqBy } from 'es-toolkit';
import type * as vscode from 'vscode';
import { Refusal } from '../../base/errors';
import { LIMITS } from '../../base/limits';
import { clipped } from '../../base/wording';
import type { Turn } from '../../engine/turn';
import { logLine } from '../../report/log';
import { escapeMarkdown } from '../../report/render';
import type { TurnRecord } from '../../session/records';
import { runTurn } from '../../turn/loop';
import type { Dialogue, Output, TurnHost } from '../../turn/model';
import type { Plan } from '../../turn/orchestrator/plan';
import type { Core } from '../core';
import { liveTools } from '../liveTools';
import { readAttachments } from './attachments';
import { chatHost } from './chatHost';
import { type Exchange, historyOf, type Metadata } from './exchanges';
import { describeFailure } from './modelErrors';
import { note, showLog, showOffers, showOpening, showQuestion } from './notes';
import { agreementIn, orchestrate } from './orchestrate';
import { rerunIn, sendButton } from './rerun';

const LONGEST_REMEMBERED_CALL = 160;

/** One message to the participant, with what came before it. */
export interface Incoming {
  request: vscode.ChatRequest;
  exchanges: Exchange[];
  conversation: string;
  stream: vscode.ChatResponseStream;
  signal: AbortSignal;
}

interface Reply {
  outcome: TurnRecord['outcome'];
  answer?: string;
  failure?: string;
  plan?: Plan;
}

/** Routes a request, has the model answer it, and cleans up whatever happens. */
export async function answer(
  core: Pick<Core, 'router' | 'registry' | 'log'>,
  incoming: Incoming,
): Promise<vscode.ChatResult> {
  const { request, exchanges, conversation, stream } = incoming;
  const { turn, attachments, origin, agreed } = await begin(core, incoming);
  // Sub-agents are routed one by one, so their coordinator needs no skill.
  if (turn.decision.dispatch.orchestrate) turn.reconsider({ skills: [] });
  const told = turn.decision.notices;
  showOpening(stream, turn);
  let reply: Reply = { outcome: 'routed' };
  if (turn.decision.action === 'ask') showQuestion(stream, turn, exchanges.length);
  else {
    const host = chatHost(request, (texts) => core.registry.countTokens(texts));
    reply = await delegate(
      turn,
      { history: historyOf(exchanges, origin), attachments },
      host,
      incoming,
      agreed,
    );
  }

  const record = turn.end(reply.outcome);
  core.log.info(`${record.outcome}: ${logLine(record.decision, false)}`);
  if (reply.outcome !== 'cancelled') {
    for (const notice of record.decision.notices) if (!told.includes(notice)) note(stream, notice);
    if (reply.outcome === 'answered') showOffers(stream, record, exchanges.length);
    showLog(stream, record, turn);
  }
  const resumed = origin === undefined ? undefined : { text: turn.request.text, origin };
  const metadata: Metadata = {
    conversation,
    turnId: turn.id,
    resumed,
    choice: turn.choice,
    options: record.decision.options,
    answer: reply.answer,
    plan: reply.plan,
  };
  return {
    metadata,
    errorDetails: reply.failure === undefined ? undefined : { message: escapeMarkdown(reply.failure) },
  };
}

/** A button or a reply to a question stands for an earlier request, whose attachments then count again. */
async function begin(
  { router, registry }: Pick<Core, 'router' | 'registry'>,
  { request, exchanges, conversation }: Incoming,
): Promise<{ turn: Turn; attachments: Dialogue['attachments']; origin?: number; agreed?: Plan }> {
  const originOf = (position: number): number => exchanges[position]?.metadata?.resumed?.origin ?? position;
  const rerun = rerunIn(request.prompt) ?? agreementIn(request.prompt, exchanges);
  const repeated = rerun && exchanges[rerun.position];
  if (rerun && !repeated) throw new Refusal(`This conversation has no request ${rerun.position + 1}.`);
  const agreed = rerun?.asPlanned ? repeated?.metadata?.plan : undefined;
  for (const name of rerun?.choice.skills ?? []) (await registry.catalog()).requireSkill(name);
  const text = repeated ? (repeated.metadata?.resumed?.text ?? repeated.request.prompt) : request.prompt;

  const beginWith = async (origin?: number): ReturnType<typeof begin> => {
    const sources = [
      request,
      ...(origin === undefined
        ? []
        : exchanges.slice(origin, origin + 1).map((exchange) => exchange.request)),
    ];
    const { contents, ...attached } = await readAttachments(
      uniqBy(
        sources.flatMap(({ references }) => references),
        ({ id }) => id,
      ),
    );
    const attachedTools = sources.flatMap(({ toolReferences }) => toolReferences.map(({ name }) => name));
    const query = {
      request: { text, ...attached },
      tools: liveTools(),
      attachedTools,
      choice: rerun && { ...repeated?.metadata?.choice, ...rerun.choice },
      window: request.model.maxInputTokens,
    };
    const turn = await router.begin(query, 'chat', conversation);
    // The answer to a question would not carry the choice of agent along.
    if (rerun && turn.decision.action === 'ask') turn.reconsider({});
    return { turn, attachments: contents, origin, agreed };
  };
  if (rerun) return beginWith(originOf(rerun.position));
  const fresh = await beginWith();
  return fresh.turn.resumed
    ? beginWith(originOf(exchanges.findLastIndex(({ metadata }) => metadata?.turnId)))
    : fresh;
}

async function delegate(
  turn: Turn,
  dialogue: Dialogue,
  host: TurnHost,
  { stream, signal, exchanges }: Incoming,
  agreed?: Plan,
): Promise<Reply> {
  let text = '';
  const calls: string[] = [];
  const output: Output = {
    answer: (chunk) => {
      text += chunk;
      stream.markdown(chunk);
    },
    progress: (message) => stream.progress(escapeMarkdown(message)),
  };
  const invoke: TurnHost['invoke'] = (call, callSignal) => {
    calls.push(clipped(`${call.name} ${JSON.stringify(call.input)}`, LONGEST_REMEMBERED_CALL));
    return host.invoke(call, callSignal);
  };
  try {
    if (agreed ?? turn.decision.dispatch.orchestrate) {
      const led = await orchestrate(
        { turn, dialogue, host, output, signal },
        stream,
        exchanges.length,
        agreed,
      );
      if (led.state === 'proposed') return { outcome: 'routed', answer: text, plan: led.plan };
      if (led.state === 'done') return { outcome: 'answered', answer: text };
    }
    if ((await runTurn(turn, dialogue, { ...host, invoke }, output, signal)) === 'answered')
      return { outcome: 'answered', answer: text };
    note(stream, `Paused at the limit of ${LIMITS.toolRounds} tool rounds a turn.`);
    stream.button(sendButton('Continue', 'Continue'));
    // Chat keeps no tool calls, and without them the model would start over.
    return { outcome: 'answered', answer: `${text}\n\nI was paused after these calls:\n${calls.join('\n')}` };
  } catch (error) {
    return signal.aborted
      ? { outcome: 'cancelled', answer: text }
      : { outcome: 'failed', answer: text, failure: describeFailure(error) };
  }
}
