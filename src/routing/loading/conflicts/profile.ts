import { actionVerbs } from '../../../language/lexicon/phrases';
import { FAMILIES, type Family, familyOf, technologiesIn } from '../../../language/lexicon/technologies';
import { topicHitsIn, TOPICS } from '../../../language/lexicon/topics';
import { sentencesOf } from '../../../language/sentences';
import { phraseOf, wordsOf } from '../../../language/words';
import { bareName } from '../../../library/names';
import type { Entry } from '../../../library/types';

/** What conflicts are inferred from. */
export interface Profile {
  entry: Entry;
  nameStems: Set<string>;
  /** Whether its name says what it does. One that only lists a family of skills has just the family's name. */
  namesJob: boolean;
  descriptionStems: Set<string>;
  /** The one product of each family that the skill is about. */
  sides: Partial<Record<Family, string>>;
}

function productsIn(stems: readonly string[], family: Family): string[] {
  return technologiesIn(stems).filter((name) => familyOf(name) === family);
}

export function profileOf(entry: Entry): Profile {
  const name = bareName(entry);
  const subject = phraseOf(`${name} ${sentencesOf(entry.description)[0] ?? ''}`);
  const sideIn = (family: Family): string | undefined => {
    const inName = productsIn(phraseOf(name), family);
    const products = inName.length > 0 ? inName : productsIn(subject, family);
    return products.length === 1 ? products[0] : undefined;
  };
  const stemsOf = (text: string): Set<string> => new Set(wordsOf(text).map(({ stem }) => stem));
  return {
    entry,
    nameStems: stemsOf(name),
    namesJob:
      actionVerbs().find(phraseOf(name)).length > 0 ||
      topicHitsIn(name).some(({ topic }) => TOPICS[topic].activity),
    descriptionStems: stemsOf(entry.description),
    sides: Object.fromEntries(FAMILIES.map((family) => [family, sideIn(family)])),
  };
}
