import pLimit from 'p-limit';
import { quoted } from '../../base/wording';
import { onlyLooks } from '../calls';
import type { TurnHost } from '../model';
import { askCoordinator, type Orchestration } from './coordinator';
import type { Plan, Reports, Step } from './plan';
import { resultBlock, runSubAgent, type StepResult } from './subAgent';

const MOST_AT_A_TIME = 3;

const MERGE = `The sub-agents have finished, and the user has read their reports above. Merge them into one short answer: how the parts fit together, where they disagree, and what is left to do. Claim nothing for a step that is not done.`;

/** Runs a plan's steps, and reports each as it ends. One step's failure costs only the steps that wait for it. A step in `reports` is done already. */
export async function runPlan(
  orchestration: Orchestration,
  { steps }: Plan,
  onResult: (result: StepResult) => void,
  reports: Reports = {},
): Promise<StepResult[]> {
  const shared = { ...orchestration, host: withSerialEdits(orchestration.host) };
  const inSlot = pLimit(MOST_AT_A_TIME);
  const running: Promise<StepResult>[] = [];
  const run = async (step: Step, report?: string): Promise<StepResult> => {
    if (report !== undefined) return { step, report, skills: [], tools: [] };
    const earlier = await Promise.all(step.after.map((number) => running[number - 1]!));
    const missing = earlier.find(({ failure }) => failure !== undefined);
    const result = missing
      ? {
          step,
          report: '',
          skills: [],
          tools: [],
          failure: `It was not started, since it needs ${quoted(missing.step.title)}.`,
        }
      : await inSlot(() => runSubAgent(shared, step, earlier));
    orchestration.turn.note(
      `step ${quoted(step.title)}: ${result.failure === undefined ? 'done' : `not done. ${result.failure}`}`,
    );
    onResult(result);
    return result;
  };
  for (const [at, step] of steps.entries()) running.push(run(step, reports[at]));
  // After a cancellation, every sub-agent must have stopped before the turn ends.
  await Promise.allSettled(running);
  return Promise.all(running);
}

/** Streams the coordinator's summary of the results. */
export async function mergeResults(
  orchestration: Orchestration,
  results: readonly StepResult[],
): Promise<void> {
  for await (const text of askCoordinator(orchestration, [...results.map(resultBlock), MERGE]))
    orchestration.output.answer(text);
}

/** Only reading and searching go side by side. */
function withSerialEdits(host: TurnHost): TurnHost {
  const alone = pLimit(1);
  return {
    ...host,
    invoke: (call, signal) =>
      onlyLooks(host, call.name)
        ? host.invoke(call, signal)
        : alone(() => {
            signal.throwIfAborted();
            return host.invoke(call, signal);
          }),
  };
}
