// Fits the classifiers in src/language/lexicon/fitted: npm run fit:activities [-- entries | requests | meaning]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { uniq } from 'es-toolkit';
import { percentOf } from '../src/features/eval/evaluation';
import { ACTIVITIES } from '../src/language/lexicon/activities';
import { requestCues } from '../src/language/lexicon/activityReader';
import { Classifier } from '../src/language/lexicon/classifier';
import { entryCues, SCOPES } from '../src/language/lexicon/purpose';
import { wordingOf } from '../src/routing/request/wording';
import { wordsOf } from '../src/language/words';
import { type LabelledEntry, readEntries, readRequests } from './data';
import { fitMeaningLayer, vectorsOf } from './meaning';
import { type Example, fitClassifier, type Training } from './softmax';

const FOLDS = 4;
/** A word that this many general skills use is no product's name. */
const PLAIN_FROM = 2;

const STEPS = { entries: fitEntries, requests: fitRequests, meaning: fitMeaning };
const asked = process.argv.slice(2);
for (const [name, step] of Object.entries(STEPS))
  if (asked.length === 0 || asked.includes(name)) await step();

function fitEntries(): void {
  const entries = readEntries();
  const stemsOf = ({ name, description, scope }: LabelledEntry): string[] =>
    scope === 'general' ? uniq(wordsOf(`${name} ${description}`).map(({ stem }) => stem)) : [];
  const uses = new Map<string, number>();
  for (const stem of entries.flatMap(stemsOf)) uses.set(stem, (uses.get(stem) ?? 0) + 1);
  const cues = entries.map((entry) => {
    // An installed skill has had no say in which words are plain, so neither has this one.
    const isPlain = (stem: string): boolean =>
      (uses.get(stem) ?? 0) - Number(stemsOf(entry).includes(stem)) >= PLAIN_FROM;
    return entryCues(entry.name, entry.description, isPlain);
  });
  const fit = (key: 'activity' | 'scope', training: Training): object => {
    const examples = entries.map((entry, at) => ({ cues: cues[at]!, label: entry[key] }));
    crossValidate(`Entries, ${key}`, examples, training);
    return fitClassifier(examples, training);
  };
  save('entries', {
    activities: fit('activity', { labels: ACTIVITIES, mostCues: 6_000, ridge: 0.05 }),
    scopes: fit('scope', { labels: SCOPES, mostCues: 6_000, ridge: 0.05 }),
    plainStems: [...uses.keys()]
      .filter((stem) => uses.get(stem)! >= PLAIN_FROM)
      .sort()
      .join(' '),
  });
}

function fitRequests(): void {
  const requests = readRequests().map(({ text, activity }) => ({
    ...wordingOf({ text, files: [] }),
    activity,
  }));
  const examples = requests.map(({ wanted, pasted, activity }) => ({
    cues: requestCues(wanted, pasted),
    label: activity,
  }));
  // Real requests are messier than written ones, so the penalty is higher than these alone would call for.
  const training = { labels: ACTIVITIES, mostCues: 24_000, ridge: 0.45 };
  crossValidate('Requests', examples, training);
  save('requestWords', fitClassifier(examples, training));
}

async function fitMeaning(): Promise<void> {
  const requests = readRequests().filter(({ language }) => language === 'en');
  const vectors = await vectorsOf(requests.map(({ text }) => wordingOf({ text, files: [] }).gist));
  const examples = requests.map(({ activity }, at) => ({
    vector: vectors[at]!,
    label: ACTIVITIES.indexOf(activity),
  }));
  save('requestMeaning', fitMeaningLayer(examples));
}

function crossValidate(name: string, examples: readonly Example[], training: Training): void {
  const classifiers = Array.from(
    { length: FOLDS },
    (_, fold) =>
      new Classifier(
        fitClassifier(
          examples.filter((_, at) => at % FOLDS !== fold),
          training,
        ),
      ),
  );
  const isRight = ([at, { cues, label }]: [number, Example]): boolean => {
    const logits = classifiers[at % FOLDS]!.logitsOf(cues);
    return training.labels[logits.indexOf(Math.max(...logits))] === label;
  };
  console.log(
    `${name}: ${percentOf([...examples.entries()], isRight)}% of ${examples.length} right, cross-validated`,
  );
}

function save(name: string, fitted: object): void {
  writeFileSync(
    join(import.meta.dirname, '..', 'src', 'language', 'lexicon', 'fitted', `${name}.json`),
    `${JSON.stringify(fitted)}\n`,
  );
}
