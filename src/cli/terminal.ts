import { Refusal } from '../base/errors';
import { oneLine } from '../base/wording';

/** A message for the user. Standard output is kept for data. */
export function say(message: string): void {
  process.stderr.write(`${oneLine(message)}\n`);
}

export function printJson(value: unknown, indent?: number): void {
  process.stdout.write(jsonLineOf(value, indent));
}

/** JSON leaves some control characters as they are, and a terminal would act on them. */
export function jsonLineOf(value: unknown, indent?: number): string {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(value, null, indent).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escaped)}\n`;
}

/** Counts up in place on a terminal, and says one line anywhere else. */
export function progressOf(what: string): (done: number, total: number) => void {
  let isAnnounced = false;
  return (done, total) => {
    if (process.stderr.isTTY)
      process.stderr.write(done < total ? `\r${what}: ${Math.floor((100 * done) / total)}%` : '\r\x1b[K');
    else if (!isAnnounced) say(`${what}…`);
    isAnnounced = true;
  };
}

/** Goes ahead only on `--yes` or a yes in the terminal. With neither to be had, it refuses. */
export async function mayGoAhead(yes: boolean | undefined): Promise<boolean> {
  if (yes) return true;
  if (!process.stdin.isTTY)
    throw new Refusal('Nothing was changed, since there is no terminal to ask in. To go ahead, add --yes.');
  const isAgreed = await isConfirmed('Go ahead?');
  if (!isAgreed) say('Nothing was changed.');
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
