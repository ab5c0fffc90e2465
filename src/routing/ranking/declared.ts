import { getOrCreate, groupBy, unique } from '../../base/collections';
import { quoted } from '../../base/wording';
import { addressesOf, bareName } from '../../registry/names';
import type { Entry } from '../../registry/types';
import { type PhraseHit, PhraseSet } from '../../text/phrases';
import { phraseOf } from '../../text/words';
import type { Catalog } from '../catalog';
import type { Evidence } from '../decision';
import type { Signals } from '../signals';
import { splitNegations } from '../signals/clauses';
import { BONUS } from '../tuning';

/** What authors and users have said outright about when an entry applies, as found in one request. */
export interface Declarations {
  triggers: Map<Entry, PhraseHit<Entry>[]>;
  /** The negative trigger that rules each out. */
  vetoes: Map<Entry, string>;
  named: Set<Entry>;
  /** How many words the request has. */
  length: number;
}

const ARTICLE = '(?:the |my |our )?';
/** To mention a skill, as in "I have just run x", is not to ask for it. */
const CUE = String.raw`(?<!\b(?:i|we) )\b(?:use|using|run|load|invoke|apply|follow|activate|with|via|gebruik) ${ARTICLE}|^`;
const NAME = String.raw`[\x60'"“]?([/$]?)(\w+(?:[-:.]\w+)*)[\x60'"”]?( (?:skill|command|agent)s?\b)?`;
const AND = String.raw`(?:,? (?:and|en|&)|,) ${ARTICLE}`;
/** A cue, and the list of names that follows it. */
const INVOCATION = new RegExp(`(?:${CUE})(?=(${NAME}(?:${AND}${NAME}){0,8}))`, 'g');
const LIST_JOINT = new RegExp(AND);
const LIST_ITEM = new RegExp(NAME);

type Source = Pick<Signals, 'text'> & Partial<Signals>;

/** Dispatch, selection and the ranking of each part all ask, so a request is read once. */
export function declarationsIn(catalog: Catalog, source: Source): Declarations {
  return getOrCreate(catalog.derive(readSoFar), source, () => readDeclarations(catalog, source));
}

function readSoFar(): WeakMap<Source, Declarations> {
  return new WeakMap();
}

/** A phrase that was learned from a request may hold its negated spans, links and pastes, which `text` lacks. */
function readDeclarations(
  catalog: Catalog,
  { text, ownText = text, opening = [], summary }: Source,
): Declarations {
  const { triggers, vetoes } = catalog.derive(phraseSetsOf);
  const stems = phraseOf(text);
  const allStems = ownText === text ? stems : phraseOf(ownText);
  const opensRequest = (hit: PhraseHit<Entry>): boolean =>
    hit.length >= Math.min(BONUS.decisiveWords, opening.length) &&
    hit.stems.every((stem, at) => stem === opening[at]);
  const spansGaps = ({ length, phrase }: PhraseHit<Entry>): boolean =>
    length > allStems.length / 2 || splitNegations(phrase).negated.length > 0;
  const find = (phrases: PhraseSet<Entry>): PhraseHit<Entry>[] => {
    const ruledOut = (summary?.negated ?? []).flatMap((span) => phrases.find(phraseOf(span)));
    return unique([
      ...phrases.find(stems),
      ...phrases.find(allStems).filter((hit) => spansGaps(hit) && !ruledOut.includes(hit)),
      ...phrases.find(opening).filter(opensRequest),
    ]);
  };
  const found = groupBy(find(triggers), ({ value }) => value);
  // A longer trigger that holds a negative one is the exception to it.
  const stands = (veto: PhraseHit<Entry>): boolean =>
    !found.get(veto.value)?.some((hit) => hit.length > veto.length && vetoes.find(hit.stems).includes(veto));
  return {
    triggers: found,
    vetoes: new Map(
      find(vetoes)
        .filter(stands)
        .map(({ value, phrase }) => [value, phrase]),
    ),
    named: namedIn(catalog, text),
    length: stems.length,
  };
}

/** `points` is what the entry's text earned, and `best` the most that any entry's did. */
export function declaredEvidence(
  entry: Entry,
  found: Declarations,
  points: number,
  best: number,
): Evidence[] {
  const lift = (rival: number): number =>
    Math.max(BONUS.trigger, BONUS.triggerFloor - points, rival + BONUS.trigger - points);
  if (found.named.has(entry)) return [{ signal: 'asked for by name', points: lift(best) + BONUS.named }];
  const hits = found.triggers.get(entry)?.toSorted((a, b) => b.length - a.length);
  if (!hits) return [];
  return hits.slice(0, BONUS.countedTriggers).map(({ phrase, length }, at) => {
    const isDecisive = length >= BONUS.decisiveWords || length >= found.length;
    const first = lift(isDecisive ? best : -Infinity) + (length > 1 ? BONUS.furtherTrigger : 0);
    return { signal: `trigger ${quoted(phrase)}`, points: at === 0 ? first : BONUS.furtherTrigger };
  });
}

/** A name that is one ordinary word counts only as `/name` or "the name skill". */
function namedIn(catalog: Catalog, text: string): Set<Entry> {
  const named = new Set<Entry>();
  for (const [, list = ''] of text.toLowerCase().matchAll(INVOCATION)) {
    for (const item of list.split(LIST_JOINT)) {
      const [, sigil, name = '', noun] = LIST_ITEM.exec(item) ?? [];
      const entries =
        sigil || noun || /[-:_]/.test(name) ? catalog.derive(entriesByName).get(name) : undefined;
      if (!entries) break;
      for (const entry of entries) named.add(entry);
    }
  }
  return named;
}

function entriesByName({ skills, agents }: Catalog): Map<string, Entry[]> {
  const byName = new Map<string, Entry[]>();
  for (const entry of [...skills, ...agents]) {
    for (const name of [...addressesOf(entry), bareName(entry).toLowerCase()])
      getOrCreate(byName, name, () => []).push(entry);
  }
  return byName;
}

function phraseSetsOf({ skills, agents }: Catalog): Record<'triggers' | 'vetoes', PhraseSet<Entry>> {
  const entries = [...skills, ...agents];
  return {
    triggers: new PhraseSet(entries.map((entry) => [entry, entry.triggers] as const)),
    vetoes: new PhraseSet(entries.map((entry) => [entry, entry.negativeTriggers] as const)),
  };
}
