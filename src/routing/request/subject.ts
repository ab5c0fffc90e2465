import * as z from 'zod';
import { ACTIVITIES, type Activities } from '../../language/lexicon/activities';
import { REQUEST } from '../tuning';

/** What a conversation is about. */
export const subjectSchema = z.object({
  /** The technologies and products that it has named, each with a weight of up to 1. */
  names: z.array(z.tuple([z.string(), z.number()])),
  /** Of its last task. */
  activities: z.partialRecord(z.enum(ACTIVITIES), z.number()),
});

export type Subject = z.infer<typeof subjectSchema>;

export const NO_SUBJECT: Subject = { names: [], activities: {} };

/** Earlier names fade only on a turn that brings others, so a subject outlasts "thanks" and "add a test". */
export function subjectAfter(before: Subject, names: readonly string[], activities?: Activities): Subject {
  const isTakenOver = names.length > 0 && !before.names.some(([name]) => names.includes(name));
  const earlier = before.names
    .filter(([name]) => !names.includes(name))
    .map(([name, weight]): [string, number] => [name, isTakenOver ? weight / 2 : weight])
    .filter(([, weight]) => weight >= REQUEST.fadedSubject);
  return {
    names: [...names.map((name): [string, number] => [name, 1]), ...earlier].slice(0, REQUEST.listed),
    activities: activities ?? before.activities,
  };
}
