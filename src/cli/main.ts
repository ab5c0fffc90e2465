import { userFolders } from '../base/userFolders';
import type { Write } from '../resident/protocol';
import type { Fallback } from './hookClient';
import { OWN_WORKSPACES } from './ownWorkspaces';

// What a process does for itself, where no resident does it. Each part is imported when it is needed.

// Past a limit on file size a write must fail, as on a full disk. The lock library would otherwise end the process.
process.on('SIGXFSZ', () => {});

export async function runCommand(args: string[], write: Write): Promise<number> {
  const [{ runProgram }, { Shell }] = await Promise.all([import('./program'), import('./shell')]);
  return runProgram(args, new Shell(userFolders(), OWN_WORKSPACES, write, process.stderr.isTTY));
}

export const finishHook: Fallback['finishHook'] = async (job, client, { kind }) => {
  const { answerHook, failedHook } = await import('../hosts/answerHook');
  if (kind === 'silent')
    return failedHook(job, client.folders, 'The resident router did not answer in time.');
  return answerHook(job, { ...client, workspaces: OWN_WORKSPACES });
};
