import { uniq } from 'es-toolkit';
import { getOrCreate, groupBy } from '../../base/collections';
import { quoted } from '../../base/wording';
import type { Intent } from '../../language/lexicon/intents';
import { TOPIC_NAMES, TOPICS } from '../../language/lexicon/topics';
import { type PhraseHit, PhraseSet } from '../../language/phrases';
import type { Evidence } from '../decision';
import { splitNegations } from '../request/negations';
import type { Reading, Task } from '../request/reading';
import { BONUS, REQUEST } from '../tuning';
import type { Corpus } from './corpus';
import { examplesOf } from './examples';

/** Candidates go by their place in the corpus. */
interface DeclarationIndex {
  triggers: PhraseSet<number>;
  negativeTriggers: PhraseSet<number>;
  byAddress: Map<string, number[]>;
}

export interface Veto {
  by: 'negative trigger' | 'counter-example';
  phrase: string;
}

/** What authors and users have said outright about when a candidate applies, as found in one task. */
export interface Declarations {
  triggers: Map<number, PhraseHit<number>[]>;
  vetoes: Map<number, Veto>;
  askedFor: Set<number>;
  /** Those that have this very request as an example. */
  taught: Set<number>;
  intents: Intent[];
}

function indexDeclarations({ items, addresses }: Corpus): DeclarationIndex {
  const byAddress = new Map<string, number[]>();
  addresses().forEach((own, at) =>
    own.forEach((address) => getOrCreate(byAddress, address, () => []).push(at)),
  );
  return {
    triggers: new PhraseSet(items.map(({ triggers = [] }, at) => [at, triggers] as const)),
    negativeTriggers: new PhraseSet(
      items.map(({ negativeTriggers = [] }, at) => [at, negativeTriggers] as const),
    ),
    byAddress,
  };
}

/** The vetoes are those of the whole request, also for a part. */
export function declarationsIn(corpus: Corpus, reading: Reading, task: Task = reading): Declarations {
  const { triggers, negativeTriggers, byAddress } = corpus.derive(indexDeclarations);
  const fired = groupBy(phrasesIn(triggers, reading), ({ value }) => value);
  // A trigger that contains a negative trigger, and is longer, overrides it.
  const stands = (veto: PhraseHit<number>): boolean =>
    !fired
      .get(veto.value)
      ?.some((hit) => hit.length > veto.length && negativeTriggers.find(hit.stems).includes(veto));
  const examples = examplesOf(corpus, reading);
  const taught = new Set(examples.flatMap((example) => example.for));
  const vetoes = new Map<number, Veto>();
  for (const { value, phrase } of phrasesIn(negativeTriggers, reading).filter(stands))
    vetoes.set(value, { by: 'negative trigger', phrase });
  for (const { against, text } of examples)
    for (const at of against) vetoes.set(at, { by: 'counter-example', phrase: text });
  for (const at of taught) vetoes.delete(at);
  return {
    triggers: task === reading ? fired : groupBy(triggers.find(task.stems), ({ value }) => value),
    vetoes,
    askedFor: new Set(task.askedFor.flatMap((name) => byAddress.get(name) ?? [])),
    taught: task === reading ? taught : new Set(),
    intents: intentsOf(task),
  };
}

export function intentsOf({ topics, activities }: Task): Intent[] {
  const worded = topics.filter(({ isHint }) => !isHint).map(({ topic }) => topic);
  const done = TOPIC_NAMES.filter(
    (topic) => (activities[TOPICS[topic].activity ?? 'other'] ?? 0) >= REQUEST.likely,
  );
  return uniq(
    [...worded, ...done.filter((topic) => TOPICS[topic].activity)].flatMap(
      (topic) => TOPICS[topic].intent ?? [],
    ),
  );
}

/** `points` is what the candidate earned by its features, and `best` the most that any did. */
export function declaredEvidence(
  at: number,
  found: Declarations & { alike: Set<number> },
  task: Task,
  points: number,
  best: number,
): Evidence[] {
  const lift = (rival: number): number =>
    Math.max(BONUS.trigger, BONUS.triggerFloor - points, rival + BONUS.trigger - points);
  if (found.askedFor.has(at)) return [{ signal: 'asked for by name', points: lift(best) + BONUS.named }];
  if (found.taught.has(at)) return [{ signal: 'one of its examples', points: lift(best) + BONUS.named }];
  if (found.alike.has(at) && !found.triggers.has(at))
    return [{ signal: 'much like one of its examples', points: lift(-Infinity) }];
  const hits = found.triggers.get(at)?.toSorted((a, b) => b.length - a.length) ?? [];
  return hits.slice(0, BONUS.countedTriggers).map(({ phrase, length }, place) => {
    const isDecisive = length >= BONUS.decisiveWords || length >= task.stems.length;
    const first = lift(isDecisive ? best : -Infinity) + (length > 1 ? BONUS.furtherTrigger : 0);
    return { signal: `trigger ${quoted(phrase)}`, points: place === 0 ? first : BONUS.furtherTrigger };
  });
}

/** A phrase that was taken from a request may hold its negated spans, links and pastes, which `stems` lacks. */
function phrasesIn(phrases: PhraseSet<number>, { stems, typed, ruledOut }: Reading): PhraseHit<number>[] {
  const opensRequest = (hit: PhraseHit<number>): boolean =>
    hit.length >= Math.min(BONUS.decisiveWords, typed.opening.length) &&
    hit.stems.every((stem, at) => stem === typed.opening[at]);
  const spansGaps = ({ length, phrase }: PhraseHit<number>): boolean =>
    length > typed.own.length / 2 || splitNegations(phrase).negated.length > 0;
  const denied = ruledOut.flatMap((span) => phrases.find(span));
  return uniq([
    ...phrases.find(stems),
    ...phrases.find(typed.own).filter((hit) => spansGaps(hit) && !denied.includes(hit)),
    ...phrases.find(typed.opening).filter(opensRequest),
  ]);
}
