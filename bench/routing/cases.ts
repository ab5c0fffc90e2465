import type { Gatherer } from '../../src/workspace/gather';
import { conversationsIn } from '../../src/features/eval/rehearsal';
import type { Stack } from '../../src/library/types';
import { Catalog } from '../../src/routing/catalog';
import { Crew } from '../../src/routing/dispatch/crew';
import { routeCorpus } from '../../src/routing/dispatch/routes';
import type { RouteInput } from '../../src/routing/input';
import { FEATURES } from '../../src/routing/ranking/columns';
import type { Corpus } from '../../src/routing/ranking/corpus';
import { agentCorpus, skillCorpus } from '../../src/routing/ranking/entries';
import { measure } from '../../src/routing/ranking/features';
import type { Models } from '../../src/routing/ranking/odds';
import { toolCorpus } from '../../src/routing/ranking/tools';
import type { Subject } from '../../src/routing/request/subject';
import { foldOf } from './folds';
import type { Case } from './logit';
import type { Prompt, Suite } from './suites';

/** In the order of a case's columns. */
export const COLUMNS = ['base', 'crowd', ...FEATURES] as const;

export type Kind = keyof Models;

export interface LabelledCase extends Case {
  fold: number;
}

/** The rest hold a negligible share of the odds. */
const ROWS = 30;

/** What the ranker measures for each prompt of a suite, read as the engine would read it in its conversation. */
export async function casesOf(
  suite: Suite,
  kind: Kind,
  gatherer: Gatherer,
  weight: number,
): Promise<LabelledCase[]> {
  const catalog = new Catalog(suite.registry);
  const cases: LabelledCase[] = [];
  for (const turns of conversationsIn(suite.prompts)) {
    let subject: Subject | undefined;
    for (const prompt of turns) {
      const query = { request: { text: prompt.query, files: [] }, tools: suite.tools };
      const input = await gatherer.gather(catalog, query, { pins: [], kept: [], subject });
      subject = input.reading.subject;
      if (input.reading.stance === 'courtesy' || prompt.plan) continue;
      const stack = suite.projects?.get(prompt.project ?? '') ?? suite.registry.stack;
      cases.push(...casesFor(prompt, { catalog, input, stack }, kind, weight));
    }
  }
  return cases;
}

interface Scene {
  catalog: Catalog;
  input: RouteInput;
  stack: Stack;
}

function casesFor(prompt: Prompt, scene: Scene, kind: Kind, weight: number): LabelledCase[] {
  const { corpus, similarities, nameAt } = candidatesOf(scene, kind);
  const { reading } = scene.input;
  const { columns, isMatch } = measure(corpus, reading, { ...reading, stack: scene.stack }, similarities);
  const roughly = (at: number): number =>
    columns.words[at]! +
    2 * columns.meaning[at]! +
    columns.activity[at]! ** 2 +
    0.3 * columns.topic[at]! +
    columns.example[at]!;
  // A route names the kind of work, and is right about that where its agent would do, though a specialist does better.
  const right =
    kind === 'routes' && prompt.expect.length > 0
      ? [...prompt.expect, ...(prompt.allow ?? [])]
      : prompt.expect;
  const isExpected = (at: number): boolean => right.includes(nameAt(at));
  const places = corpus.places
    .filter((at) => isMatch(at) && nameAt(at) !== '')
    .sort((a, b) => roughly(b) - roughly(a))
    .filter((at, rank) => rank < ROWS || isExpected(at));
  const caseOf = (kept: readonly number[]): LabelledCase => ({
    rows: kept.map((at) => [
      1,
      Math.log(corpus.places.length),
      ...FEATURES.map((feature) => columns[feature][at]!),
    ]),
    right: kept.flatMap((at, row) => (isExpected(at) ? row : [])),
    weight,
    fold: foldOf(prompt),
  });
  // A prompt that was placed in a project by chance says nothing of a skill that is foreign there.
  const expected = corpus.places.filter(isExpected);
  if (!prompt.project && expected.length > 0 && expected.every((at) => columns.foreign[at]! > 0.5)) return [];
  // No weights can find an answer that shares nothing with its prompt.
  if (prompt.expect.length > 0) return places.some(isExpected) ? [caseOf(places)] : [];
  // To load what is only allowed is no mistake, but no help either.
  return [caseOf(places.filter((at) => !prompt.allow?.includes(nameAt(at))))];
}

function candidatesOf(
  { catalog, input: { toolbox, similarities, reading } }: Scene,
  kind: Kind,
): { corpus: Corpus; similarities?: Float32Array; nameAt: (at: number) => string } {
  if (kind === 'routes') {
    // A route is right where the agent that it binds to is.
    const corpus = catalog.derive(routeCorpus);
    const crew = new Crew(catalog, reading);
    return { corpus, nameAt: (at) => crew.agentFor(corpus.items[at]!.builtIn!.topics)?.name ?? '' };
  }
  const corpus: Corpus =
    kind === 'tools' ? toolCorpus(toolbox) : catalog.derive(kind === 'skills' ? skillCorpus : agentCorpus);
  return {
    corpus,
    similarities: similarities?.[kind === 'tools' ? 'tools' : 'entries'],
    nameAt: (at) => corpus.items[at]!.name,
  };
}
