import { exec } from 'node:child_process';
import { Refusal, whyUnreadable } from '../../base/errors';
import { readText } from '../../base/files';
import { LIMITS } from '../../base/limits';
import { clipped, counted, oneLine } from '../../base/wording';
import {
  importExamples,
  skillsWithoutExamples,
  summaryOfWritten,
  writeExamples,
  type Written,
} from '../../features/learning/examples';
import type { Workspace } from '../../workspace/open';
import { HOOKS_SWITCH } from '../hookClient';
import { isConfirmed } from '../questions';
import type { CommonOptions, Shell } from '../shell';

const REPLY_MS = 180_000;
const LONGEST_CAUSE = 200;

export interface ExamplesOptions extends CommonOptions {
  command?: string;
  import?: string;
  yes?: boolean;
}

export function examples(shell: Shell, options: ExamplesOptions): Promise<void> {
  return shell.withWorkspace(options, async (workspace) => {
    const { catalog, folders } = workspace;
    if (options.import !== undefined)
      return report(shell, await imported(options.import, workspace), 0, options);

    const { command } = options;
    const skills = skillsWithoutExamples(await catalog(), folders.data);
    if (skills.length === 0) shell.say('No skill is without examples.');
    else
      shell.say(
        `This takes ${counted(skills.length, 'model request')}: one for each skill that has no examples yet, whose text it is sent.`,
      );
    if (command === undefined && skills.length > 0)
      shell.say(
        'Name a command that reads a prompt on standard input, as in: context-router examples --command "claude -p"',
      );
    if (
      command === undefined ||
      skills.length === 0 ||
      !(options.yes || !process.stdin.isTTY || (await isConfirmed('Go ahead?')))
    ) {
      if (options.json) shell.printJson({ skills: 0, skipped: [], left: skills.length });
      return;
    }
    const writer = {
      ask: (prompt: string) => replyOf(command, prompt),
      onProgress: shell.progressOf('Writing examples'),
    };
    const written = await writeExamples(skills, folders.data, writer);
    report(shell, written, skills.length - written.skills, options);
  });
}

async function imported(path: string, { catalog, folders }: Workspace): Promise<Written> {
  try {
    return await importExamples(readText(path, LIMITS.hostFileBytes), await catalog(), folders.data);
  } catch (error) {
    throw new Refusal(`${path} was not imported. ${whyUnreadable(error)}`);
  }
}

function report(shell: Shell, written: Written, left: number, { json }: CommonOptions): void {
  for (const cause of written.skipped) shell.say(`Skipped. ${cause}`);
  if (json) shell.printJson({ ...written, left });
  shell.say(summaryOfWritten(written, left));
  if (written.skills === 0) shell.exitCode = 1;
}

/** The shell sees only what the user typed. A skill's text goes in on standard input. */
function replyOf(command: string, prompt: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const env = { ...process.env, [HOOKS_SWITCH]: 'off' };
    const child = exec(command, { env, timeout: REPLY_MS }, (error, reply, errors) => {
      if (!error) return resolve(reply);
      const how = error.killed
        ? 'was stopped, as it took too long or wrote too much'
        : `failed with status ${error.code}`;
      reject(new Refusal(`the command ${how}. ${clipped(oneLine(errors) || oneLine(reply), LONGEST_CAUSE)}`));
    });
    // A command may end without reading its input.
    child.stdin?.on('error', () => {}).end(prompt);
  });
}
