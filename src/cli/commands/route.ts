import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { withForwardSlashes } from '../../base/paths';
import { toPlainText } from '../../base/render';
import { COMMAND_PREFIX } from '../../base/wording';
import { explanation, fullLog } from '../../workspace/reports/log';
import type { CommonOptions, Shell } from '../shell';
import { readToolsFile } from '../toolsFile';

export interface RouteOptions extends CommonOptions {
  file?: string[];
  tools?: string;
  session?: string;
  explain?: boolean;
  batch?: boolean;
}

export function route(shell: Shell, options: RouteOptions, words: string[]): Promise<void> {
  const tools = readToolsFile(options.tools, shell.folders.current);
  return shell.withWorkspace(options, async ({ router }) => {
    const request = { text: words.join(' '), files: filesIn(shell, options) };
    const hostRequest = { request, tools, loadCommand: `${COMMAND_PREFIX}load ` };
    const turn = await router.begin(hostRequest, 'cli', options.session);
    const record = turn.end('routed');
    if (options.json || options.explain) shell.say(...record.decision.notices);
    if (options.json) shell.printJson(record.decision);
    else shell.print(toPlainText((options.explain ? explanation : fullLog)(record)));
  });
}

/** A path is taken from the current folder where it exists there, and otherwise from the workspace. */
export function filesIn(shell: Shell, options: RouteOptions): string[] {
  return (options.file ?? []).map(withForwardSlashes).map((path) => {
    const [[root], here] = [shell.rootsOf(options), resolve(shell.folders.current, path)];
    return withForwardSlashes(relative(root, existsSync(here) ? here : resolve(root, path)));
  });
}
