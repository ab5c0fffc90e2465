import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { withForwardSlashes } from '../../base/paths';
import { explanation, fullLog } from '../../report/log';
import { toPlainText } from '../../report/render';
import { printJson, say } from '../terminal';
import { readToolsFile } from '../toolsFile';
import { type CommonOptions, withWorkspace } from '../workspace';

export interface RouteOptions extends CommonOptions {
  file?: string[];
  tools?: string;
  session?: string;
  explain?: boolean;
  batch?: boolean;
}

export function route(text: string, options: RouteOptions): Promise<void> {
  const tools = readToolsFile(options.tools);
  return withWorkspace(options, async ({ root, router }) => {
    const turn = await router.begin(
      { request: { text, files: filesIn(root, options) }, tools },
      'cli',
      options.session,
    );
    const record = turn.end('routed');
    if (options.json || options.explain) record.decision.notices.forEach((notice) => say(notice));
    if (options.json) printJson(record.decision, 2);
    else process.stdout.write(toPlainText((options.explain ? explanation : fullLog)(record)));
  });
}

/** A path is taken from the current folder where it exists there, and otherwise from the workspace. */
export function filesIn(root: string, { file = [] }: RouteOptions): string[] {
  const located = file
    .map(withForwardSlashes)
    .map((path) => (existsSync(path) ? resolve(path) : resolve(root, path)));
  return located.map((path) => withForwardSlashes(relative(root, path)));
}
