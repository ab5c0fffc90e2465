import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { withForwardSlashes } from '../../base/paths';
import { explanation, fullLog } from '../../workspace/reports/log';
import { toPlainText } from '../../base/render';
import { addressOf } from '../../resident/address';
import { ask, isResidentWanted, originOf } from '../../resident/client';
import type { Engines } from '../../workspace/open';
import type { Origin, Output, RouteJob } from '../../resident/protocol';
import { levelsOf, workspaceRootOf } from '../../workspace/roots';
import { jsonLineOf, say } from '../terminal';
import { readToolsFile } from '../toolsFile';
import { type CommonOptions, OWN_ENGINES, runtimeFolder } from '../workspace';

/** After that the command does the work itself, and shows its progress. */
const PATIENCE_MS = 10_000;

export interface RouteOptions extends CommonOptions {
  file?: string[];
  tools?: string;
  session?: string;
  explain?: boolean;
  batch?: boolean;
}

/** Uses the resident if one is running, and starts none. */
export async function route(text: string, options: RouteOptions): Promise<void> {
  const tools = readToolsFile(options.tools);
  const origin = originOf(runtimeFolder(), PATIENCE_MS);
  const root = workspaceRootOf(options.cwd, origin.folders.home);
  const format = options.json ? 'json' : options.explain ? 'explanation' : 'log';
  const request = { text, files: filesIn(root, options) };
  const job: RouteJob = { kind: 'route', root, request, tools, session: options.session, format };
  const outcome = isResidentWanted()
    ? await ask(addressOf(origin.folders), { kind: 'job', origin, job }, origin.deadline)
    : undefined;
  const output = outcome?.kind === 'done' ? outcome.output : await performRoute(job, origin, OWN_ENGINES);
  output.messages.forEach((message) => say(message));
  process.stdout.write(output.text);
}

export function performRoute(
  job: RouteJob,
  { folders, deadline }: Origin,
  engines: Engines,
): Promise<Output> {
  const { root, request, tools, session, format } = job;
  const need = { roots: levelsOf(root, folders.home), folders, deadline, needsVectors: true };
  return engines.use(need, async ({ router }) => {
    const record = (
      await router.begin({ request, tools, loadCommand: 'context-router load ' }, 'cli', session)
    ).end('routed');
    const messages = format === 'log' ? [] : record.decision.notices;
    if (format === 'json') return { text: jsonLineOf(record.decision, 2), messages };
    return { text: toPlainText((format === 'log' ? fullLog : explanation)(record)), messages };
  });
}

/** A path is taken from the current folder where it exists there, and otherwise from the workspace. */
export function filesIn(root: string, { file = [] }: RouteOptions): string[] {
  const located = file
    .map(withForwardSlashes)
    .map((path) => (existsSync(path) ? resolve(path) : resolve(root, path)));
  return located.map((path) => withForwardSlashes(relative(root, path)));
}
