/** What is measured between a task and each candidate. The ranker has a fitted weight for each. */
export const FEATURES = [
  // Shared words, by BM25F: in all fields, in the name and description, in the body, and the most telling alone.
  'words',
  'claims',
  'body',
  'rarest',
  // The same words in the same form, and side by side.
  'exact',
  'pairs',
  // The share of its name that the task has, and the share of the task that it has anywhere.
  'name',
  'anywhere',
  // Words that it says it is not for, and a match that rests on a single word.
  'against',
  'lone',
  'meaning',
  'example',
  // It is for the task's activity: where it applies to this project, regardless, and where both are debugging.
  'activity',
  'anyActivity',
  'debugging',
  'earlierActivity',
  'topic',
  // Its technology or product is named by the task, or is in play by the conversation, a file or a topic.
  'named',
  'subject',
  // It is for a technology in play, and for this activity, or something is being built.
  'stackActivity',
  'building',
  // It is for some other stack or vendor.
  'foreign',
  // It is for a stack or product that is not in play, and the task has few telling words.
  'vague',
  // The same for every candidate: the task is routine, or is no work, or comes from a known project.
  'routine',
  'talk',
  'project',
  // Text matches again, for general skills and in a known project, where they are more often by chance.
  'wordsIfGeneral',
  'wordsInProject',
  'meaningIfGeneral',
  'meaningInProject',
] as const;
export type Feature = (typeof FEATURES)[number];

/** Each feature's value for each candidate. */
export type Columns = Record<Feature, Float32Array>;

export function emptyColumns(size: number): Columns {
  const block = new Float32Array(size * FEATURES.length);
  return Object.fromEntries(
    FEATURES.map((feature, at) => [feature, block.subarray(at * size, (at + 1) * size)]),
  ) as Columns;
}
