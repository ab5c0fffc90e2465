import { messageOf, Refusal } from '../base/errors';
import { LIMITS } from '../base/limits';
import { counted } from '../base/wording';
import { guidanceOf, instructionsOf, shortlistBlocks } from '../delivery/blocks';
import { requestTool, SKILL_TOOLS } from '../delivery/skillTools';
import type { ToolSpec } from '../delivery/tool';
import { abilitiesOf } from '../routing/abilities';
import type { Turn } from '../workspace/turn';
import {
  type CallPart,
  type Content,
  type Dialogue,
  type Message,
  type Output,
  type ResultPart,
  textPart,
  type TurnHost,
} from './model';
import { Transcript } from './transcript';

const ROUTER_TOOLS = [...SKILL_TOOLS, requestTool];

/** Runs a turn against the model until it has answered. A model's error, or the signal's, is thrown. */
export async function runTurn(
  turn: Turn,
  dialogue: Dialogue,
  host: TurnHost,
  output: Output,
  signal: AbortSignal,
): Promise<'answered' | 'out-of-rounds'> {
  const { window, reserves } = turn.decision.budget;
  const instructions: Message = { role: 'user', parts: [textPart(instructionsOf(turn))] };
  const transcript = new Transcript(instructions, window - reserves.output, host.countTokens);
  transcript.open(dialogue, [...guidanceOf(turn), ...shortlistBlocks(turn)], [turn.request.text]);
  try {
    for (let round = 0; round < LIMITS.toolRounds; round++) {
      const tools = toolsFor(turn, host);
      const messages = await transcript.fitted(tools);
      signal.throwIfAborted();
      const { text, calls } = await collectReply(host.send(messages, tools, signal), output);
      signal.throwIfAborted();
      if (calls.length === 0) return 'answered';
      if (text !== '') output.answer('\n\n');
      transcript.add({
        role: 'assistant',
        parts: [...(text === '' ? [] : [textPart(text)]), ...structuredClone(calls)],
      });
      const results: ResultPart[] = [];
      for (const call of calls)
        results.push({
          type: 'result',
          id: call.id,
          content: await answerCall(call, turn, host, output, signal),
        });
      transcript.add({ role: 'user', parts: results });
    }
    return 'out-of-rounds';
  } finally {
    const { messages, texts } = transcript.trimmed;
    if (messages > 0) turn.noteTrimmed(messages);
    if (texts.size > 0)
      turn.warn(`${counted(texts.size, 'long text')} had to be cut to fit the model’s window.`);
  }
}

/** The tools that never change come first, so that the prompt cache keeps them. */
function toolsFor(turn: Turn, host: TurnHost): ToolSpec[] {
  const abilities = abilitiesOf(turn.agent);
  const workspace = host.workspaceTools.filter(({ ability }) => abilities.has(ability));
  const gated = turn.decision.tools.flatMap((name) => turn.toolbox.get(name) ?? []);
  return [...ROUTER_TOOLS, ...workspace, ...gated].map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
}

async function collectReply(
  reply: ReturnType<TurnHost['send']>,
  output: Output,
): Promise<{ text: string; calls: CallPart[] }> {
  const collected = { text: '', calls: [] as CallPart[] };
  for await (const part of reply) {
    if (part.type === 'call') collected.calls.push(part);
    else {
      collected.text += part.text;
      output.answer(part.text);
    }
  }
  return collected;
}

/** A call that is refused, skipped or fails is answered with the reason, and the turn goes on. */
async function answerCall(
  call: CallPart,
  turn: Turn,
  host: TurnHost,
  output: Output,
  signal: AbortSignal,
): Promise<Content[]> {
  signal.throwIfAborted();
  try {
    const own = ROUTER_TOOLS.find(({ name }) => name === call.name);
    if (own) {
      output.progress(own.title);
      return [textPart(await own.run(turn, call.input))];
    }
    if (toolsFor(turn, host).some(({ name }) => name === call.name)) return await host.invoke(call, signal);
    turn.withhold(call.name);
    const isHidden = turn.toolbox.get(call.name)?.isMcp;
    const refusal = `${call.name} was refused and not run: ${isHidden ? 'it is hidden for this request' : 'no such tool was offered'}.`;
    turn.warn(refusal);
    throw new Refusal(isHidden ? `${refusal} You may ask for it with ${requestTool.name}.` : refusal);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Refusal) return [textPart(error.message)];
    const failure = `${call.name} failed: ${messageOf(error)}`;
    turn.note(failure);
    output.progress(failure);
    return [textPart(failure)];
  }
}
