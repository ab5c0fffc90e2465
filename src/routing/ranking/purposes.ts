import { getOrCreate } from '../../base/collections';
import {
  type Activities,
  type Activity,
  chanceOf,
  FORMLESS,
  ROUTINE,
  TALK,
} from '../../language/lexicon/activities';
import { withFoundations } from '../../language/lexicon/technologies';
import { type Topic, TOPICS } from '../../language/lexicon/topics';
import type { Stack } from '../../library/types';
import type { Reading, Task } from '../request/reading';
import { TOPIC_WORTH } from '../tuning';
import type { Columns } from './columns';
import type { Corpus } from './corpus';

/** What surrounds a task: the conversation, the files in play and the project. */
export type Circumstances = Pick<Reading, 'earlier' | 'fileTechnologies'> & { stack: Stack };

/** Candidates' places, each followed by its value. Flat, since this is the innermost loop of a decision. */
type Postings = Map<string, number[]>;

interface PurposeIndex {
  activities: Postings;
  topics: Postings;
  /** A candidate's technologies share a value of 1 between them, and so do the stems of its product’s name. */
  technologies: Postings;
  productNameStems: Postings;
  general: Float32Array;
  stack: Float32Array;
  branded: Float32Array;
}

function indexPurposes({ items, places }: Corpus): PurposeIndex {
  const index: PurposeIndex = {
    activities: new Map(),
    topics: new Map(),
    technologies: new Map(),
    productNameStems: new Map(),
    general: Float32Array.from(items, ({ purpose }) => purpose?.general ?? 1),
    stack: Float32Array.from(items, ({ purpose }) => purpose?.stack ?? 0),
    branded: Float32Array.from(items, ({ purpose }) => Number(purpose?.isBranded ?? 0)),
  };
  for (const at of places) {
    const { purpose } = items[at]!;
    if (!purpose) continue;
    const { activities, topics, technologies, needsAll, productNameStems: stems } = purpose;
    const post = (postings: Postings, key: string, value: number): void =>
      void getOrCreate(postings, key, () => []).push(at, value);
    for (const pair of Object.entries(activities)) post(index.activities, ...pair);
    for (const pair of Object.entries(topics)) post(index.topics, ...pair);
    for (const name of technologies) post(index.technologies, name, needsAll ? 1 / technologies.length : 1);
    for (const stem of stems) post(index.productNameStems, stem, 1 / stems.length);
  }
  return index;
}

/** Fills in the features that compare what a task is with what each candidate is for. Returns how far each applies. */
export function measurePurposes(
  corpus: Corpus,
  task: Task,
  circumstances: Circumstances,
  columns: Columns,
): Float32Array {
  const { earlier, fileTechnologies, stack } = circumstances;
  const index = corpus.derive(indexPurposes);
  const size = corpus.items.length;
  const overlap = (postings: Postings, pairs: Iterable<readonly [string, number]>): Float32Array => {
    const sums = new Float32Array(size);
    for (const [key, weight] of new Map(pairs)) addTo(sums, postings.get(key) ?? [], weight);
    return sums;
  };
  const named = sure(task.names);
  const implied = task.topics.flatMap(({ topic, isHint }) => (!isHint && TOPICS[topic].technology) || []);
  const recalled = [...earlier.names, ...sure([...fileTechnologies, ...implied])];
  const [namedTechnology, recalledTechnology, usedTechnology] = [
    named,
    recalled,
    sure(stack.technologies),
  ].map((names) => overlap(index.technologies, names)) as [Float32Array, Float32Array, Float32Array];
  const recalledProduct = overlap(index.productNameStems, recalled);
  const inPlay = [...recalled, ...named, ...sure([...stack.technologies, ...stack.dependencies])];
  const product = overlap(index.productNameStems, inPlay);
  const activity = overlap(index.activities, methodical(task.activities));
  const debugging = overlap(index.activities, [['debug', task.activities.debug ?? 0]]);
  const earlierActivity = overlap(index.activities, methodical(earlier.activities));
  const knowsStack = Number(stack.technologies.length + fileTechnologies.length > 0);
  // A routine edit is about the current project, so other stacks' skills are penalised even if its stack is unknown.
  const routine = chanceOf(task.activities, ROUTINE);
  const tellingWords = task.query.words.filter(({ word }) => !word.everyday).length;

  const building = task.activities.build ?? 0;
  const applies = new Float32Array(size);
  for (const at of corpus.places) {
    const general = index.general[at]!;
    const forStack = index.stack[at]!;
    const narrow = 1 - general - forStack;
    // A partial match counts little for a stack (React for React Native), and much for a product's name.
    const isInPlay = squared(Math.max(namedTechnology[at]!, recalledTechnology[at]!, usedTechnology[at]!));
    const isProductInPlay = Math.sqrt(product[at]!);
    applies[at] = general + forStack * isInPlay + narrow * isProductInPlay;
    columns.activity[at] = Math.sqrt(activity[at]! * applies[at]);
    columns.debugging[at] = debugging[at]! * applies[at];
    columns.earlierActivity[at] = earlierActivity[at]! * applies[at];
    columns.named[at] = squared(namedTechnology[at]!);
    columns.subject[at] = Math.max(squared(recalledTechnology[at]!), narrow * recalledProduct[at]!);
    columns.stackActivity[at] = forStack * isInPlay * activity[at]!;
    columns.building[at] = forStack * isInPlay * building;
    columns.foreign[at] =
      Math.max(knowsStack, routine) *
      (forStack * (1 - isInPlay) + index.branded[at]! * narrow * (1 - isProductInPlay));
    columns.vague[at] = (1 - applies[at]) / (1 + tellingWords);
    columns.wordsIfGeneral[at] = columns.words[at]! * general;
    columns.wordsInProject[at] = columns.words[at]! * knowsStack;
    columns.meaningIfGeneral[at] = columns.meaning[at]! * general;
    columns.meaningInProject[at] = columns.meaning[at]! * knowsStack;
  }
  columns.anyActivity.set(activity);
  columns.topic.set(overlap(index.topics, topicWeightsOf(task)));
  columns.routine.fill(routine);
  columns.talk.fill(chanceOf(task.activities, TALK));
  columns.project.fill(knowsStack);
  return applies;
}

function addTo(sums: Float32Array, postings: readonly number[], weight: number): void {
  for (let each = 0; each < postings.length; each += 2) {
    const at = postings[each]!;
    sums[at] = Math.min(1, sums[at]! + weight * postings[each + 1]!);
  }
}

/** `**` is a call to `pow`, at many times the cost. */
function squared(value: number): number {
  return value * value;
}

function sure(names: readonly string[]): [string, number][] {
  return withFoundations(names).map((name) => [name, 1]);
}

function methodical(activities: Activities): [string, number][] {
  return Object.entries(activities).filter(([activity]) => !FORMLESS.includes(activity as Activity));
}

/** Each mention takes away a share of the doubt that is left. */
function topicWeightsOf({ topics }: Task): Map<Topic, number> {
  const weights = new Map<Topic, number>();
  for (const { topic, isHint } of topics)
    weights.set(topic, 1 - (1 - (weights.get(topic) ?? 0)) * (1 - TOPIC_WORTH[isHint ? 'hint' : 'word']));
  return weights;
}
