import { clipped, oneLine } from '../base/wording';
import { sentencesOf } from './sentences';

const MOST_SENTENCES = 6;
export const LONGEST_PASSAGE = 600;

/**
 * The texts whose meaning stands for a document's: its name, and each sentence of its description. A sentence
 * is about as long as a request, and one vector for them all blurs the separate uses that they list.
 */
export function passagesOf(name: string, description: string): string[] {
  const title = name.replace(/(?<=[a-z])(?=[A-Z])|[-_:/.]+/g, ' ');
  const sentences = sentencesOf(oneLine(description.slice(0, MOST_SENTENCES * LONGEST_PASSAGE)));
  return [title, ...sentences.slice(0, MOST_SENTENCES)].map((text) => clipped(text.trim(), LONGEST_PASSAGE));
}
