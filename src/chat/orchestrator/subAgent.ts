import { messageOf } from '../../base/errors';
import { LIMITS } from '../../base/limits';
import { counted } from '../../base/wording';
import { tagged } from '../../language/tagged';
import type { Turn } from '../../workspace/turn';
import { onlyLooks, type PastCall, recording } from '../calls';
import { runTurn } from '../loop';
import { textPart, type TurnHost } from '../model';
import type { Orchestration } from './coordinator';
import type { Step } from './plan';

export interface StepResult {
  step: Step;
  /** What the sub-agent said, also if it then failed. */
  report: string;
  /** Why the step is not done, if it is not. */
  failure?: string;
  skills: string[];
  tools: string[];
}

const GUIDANCE = `You are one of several sub-agents at work on the overall request, and the user cannot answer you. Do only your own task, which follows. Others edit files too, so read a file right before you change it. End with a short report of what you did.`;

/** Runs one step in a model conversation of its own. Only a cancellation is thrown. */
export async function runSubAgent(
  orchestration: Orchestration,
  step: Step,
  earlier: readonly StepResult[],
): Promise<StepResult> {
  const { turn, dialogue, host, output, signal } = orchestration;
  const progress = (text: string): void => output.progress(`${step.title}: ${text}`);
  const context = [tagged('overall-request', {}, turn.request.text), ...earlier.map(resultBlock), GUIDANCE];
  const ownDialogue = {
    history: [],
    carried: dialogue.carried,
    attachments: [...dialogue.attachments, ...context.map(textPart)],
  };
  const calls: PastCall[] = [];
  let own: Turn | undefined;
  let report = '';
  let failure: string | undefined;
  try {
    signal.throwIfAborted();
    progress('started');
    own = await turn.delegate(step.task, step.agent);
    const collector = { answer: (text: string) => (report += text), progress };
    const outcome = await runTurn(own, ownDialogue, recording(host, calls), collector, signal);
    failure =
      outcome === 'answered'
        ? shortfallOf(report, calls, host)
        : `It was stopped after ${LIMITS.toolRounds} tool rounds.`;
  } catch (error) {
    signal.throwIfAborted();
    failure = messageOf(error);
  } finally {
    if (own) turn.absorb(own, step.title);
  }
  const { skills = [], tools = [] } = own?.decision ?? {};
  return { step, report: report.trim(), failure, skills: skills.map(({ name }) => name), tools };
}

/** A sub-agent may well say "done" of what it was not allowed to do. */
function shortfallOf(report: string, calls: readonly PastCall[], host: TurnHost): string | undefined {
  const declined = calls.filter(({ outcome }) => outcome === 'declined').length;
  if (declined > 0) return `You declined ${counted(declined, 'change')} that it asked for.`;
  const changes = calls.filter(({ name }) => !onlyLooks(host, name));
  if (changes.some(({ outcome }) => outcome === 'done')) return undefined;
  if (changes.length > 0) return 'Every change that it tried failed.';
  return report.trim() === '' ? 'It changed nothing and said nothing.' : undefined;
}

export function resultBlock({ step, report, failure }: StepResult): string {
  const attributes = { title: step.title, status: failure === undefined ? 'done' : `not done: ${failure}` };
  return tagged('step-result', attributes, report);
}
