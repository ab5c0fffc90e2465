import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { uniq } from 'es-toolkit';
import { getOrCreate } from '../../base/collections';
import { orRefuse, Refusal } from '../../base/errors';
import { readText } from '../../base/files';
import { LIMITS } from '../../base/limits';
import { clipped, counted, didYouMean, oneLine, quoted } from '../../base/wording';
import {
  CONVERSATION_MEASURES,
  conversationScoresOf,
  hasPassed,
  type LabelledPrompt,
  MEASURES,
  type Outcome,
  parsePrompts,
  percentOf,
  scoresOf,
} from '../../features/eval/evaluation';
import { parseProjects, rehearse } from '../../features/eval/rehearsal';
import type { Stack } from '../../library/types';
import { Catalog } from '../../routing/catalog';
import type { Router } from '../../workspace/router';
import type { CommonOptions, Shell } from '../shell';
import { readToolsFile } from '../toolsFile';

export interface EvalOptions extends CommonOptions {
  tools?: string;
  projects?: string;
  /** The percentage of prompts that must pass. */
  min?: number;
}

const QUERY_SHOWN = 80;

export function evaluate(shell: Shell, options: EvalOptions, [path = '']: string[]): Promise<void> {
  const written = readPrompts(path);
  const tools = readToolsFile(options.tools, shell.folders.current);
  const projects = readProjects(shell, written, options.projects, path);
  return shell.withWorkspace(options, async ({ router, catalog: scan }) => {
    const catalog = await scan();
    shell.say(...catalog.registry.notices);
    const toolNames = tools.map(({ name }) => name);
    const kind = written.flatMap(labelsOf).some((name) => toolNames.includes(name)) ? 'tools' : 'skills';
    const prompts = kind === 'tools' ? written : withSkillNames(written, catalog);
    const known = kind === 'tools' ? toolNames : catalog.skills.map(({ name }) => name);
    for (const name of uniq(prompts.flatMap(labelsOf)).filter((label) => !known.includes(label)))
      shell.say(`${quoted(name)} is not among the ${kind}.${didYouMean(name, known)}`);

    const routers = new Map<Stack, Router>();
    const routerIn = (stack?: Stack): Router =>
      stack
        ? getOrCreate(routers, stack, () => router.over(new Catalog({ ...catalog.registry, stack })))
        : router;
    const outcomes = await rehearse(prompts, ({ project = '' }) => routerIn(projects.get(project)), {
      kind,
      tools,
    });
    const passed = percentOf(outcomes, hasPassed) ?? 0;
    const failures = outcomes.filter((outcome) => !hasPassed(outcome));
    const hasConversations = kind === 'skills' && prompts.some(({ session, allow }) => session ?? allow);
    const scores = { ...scoresOf(outcomes), ...(hasConversations && conversationScoresOf(outcomes)) };
    if (options.json) shell.printJson({ prompts: prompts.length, passed, scores, failures });
    else {
      const verdict = `${passed}% of ${counted(prompts.length, 'prompt')} passed.`;
      shell.print(`${[...failures.map(describeFailure), ...describeScores(scores), verdict].join('\n')}\n`);
    }
    if (options.min === undefined) return;
    if (100 * (prompts.length - failures.length) < options.min * prompts.length)
      throw new Refusal(`That is under the pass mark of ${options.min}%.`);
    if (catalog.registry.notices.length > 0)
      throw new Refusal('That does not pass, since it was scored with broken settings.');
    if (prompts.some(({ reject = [] }) => reject.some((name) => !known.includes(name))))
      throw new Refusal('That does not pass, since a “reject” label that names nothing can never fail.');
  });
}

function readPrompts(path: string): LabelledPrompt[] {
  const lead = `${path} cannot be read as labelled prompts.`;
  const prompts = orRefuse(lead, () => parsePrompts(readText(path, LIMITS.hostFileBytes)));
  if (prompts.length === 0) throw new Refusal(`${lead} It is empty.`);
  return prompts;
}

/** From the file that was named, or else from a `projects.json` beside the prompts. */
function readProjects(
  shell: Shell,
  prompts: readonly LabelledPrompt[],
  named: string | undefined,
  promptsPath: string,
): Map<string, Stack> {
  const path = named ?? join(dirname(promptsPath), 'projects.json');
  const wanted = uniq(prompts.flatMap(({ project }) => project ?? []));
  const read = (): Map<string, Stack> => parseProjects(readText(path, LIMITS.hostFileBytes));
  const isGiven = named !== undefined || (wanted.length > 0 && existsSync(path));
  const projects = isGiven ? orRefuse(`${path} cannot be read as projects.`, read) : new Map<string, Stack>();
  const missing = wanted.filter((name) => !projects.has(name));
  if (missing.length > 0)
    shell.say(
      `${path} does not describe ${counted(missing.length, 'project')}, such as ${quoted(missing[0]!)}. This workspace stands in.`,
    );
  return projects;
}

function labelsOf({ expect = [], reject = [] }: LabelledPrompt): string[] {
  return [...expect, ...reject];
}

function withSkillNames(prompts: readonly LabelledPrompt[], catalog: Catalog): LabelledPrompt[] {
  const nameOf = (label: string): string => catalog.skillLabelled(label)?.name ?? label;
  return prompts.map((prompt) => ({
    ...prompt,
    expect: prompt.expect?.map(nameOf),
    reject: prompt.reject?.map(nameOf),
    allow: prompt.allow?.map(nameOf),
  }));
}

function describeFailure({ prompt: { query, expect, reject = [] }, loaded, asked }: Outcome): string {
  const rejected = loaded.filter((name) => reject.includes(name));
  const wanted = rejected.length > 0 ? `not ${rejected.join(', ')}` : expect?.join(' or ') || 'nothing';
  const got = asked ? 'a question' : loaded.join(', ') || 'nothing';
  return oneLine(`Failed: ${quoted(clipped(oneLine(query), QUERY_SHOWN))}: expected ${wanted}, got ${got}`);
}

function describeScores(scores: Record<string, number | undefined>): string[] {
  return Object.entries({ ...MEASURES, ...CONVERSATION_MEASURES })
    .filter(([key]) => scores[key] !== undefined)
    .map(([key, title]) => `${title}: ${scores[key]}${key === 'perLoad' ? '' : '%'}`);
}
