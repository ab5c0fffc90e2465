import { uniq, uniqBy } from 'es-toolkit';
import * as z from 'zod';
import type { OnProgress } from '../../base/deadline';
import { messageOf, quietly, Refusal } from '../../base/errors';
import { clipped, counted, didYouMean, oneLine, quoted } from '../../base/wording';
import { tagged } from '../../language/tagged';
import { readJson } from '../../library/documents';
import { readContent } from '../../library/entries/content';
import {
  addWrittenExamples,
  examplesFor,
  importKeyOf,
  readWrittenExamples,
  type WrittenExamples,
} from '../../library/entries/writtenExamples';
import type { Entry } from '../../library/types';
import type { Catalog } from '../../routing/catalog';

// Example requests for each skill: written once by a model of the user's own, or imported.

const ASKED_FOR = 8;
const MOST_KEPT = 20;
const LONGEST_EXAMPLE = 300;
/** So many failures in a row mean that the model is out of reach, not that a skill is odd. */
const MOST_FAILURES_IN_A_ROW = 10;

const examplesSchema = z
  .array(z.string())
  .transform((texts) =>
    uniq(texts.map((text) => clipped(oneLine(text), LONGEST_EXAMPLE)).filter(Boolean)).slice(0, MOST_KEPT),
  )
  .refine((texts) => texts.length > 0);
const importSchema = z.object({ skill: z.string(), examples: examplesSchema });

export interface Written {
  skills: number;
  /** A sentence for each skill or line that was passed over. */
  skipped: string[];
}

export interface Writer {
  ask: (prompt: string) => Promise<string>;
  onProgress: OnProgress;
  signal?: AbortSignal;
}

/** Each takes one model request. */
export function skillsWithoutExamples({ skills }: Catalog, dataFolder: string): Entry[] {
  const written = readWrittenExamples(dataFolder);
  const open = skills.filter((skill) => !skill.manualOnly && examplesFor(skill, written).length === 0);
  return uniqBy(open, ({ digest }) => digest);
}

/** Saves after each skill, so that a run which is cut short can go on from there. */
export async function writeExamples(
  skills: readonly Entry[],
  dataFolder: string,
  { ask, onProgress, signal }: Writer,
): Promise<Written> {
  const written: Written = { skills: 0, skipped: [] };
  let failures = 0;
  for (const [at, skill] of skills.entries()) {
    onProgress(at, skills.length);
    let examples: string[] | undefined;
    try {
      examples = examplesIn(await ask(promptFor(skill)));
      failures = 0;
      if (!examples) written.skipped.push(`${skill.name}: the reply is not a JSON list of requests.`);
    } catch (error) {
      if (!signal?.aborted) written.skipped.push(`${skill.name}: ${messageOf(error)}`);
      failures++;
    }
    if (examples) {
      await addWrittenExamples(dataFolder, { [skill.digest]: examples });
      written.skills++;
    }
    if (signal?.aborted || failures === MOST_FAILURES_IN_A_ROW) break;
  }
  onProgress(skills.length, skills.length);
  return written;
}

/** Takes `{"skill", "examples"}` lines. They replace what was imported for those skills before. */
export async function importExamples(text: string, catalog: Catalog, dataFolder: string): Promise<Written> {
  const added: WrittenExamples = {};
  const skipped: string[] = [];
  for (const [at, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue;
    const row = quietly(() => importSchema.parse(JSON.parse(line)));
    const skill = row && catalog.skillLabelled(row.skill);
    if (!row) skipped.push(`Line ${at + 1} is not of the form {"skill": "name", "examples": ["request"]}.`);
    else if (skill)
      added[importKeyOf(skill)] = examplesSchema.parse([...examplesFor(skill, added), ...row.examples]);
    else {
      const names = catalog.skills.map(({ name }) => name);
      skipped.push(
        `Line ${at + 1}: no skill is called ${quoted(oneLine(row.skill))}.${didYouMean(row.skill, names, 1)}`,
      );
    }
  }
  const skills = Object.keys(added).length;
  if (skills + skipped.length === 0) throw new Refusal('It is empty.');
  if (skills > 0) await addWrittenExamples(dataFolder, added);
  return { skills, skipped };
}

export function summaryOfWritten({ skills, skipped }: Written, left = 0): string {
  const rest =
    left > 0 ? ` ${counted(left, 'skill has', 'skills have')} none yet: run this again to go on.` : '';
  return `Saved examples for ${counted(skills, 'skill')}${skipped.length > 0 ? `, and skipped ${skipped.length}` : ''}.${rest}`;
}

/** The outer tag also tells `replay` that no person typed this. */
function promptFor(skill: Entry): string {
  const task = `Write ${ASKED_FOR} short, varied requests that a developer might type to a coding agent when the skill below is what they need.
Write as people do: some describe a symptom or a goal, and few use the skill's own words. Do not carry out the skill, and use no tool.
Reply with a JSON array of strings and nothing else.`;
  const text = tagged('skill', { name: skill.name }, `${skill.description}\n\n${readContent(skill, 1, '')}`);
  return tagged('example-requests', {}, `${task}\n\n${text}`);
}

/** Models wrap JSON in fences and prose. */
function examplesIn(reply: string): string[] | undefined {
  const [list = ''] = /\[(?:\s*"(?:[^"\\]|\\.)*"\s*,?)+\s*\]/.exec(reply) ?? [];
  return examplesSchema.safeParse(readJson(list).value).data;
}
