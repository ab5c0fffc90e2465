import { unique } from '../base/collections';
import { LIMITS } from '../base/limits';
import { clipped } from '../base/wording';
import { intentsIn } from '../lexicon/intents';
import { phraseOf } from '../text/words';
import type { Decision } from './decision';
import type { Request } from './input';
import { type Query, queryOf } from './ranking/query';
import { partsOf, splitNegations } from './signals/clauses';
import { entitiesIn } from './signals/entities';
import { stanceOf } from './signals/followUp';
import { splitPastes } from './signals/pastes';
import { actionVerbs, technologiesIn, technologiesOfFile } from './signals/vocabulary';
import { REQUEST } from './tuning';

/** A request, or one part of it, as the ranker reads it. */
export interface Wording {
  /** The user's own words, less what they ruled out. */
  text: string;
  /** `phraseOf` those words, less paths. */
  stems: string[];
  query: Query;
}

export interface Signals extends Wording {
  summary: Decision['signals'];
  /** The request without its pastes. */
  ownText: string;
  /** `phraseOf` the start of the request as it was typed. */
  opening: string[];
  /** Attached, active, then named in the request. */
  files: readonly string[];
  /** The separate jobs that the request asks for. Empty when there is one. */
  parts: Wording[];
  /** False for greetings, thanks and an empty request, which nothing is near to in meaning. */
  hasSubject: boolean;
}

export function readSignals(request: Request): Signals {
  const { own, pasted } = splitPastes(withinLimit(request.text));
  const background = `${pasted}\n${request.attachedText?.slice(0, LIMITS.requestCharacters) ?? ''}`;
  const { affirmed, negated } = splitNegations(own);
  const entities = entitiesIn(affirmed, background);
  const stance = stanceOf(own);
  const isCourtesy = stance === 'courtesy' && (own !== '' || pasted === '');
  const files = unique([...request.files, ...entities.paths]).slice(0, REQUEST.files);
  const stems = phraseOf(entities.prose);
  const parts = partsOf(entities.proseWithFileNames);
  const sources = [
    { text: entities.prose, weight: 1 },
    { text: entities.addresses, weight: REQUEST.addressWeight },
    { text: background, weight: REQUEST.pasteWeight },
  ];
  return {
    text: entities.proseWithFileNames,
    stems,
    query: queryOf(isCourtesy ? [] : sources),
    ownText: own,
    opening: phraseOf(request.text.trimStart().slice(0, REQUEST.ownCharacters)),
    files,
    parts: parts.length > 1 ? parts.slice(0, REQUEST.parts).map(wordingOf) : [],
    hasSubject: !isCourtesy && stance !== 'follow-up',
    summary: {
      intents: intentsIn(stems),
      verbs: actionVerbs().valuesIn(stems),
      technologies: unique([...technologiesIn(stems), ...files.flatMap(technologiesOfFile)]),
      entities: shortList(entities.all),
      negated: shortList(negated),
      followUp: stance === 'follow-up' || stance === 'fragment',
    },
  };
}

function wordingOf(text: string): Wording {
  return { text, stems: phraseOf(text), query: queryOf([{ text, weight: 1 }]) };
}

/** Keeps both ends, since the request may come before a long paste or after it. */
function withinLimit(text: string): string {
  if (text.length <= LIMITS.requestCharacters) return text;
  const half = LIMITS.requestCharacters / 2;
  return `${text.slice(0, half)}${text.slice(-half)}`;
}

function shortList(items: readonly string[]): string[] {
  return items.slice(0, REQUEST.listed).map((item) => clipped(item, REQUEST.listedCharacters));
}
