import { uniq } from 'es-toolkit';
import { clipped } from '../../base/wording';
import type { Activities } from '../../language/lexicon/activities';
import { activitiesOf } from '../../language/lexicon/activityReader';
import { actionVerbs, ANY_AGENT, pointers, QUESTION } from '../../language/lexicon/phrases';
import { technologiesIn, technologiesOfFile, withoutFalseNames } from '../../language/lexicon/technologies';
import { featuresIn, type TopicHit, topicHitsIn } from '../../language/lexicon/topics';
import type { PhraseHit } from '../../language/phrases';
import { sentencesOf } from '../../language/sentences';
import { phraseOf } from '../../language/words';
import { REQUEST } from '../tuning';
import { addresseesIn, namesAskedFor } from './invocations';
import { openingVerbOf, partsOf } from './parts';
import { queryOf, type SearchTerms, stepQueryOf } from './searchTerms';
import { type Stance, stanceOf } from './stance';
import { NO_SUBJECT, type Subject, subjectAfter } from './subject';
import type { Wording } from './wording';

/** One task: a whole request, or a part of it. */
export interface Task {
  query: SearchTerms;
  activities: Activities;
  topics: TopicHit[];
  /** The technologies and products that it names. */
  names: string[];
  /** The entries that it asks for by name, if there are such. */
  askedFor: string[];
  /** For matching phrases: its own words, less what they rule out. */
  stems: string[];
}

/** All that routing knows of a request. Nothing after this looks at its text. */
export interface Reading extends Task {
  stance: Stance;
  /** Whether it is a whole request, and so no answer to a question: long, or an order with its own object. */
  standsAlone: boolean;
  /** Its separate tasks. Empty where there is one. */
  parts: Task[];
  /** The words of each step, where it has many. */
  steps: SearchTerms[];
  /** What the conversation was about, and what it is about now. */
  earlier: Subject;
  subject: Subject;
  /** Attached, active, then named in the request. */
  files: readonly string[];
  /** The technologies of those files. */
  fileTechnologies: string[];
  namedFiles: number;
  /** For phrases that span a negation, a link or a paste: all its own words, and its start as typed. */
  typed: { own: string[]; opening: string[] };
  /** The stems of each span that it rules out. */
  ruledOut: string[][];
  refusesAgents: boolean;
  addressees: string[][];
  wordCount: number;
  /** How many items its longest list has. */
  clauses: number;
  isQuestion: boolean;
  needsEdits: boolean;
  /** The parts of a product that it names, each with the domains that building it takes. */
  features: PhraseHit<string[]>[];
  found: Record<'verbs' | 'technologies' | 'entities' | 'negated', string[]>;
}

export interface Surroundings {
  subject?: Subject;
  /** The embedding model's vector for the request. */
  meaning?: Float32Array;
  /** The stems by which installed entries name their products. */
  productNameStems?: ReadonlySet<string>;
}

export function readRequest(
  wording: Wording,
  { subject = NO_SUBJECT, meaning, productNameStems }: Surroundings = {},
): Reading {
  const { request, own, pasted, entities, negated } = wording;
  const text = entities.proseWithFileNames;
  const query = queryOf([
    { text: entities.prose, weight: 1 },
    { text: entities.addresses, weight: REQUEST.addressWeight },
    { text: wording.background, weight: REQUEST.pasteWeight },
  ]);
  const activities = activitiesOf(wording.wanted, pasted, meaning);
  const whole = taskOf(text, entities.prose, query, activities, productNameStems);
  const stance = pasted === '' ? stanceOf(own, whole.activities) : 'task';
  const parts = partsOf(text);
  const leadingVerbs = parts.flatMap((part) => openingVerbOf(part) ?? []);
  const files = uniq([...request.files, ...entities.paths]).slice(0, REQUEST.files);
  const fileTechnologies = uniq(files.flatMap(technologiesOfFile));
  const stems = phraseOf(entities.prose);
  const partOf = (part: string): Task => {
    const prose = withoutFalseNames(part);
    return taskOf(part, prose, queryOf([{ text: prose, weight: 1 }]), activitiesOf(part), productNameStems);
  };
  return {
    ...whole,
    stance,
    standsAlone:
      stems.length > REQUEST.followUpWords ||
      (leadingVerbs.length > 0 && pointers().find(stems).length === 0),
    parts: parts.length > 1 ? parts.slice(0, REQUEST.parts).map(partOf) : [],
    steps: wording.steps.map((step) => stepQueryOf(step, query)),
    earlier: subject,
    subject: subjectAfter(subject, whole.names, stance === 'task' ? whole.activities : undefined),
    files,
    fileTechnologies,
    namedFiles: uniq(entities.paths.map((path) => path.replace(/.*\//, ''))).length,
    typed: {
      own: phraseOf(own),
      opening: phraseOf(request.text.trimStart().slice(0, REQUEST.ownCharacters)),
    },
    ruledOut: negated.map(phraseOf),
    refusesAgents: negated.some((span) => ANY_AGENT.test(span)),
    addressees: addresseesIn(wording.affirmed),
    wordCount: own.match(/\S*[\p{L}\p{N}]\S*/gu)?.length ?? 0,
    clauses: Math.max(0, ...sentencesOf(text).map((sentence) => sentence.split(/,? (?:and|en) |, /).length)),
    isQuestion: isPlainQuestion(own) && leadingVerbs.every(({ phrase }) => QUESTION.test(phrase)),
    needsEdits: leadingVerbs.some(({ value: edits }) => edits),
    features: featuresIn(entities.prose),
    found: {
      verbs: actionVerbs()
        .find(stems)
        .map(({ phrase }) => phrase),
      technologies: uniq([...technologiesIn(stems), ...fileTechnologies]),
      entities: shortList(entities.all),
      negated: shortList(negated),
    },
  };
}

function taskOf(
  text: string,
  prose: string,
  query: SearchTerms,
  activities: Activities,
  productNameStems?: ReadonlySet<string>,
): Task {
  const products = query.words
    .filter(({ word }) => productNameStems?.has(word.stem))
    .map(({ word }) => word.stem);
  return {
    query,
    activities,
    topics: topicHitsIn(prose),
    names: [...technologiesIn(phraseOf(prose)), ...products],
    askedFor: namesAskedFor(text),
    stems: phraseOf(text),
  };
}

/** A question may follow its background. */
function isPlainQuestion(text: string): boolean {
  return QUESTION.test(text) || (text.endsWith('?') && QUESTION.test(text.split(/[.?!]\s+|\n/).at(-1)!));
}

function shortList(items: readonly string[]): string[] {
  return items.slice(0, REQUEST.listed).map((item) => clipped(item, REQUEST.listedCharacters));
}
