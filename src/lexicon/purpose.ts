import * as z from 'zod';
import { phraseOf } from '../text/words';
import { capabilityOf, INTENTS, intentsIn } from './intents';

/** What an entry is for, as its name and description tell. */
export const purposeSchema = z.object({
  capability: z.string(),
  inferredIntents: z.array(z.enum(INTENTS)),
});

export type Purpose = z.infer<typeof purposeSchema>;

export function purposeOf(name: string, description: string): Purpose {
  const claims = phraseOf(description);
  return { capability: capabilityOf(phraseOf(name), claims), inferredIntents: intentsIn(claims).slice(0, 2) };
}
