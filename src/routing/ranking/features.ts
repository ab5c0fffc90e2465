import type { Task } from '../request/reading';
import { measureWords, type WordMatch } from './bm25';
import { type Columns, emptyColumns } from './columns';
import type { Corpus } from './corpus';
import { measureExamples } from './examples';
import { type Circumstances, measurePurposes } from './purposes';

export interface Measures {
  columns: Columns;
  words: WordMatch[];
  /** From 0 to 1: how far each candidate is for this project and these products. */
  applies: Float32Array;
  /** Whether a candidate has anything at all to do with the task. */
  isMatch: (at: number) => boolean;
}

export function measure(
  corpus: Corpus,
  task: Task,
  circumstances: Circumstances,
  similarities?: Float32Array,
): Measures {
  const columns = emptyColumns(corpus.items.length);
  if (similarities) columns.meaning.set(similarities);
  const words = measureWords(corpus.index, task.query, columns);
  const applies = measurePurposes(corpus, task, circumstances, columns);
  measureExamples(corpus, task, columns.example);
  const { words: text, anyActivity, topic, example } = columns;
  const isMatch = (at: number): boolean =>
    similarities !== undefined ||
    text[at]! > 0 ||
    anyActivity[at]! * applies[at]! > 0.01 ||
    topic[at]! > 0 ||
    example[at]! > 0;
  return { columns, words, applies, isMatch };
}
