import { fstatSync, readSync, writeSync } from 'node:fs';

// Setting up `process.stdin` and `process.stdout` is a third of what a hook adds to Node's own start. So they are
// used only where a host's pipe does not block, and a direct call fails.

const STDIN = 0;
const STDOUT = 1;
const CHUNK_BYTES = 65_536;

/** Nothing, where a person has run the hook in a terminal. */
export async function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  try {
    if (fstatSync(STDIN).isCharacterDevice()) return Buffer.alloc(0);
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(STDIN, chunk);
      if (length === 0) break;
      chunks.push(chunk.subarray(0, length));
    }
  } catch {
    for await (const chunk of process.stdin) chunks.push(chunk as Buffer);
  }
  return Buffer.concat(chunks);
}

export function printAndExit(text: string): void {
  let rest = Buffer.from(text);
  try {
    while (rest.length > 0) rest = rest.subarray(writeSync(STDOUT, rest));
    process.exit(0);
  } catch {
    process.stdout.on('error', () => {}).write(rest, () => process.exit(0));
  }
}
