import { Refusal } from '../base/errors';
import type { Shell } from './shell';

/** Goes ahead only on `--yes` or a yes in the terminal. With neither to be had, it refuses. */
export async function mayGoAhead(yes: boolean | undefined, shell: Shell): Promise<boolean> {
  if (yes) return true;
  if (!process.stdin.isTTY)
    throw new Refusal('Nothing was changed, since there is no terminal to ask in. To go ahead, add --yes.');
  const isAgreed = await isConfirmed('Go ahead?');
  if (!isAgreed) shell.say('Nothing was changed.');
  return isAgreed;
}

/** With no terminal there is nobody to say yes. */
export async function isConfirmed(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const { createInterface } = await import('node:readline');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.on('close', () => resolve('')).question(`${question} [y/N] `, resolve);
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
