import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readText } from '../src/base/files';
import { ACTIVITIES } from '../src/language/lexicon/activities';
import { SCOPES } from '../src/language/lexicon/purpose';

const activity = z.enum(ACTIVITIES);
const requestSchema = z.object({ activity, language: z.string(), text: z.string() });
const entrySchema = z.object({ name: z.string(), description: z.string(), activity, scope: z.enum(SCOPES) });

export type LabelledRequest = z.infer<typeof requestSchema>;
export type LabelledEntry = z.infer<typeof entrySchema>;

export function readRequests(): LabelledRequest[] {
  return linesIn('requests').map((line) => requestSchema.parse(line));
}

export function readEntries(): LabelledEntry[] {
  return linesIn('entries').map((line) => entrySchema.parse(line));
}

function linesIn(folder: string): unknown[] {
  const path = join(import.meta.dirname, folder);
  return readdirSync(path)
    .sort()
    .flatMap((file) => readText(join(path, file)).trim().split('\n'))
    .map((line): unknown => JSON.parse(line));
}
