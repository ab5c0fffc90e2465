import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { TextDecoder } from 'node:util';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import * as z from 'zod';
import { quietly } from '../../base/errors';
import type { Shell } from '../shell';
import { readToolsFile } from '../toolsFile';
import { filesIn, type RouteOptions } from './route';

const batchLineSchema = z.object({ query: z.string() });

/** A line that cannot be read is answered with an error, so that every answer stays beside its request. */
export function routeBatch(shell: Shell, options: RouteOptions): Promise<void> {
  const tools = readToolsFile(options.tools, shell.folders.current);
  return shell.withWorkspace(options, async ({ router, catalog }) => {
    shell.say(...(await catalog()).registry.notices);
    const files = filesIn(shell, options);
    let lineNumber = 0;
    const input = Readable.from(decoded(process.stdin));
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      lineNumber++;
      if (line.trim() === '') continue;
      const text = quietly(() => batchLineSchema.parse(JSON.parse(line.trim())).query);
      if (text !== undefined) {
        shell.printJson(await router.preview({ request: { text, files }, tools }), 0);
        continue;
      }
      const error = `Line ${lineNumber} is not of the form {"query": "…"}.`;
      shell.say(error);
      shell.printJson({ error }, 0);
      shell.exitCode = 1;
    }
  });
}

/** Windows PowerShell redirects in UTF-16. Each line is answered as it arrives, so this cannot wait for the end. */
async function* decoded(chunks: AsyncIterable<Uint8Array>): AsyncIterable<string> {
  let decoder: TextDecoder | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
    yield decoder.decode(chunk, { stream: true });
  }
}
