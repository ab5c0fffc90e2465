import { once, uniq } from 'es-toolkit';
import { entries as fitted } from '../tables';
import { sentencesOf } from '../sentences';
import { phraseOf, wordsOf } from '../words';
import { type Activities, type Activity, FORMLESS } from './activities';
import { toActivities } from './activityReader';
import { Classifier, type Cues, cuesOf, fragmentsIn, pairsIn, softmax, tokensOf } from './classifier';
import type { Intent } from './intents';
import { type IsPlain, productNameStemsOf, productsOf, properNounsIn } from './products';
import { technologiesIn, withoutFalseNames } from './technologies';
import { type Topic, TOPIC_NAMES, topicHitsIn, TOPICS } from './topics';

/** An entry is for any project, for one technology, or for one product or niche. */
export const SCOPES = ['general', 'stack', 'narrow'] as const;

/** What an entry is for, as its name and description tell. */
export interface Purpose {
  activities: Partial<Record<Activity, number>>;
  /** The strongest first. */
  topics: Partial<Record<Topic, number>>;
  /** The chances of the first two scopes. */
  general: number;
  stack: number;
  /** Those that it is named for, or else those that its description lists. */
  technologies: string[];
  /** Whether it is for work in all of those at once, as `react-native-expert` is, or in any one. */
  needsAll: boolean;
  /** For a narrow entry, the stems that name its niche or product. */
  productNameStems: string[];
  /** Whether that is one vendor's product. */
  isBranded: boolean;
}

export interface PurposeFacts {
  capability: string;
  inferredIntents: Intent[];
  purpose: Purpose;
}

/** What one mention of a topic is worth, as a word and as a hint. */
const MENTIONS = { name: [0.9, 0.6], opening: [0.5, 0.2], rest: [0.2, 0.05] } as const;
const LEAST_TOPIC = 0.25;
const MOST_TOPICS = 3;
const OPENING_TOKENS = 12;
const SURELY_GENERAL = 0.8;

const classifiers = once(() => ({
  activities: new Classifier(fitted.activities),
  scopes: new Classifier(fitted.scopes),
}));
const plainStems = once(() => new Set(fitted.plainStems.split(' ')));

export function purposeOf(name: string, description: string, body: string): PurposeFacts {
  const isPlain = (stem: string): boolean => plainStems().has(stem);
  const cues = entryCues(name, description, isPlain);
  const activities = toActivities(softmax(classifiers().activities.logitsOf(cues)));
  const topics = topicsOf(name, description, activities);
  const rows = topics.map(([topic]) => TOPICS[topic]);
  const scope = scopeOf({ name, description, body }, softmax(classifiers().scopes.logitsOf(cues)), isPlain);
  return {
    capability: rows[0]?.capability ?? 'Other',
    inferredIntents: uniq(rows.flatMap(({ intent }) => intent ?? [])).slice(0, 2),
    purpose: { activities, topics: Object.fromEntries(topics), ...scope },
  };
}

/** A technology or product that an entry is named for settles what the classifier only guesses. */
function scopeOf(
  { name, description, body }: Record<'name' | 'description' | 'body', string>,
  [general = 0, stack = 0, narrow = 0]: readonly number[],
  isPlain: IsPlain,
): Omit<Purpose, 'activities' | 'topics'> {
  const [productNameStems, nouns] = [productNameStemsOf(name, isPlain), properNounsIn(description, isPlain)];
  const named = technologiesIn(phraseOf(name));
  const products = productsOf(productNameStems, nouns, named.length > 0 ? '' : body, isPlain);
  const technologies = named.length > 0 ? named : technologiesIn(products);
  if (technologies.length > 0) {
    const own = narrow > general + stack ? productNameStems : [];
    return {
      general: 0,
      stack: rounded(own.length > 0 ? general + stack : 1),
      technologies,
      needsAll: true,
      productNameStems: own,
      isBranded: own.length > 0,
    };
  }
  const branded = { general: 0, stack: 0, technologies, needsAll: true, isBranded: true };
  if (products.length > 0) return { ...branded, productNameStems: products };
  const [opening = ''] = sentencesOf(description);
  const namesProduct =
    properNounsIn(opening, isPlain).length > 0 || phraseOf(opening).includes(productNameStems[0] ?? '');
  const opensWithProduct = productNameStems.length > 0 && productNameStems[0] === wordsOf(name)[0]?.stem;
  if (opensWithProduct && namesProduct && general < SURELY_GENERAL && stack < 0.5)
    return { ...branded, productNameStems };
  const isNarrow = narrow > general + stack;
  const described = stack > general ? technologiesIn(phraseOf(withoutFalseNames(description))) : [];
  return {
    general: rounded(general),
    stack: rounded(described.length > 0 ? stack : 0),
    technologies: described,
    needsAll: false,
    productNameStems: isNarrow ? productNameStems : [],
    isBranded: isNarrow && productNameStems.length > 0 && nouns.length > 0,
  };
}

export function entryCues(name: string, description: string, isPlain: IsPlain): Cues {
  const productNameStems = productNameStemsOf(name, isPlain);
  const [title, tokens] = [tokensOf(name), tokensOf(description)];
  const count = (items: readonly unknown[]): number => Math.min(3, items.length);
  const shape = [
    `marks ${count(productNameStems)}`,
    `opens with a mark ${productNameStems.includes(wordsOf(name)[0]?.stem ?? '')}`,
    `technologies in the name ${count(technologiesIn(phraseOf(name)))}`,
    `technologies ${count(technologiesIn(phraseOf(withoutFalseNames(sentencesOf(description)[0] ?? ''))))}`,
    `proper nouns ${count(properNounsIn(description, isPlain))}`,
  ];
  return cuesOf({
    shape: [1, shape],
    name: [0.7, title],
    nameFragment: [0.7, fragmentsIn(title)],
    opening: [0.6, tokens.slice(0, OPENING_TOKENS)],
    word: [1, [...title, ...tokens]],
    pair: [0.5, pairsIn(tokens)],
    fragment: [1, fragmentsIn([...title, ...tokens])],
  });
}

/** Each mention takes away a share of the doubt that is left. */
function topicsOf(name: string, description: string, activities: Activities): [Topic, number][] {
  const [opening = '', ...rest] = sentencesOf(description);
  const texts = { name: name.replace(/[-_:]/g, ' '), opening, rest: rest.join(' ') };
  const hits = (['name', 'opening', 'rest'] as const).flatMap((place) =>
    topicHitsIn(texts[place]).map(({ topic, isHint }) => ({ topic, worth: MENTIONS[place][isHint ? 1 : 0] })),
  );
  const strengthOf = (topic: Topic): number => {
    const { activity } = TOPICS[topic];
    const doubt = activity && !FORMLESS.includes(activity) ? 1 - (activities[activity] ?? 0) : 1;
    return 1 - hits.reduce((left, hit) => (hit.topic === topic ? left * (1 - hit.worth) : left), doubt);
  };
  return TOPIC_NAMES.map((topic): [Topic, number] => [topic, rounded(strengthOf(topic))])
    .filter(([, strength]) => strength >= LEAST_TOPIC)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_TOPICS);
}

function rounded(chance: number): number {
  return Number(chance.toFixed(2));
}
