import { meanBy, round, sumBy } from 'es-toolkit';
import * as z from 'zod';
import { Refusal } from '../../base/errors';
import type { Decision } from '../../routing/decision';

const names = z.union([z.string().transform((name) => [name]), z.array(z.string())]);
const label = z.union([z.string(), z.number().transform(String)]);

const promptSchema = z
  .object({
    query: z.string(),
    expect: names.optional(),
    reject: names.optional(),
    allow: names.optional(),
    source: z.string().optional(),
    session: label.optional(),
    project: label.optional(),
    activity: z.string().optional(),
  })
  .refine(({ expect, reject }) => expect ?? reject);

/**
 * `expect` lists the right answers, of which any one will do; empty means that nothing need load. What `allow`
 * lists is harmless. Prompts with the same `project` and `session` are one conversation.
 */
export type LabelledPrompt = z.infer<typeof promptSchema>;

/** What routing did with one prompt. */
export interface Outcome {
  prompt: LabelledPrompt;
  ranked: string[];
  loaded: string[];
  asked: boolean;
  shortlist?: string[];
  /** What earlier turns of its conversation loaded. A hook cannot take that back. */
  earlier?: string[];
  /** Of the first skill loaded. */
  confidence?: number;
}

/** Percentages, bar `perLoad`. A measure that no prompt applies to is undefined. */
export type Scores = Record<keyof typeof MEASURES, number | undefined>;

export const MEASURES = {
  hitAt1: 'Hit@1',
  recallAt5: 'Recall@5',
  rightLoad: 'Right load',
  wrongLoad: 'Wrong load',
  falseLoad: 'False load',
  asks: 'Asks',
  precisionAt80: 'Precision at 80',
  perLoad: 'Loaded per loading turn',
};

/** For conversations, in percent. */
export const CONVERSATION_MEASURES = {
  served: 'Served',
  reached: 'Reached',
  reachedBesidesDebugging: 'Reached, besides debugging',
  noise: 'Noise',
  idleLists: 'Idle lists',
};

export type ConversationScores = Record<keyof typeof CONVERSATION_MEASURES, number | undefined>;

/** Reads one JSON object from each line that is not blank. */
export function parsePrompts(text: string): LabelledPrompt[] {
  return text.split('\n').flatMap((line, at) => {
    try {
      return line.trim() === '' ? [] : [promptSchema.parse(JSON.parse(line))];
    } catch {
      throw new Refusal(`Line ${at + 1} is not of the form {"query": "…", "expect": ["name"]}.`);
    }
  });
}

/** Skills that load whatever the request is say nothing about routing, and are left out. */
export function outcomeOf(prompt: LabelledPrompt, decision: Decision, kind: 'skills' | 'tools'): Outcome {
  const ranked = (kind === 'tools' ? decision.toolCandidates : decision.candidates).map(({ name }) => name);
  if (kind === 'tools') return { prompt, ranked, loaded: decision.tools, asked: false };
  const expected = prompt.expect ?? [];
  const skills = decision.skills.filter(
    ({ name, cause }) => cause !== 'always-on' || expected.includes(name),
  );
  return {
    prompt,
    ranked,
    loaded: skills.map(({ name }) => name),
    asked: decision.action === 'ask',
    shortlist: decision.shortlist,
    confidence: skills[0]?.confidence,
  };
}

export function hasPassed({ prompt, loaded, earlier = [] }: Outcome): boolean {
  const { expect, reject = [], allow = [] } = prompt;
  if (loaded.some((name) => reject.includes(name))) return false;
  if (!expect) return true;
  return expect.length === 0
    ? loaded.every((name) => allow.includes(name) || earlier.includes(name))
    : [...loaded, ...earlier].some((name) => expect.includes(name));
}

export function conversationScoresOf(outcomes: readonly Outcome[]): ConversationScores {
  const labelled = outcomes.filter(({ prompt }) => prompt.expect);
  const needy = labelled.filter(({ prompt }) => prompt.expect?.length);
  const isWelcome = ({ expect = [], allow = [] }: LabelledPrompt, name: string): boolean =>
    expect.includes(name) || allow.includes(name);
  const isServed = ({ prompt, loaded, earlier = [] }: Outcome): boolean =>
    [...loaded, ...earlier].some((name) => prompt.expect?.includes(name));
  const isReached = (each: Outcome): boolean =>
    isServed(each) || (each.shortlist ?? []).some((name) => each.prompt.expect?.includes(name));
  const firstLoads = labelled.flatMap(({ prompt, loaded, earlier = [] }) =>
    loaded.filter((name) => !earlier.includes(name)).map((name) => ({ prompt, name })),
  );
  const notDebugging = needy.filter(({ prompt }) => prompt.activity !== 'debug');
  return {
    served: percentOf(needy, isServed),
    reached: percentOf(needy, isReached),
    reachedBesidesDebugging: percentOf(notDebugging, isReached),
    noise: percentOf(firstLoads, ({ prompt, name }) => !isWelcome(prompt, name)),
    idleLists: percentOf(
      labelled,
      ({ prompt, shortlist = [] }) =>
        shortlist.length > 0 && !shortlist.some((name) => isWelcome(prompt, name)),
    ),
  };
}

export function scoresOf(outcomes: readonly Outcome[]): Scores {
  const labelled = outcomes.filter(({ prompt }) => prompt.expect);
  const inScope = labelled.filter(({ prompt }) => prompt.expect?.length);
  const outOfScope = labelled.filter(({ prompt }) => prompt.expect?.length === 0);
  const loading = outcomes.filter(({ loaded }) => loaded.length > 0);
  const found = ({ prompt }: Outcome, among: readonly string[]): number =>
    among.filter((name) => prompt.expect?.includes(name)).length;
  const sure = labelled.filter(({ confidence = 0 }) => confidence >= 80);
  return {
    hitAt1: percentOf(inScope, (each) => found(each, each.ranked.slice(0, 1))),
    recallAt5: percentOf(
      inScope,
      (each) => found(each, each.ranked.slice(0, 5)) / Math.min(5, each.prompt.expect!.length),
    ),
    rightLoad: percentOf(inScope, (each) => found(each, each.loaded) > 0),
    wrongLoad: percentOf(inScope, (each) => each.loaded.length > 0 && found(each, each.loaded) === 0),
    falseLoad: percentOf(outOfScope, ({ prompt, loaded }) =>
      loaded.some((name) => !prompt.allow?.includes(name)),
    ),
    asks: percentOf(outcomes, ({ asked }) => asked),
    precisionAt80: percentOf(sure, (each) => found(each, each.loaded.slice(0, 1))),
    perLoad:
      loading.length > 0
        ? round(
            meanBy(loading, ({ loaded }) => loaded.length),
            2,
          )
        : undefined,
  };
}

export function percentOf<T>(
  items: readonly T[],
  valueOf: (item: T) => number | boolean,
): number | undefined {
  if (items.length === 0) return undefined;
  return Math.round((1000 * sumBy(items, (item) => Number(valueOf(item)))) / items.length) / 10;
}
