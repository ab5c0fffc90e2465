import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { isRecord } from '../../base/collections';
import { quietly } from '../../base/errors';
import { readText } from '../../base/files';
import { isInside, realPathOf } from '../../base/paths';
import { readJson } from '../documents';
import type { ScanLog } from '../scanLog';
import type { Entry } from '../types';

/** More would slow every scan and add little. */
const MOST_OF_EACH = 20;

/** Test runners agree on no format, so this takes what the common ones share. */
const testSchema = z.object({
  query: z.string().optional(),
  prompt: z.string().optional(),
  question: z.string().optional(),
  should_trigger: z.boolean().optional(),
  expect: z.unknown().optional(),
  expected_skill: z.string().nullish(),
});

type Examples = Pick<Entry, 'examples' | 'counterExamples'>;

/** The requests that a skill's own `evals/*.json` say it should and should not load for. */
export function readTriggerTests({ path, name }: Pick<Entry, 'path' | 'name'>, log: ScanLog): Examples {
  const tests = testFilesOf(path, log)
    .flatMap((file) => listIn(quietly(() => readJson(readText(log.consult(file))).value)))
    .flatMap((item) => testSchema.safeParse(item).data ?? []);
  const isFor = (test: z.infer<typeof testSchema>): boolean =>
    test.should_trigger ??
    (test.expect !== 'no-trigger' && (test.expected_skill === undefined || test.expected_skill === name));
  const requests = (wanted: boolean): string[] =>
    tests
      .filter((test) => isFor(test) === wanted)
      .flatMap(({ query, prompt, question }) => query ?? prompt ?? question ?? [])
      .slice(0, MOST_OF_EACH);
  return { examples: requests(true), counterExamples: requests(false) };
}

function testFilesOf(skillFile: string, log: ScanLog): string[] {
  const folder = join(dirname(skillFile), 'evals');
  if (basename(skillFile).toLowerCase() !== 'skill.md' || !existsSync(folder)) return [];
  return (quietly(() => readdirSync(log.consult(folder)).sort()) ?? [])
    .filter((file) => file.toLowerCase().endsWith('.json'))
    .flatMap((file) => realPathOf(join(folder, file)) ?? [])
    .filter((file) => isInside(dirname(skillFile), file));
}

/** The tests are the file's list, or a list under one of its keys. */
function listIn(value: unknown): unknown[] {
  return isRecord(value) ? Object.values(value).flat() : [value].flat();
}
