import { resolve } from 'node:path';
import * as z from 'zod';
import { orRefuse, Refusal } from '../base/errors';
import { readText } from '../base/files';
import { LIMITS } from '../base/limits';
import { readJson } from '../library/documents';
import type { LiveTool } from '../routing/toolbox';

const toolSchema = z.object({
  name: z.string().min(1),
  description: z.string().nullish(),
  inputSchema: z.looseObject({}).nullish(),
  server: z.string().nullish(),
});

/** The reply to an MCP `tools/list` request wraps its array, and is taken too. */
const fileSchema = z.preprocess(
  (value) => z.object({ tools: z.unknown() }).safeParse(value).data?.tools ?? value,
  z.array(toolSchema),
);

export function readToolsFile(path: string | undefined, folder: string): LiveTool[] {
  if (path === undefined) return [];
  return orRefuse(`${path} cannot be read as a list of tools.`, () => {
    const { value, error, lineOf } = readJson(readText(resolve(folder, path), LIMITS.hostFileBytes));
    if (error) throw new Refusal(`Line ${error.line}: ${error.message}`);
    const { data, error: mismatch } = fileSchema.safeParse(value);
    if (!data)
      throw new Refusal(
        `Line ${lineOf(mismatch.issues[0]?.path ?? [])}: expected an array of {name, description}.`,
      );
    return data.map(({ name, description, inputSchema, server }) => ({
      name,
      description: description ?? '',
      inputSchema: inputSchema ?? undefined,
      server: server ?? undefined,
      isMcp: true,
    }));
  });
}
