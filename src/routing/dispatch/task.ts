import { quoted } from '../../base/wording';
import type { Entry } from '../../registry/types';
import { PhraseSet } from '../../text/phrases';
import { phraseOf } from '../../text/words';
import type { Catalog } from '../catalog';
import { declarationsIn } from '../ranking/declared';
import type { Signals } from '../signals';
import { DISPATCH } from '../tuning';
import { agentNames } from './addressed';
import {
  type Action,
  ANY_AGENT,
  COURTESIES,
  EDITING_ACTIONS,
  QUESTION_OPENERS,
  THANKS,
  VERBS,
  YES_NO_OPENER,
} from './data/language';
import { rowsOf, vocabularyOf, type Wording, wordingOf } from './vocabulary';

/** A request, read as a piece of work. */
export interface Task extends Wording {
  words: number;
  files: readonly string[];
  technologies: readonly string[];
  /** What its first action verb asks for. A `custom` verb is from the config, and suits every route. */
  action?: Action | 'custom' | 'other';
  builds: boolean;
  needsEdits: boolean;
  /** The agents that a negative trigger or the request itself rules out. */
  ruledOut: readonly Entry[];
  /** Why dispatch does not wake for it, if it does not. */
  dismissal?: string;
}

const verbsIn = vocabularyOf(rowsOf(VERBS));
const SENTENCE_END = /[.?!]\s+|\n/;
const CLAUSE_END = /[.?!,;:]\s+|\n/;

export function readTask(catalog: Catalog, signals: Signals): Task {
  const { stems, ownText, files, summary } = signals;
  const wording = { stems, lowerCase: ownText.toLowerCase() };
  const { customVerbs, skipKeywords, leastWords } = catalog.derive(gateSettings);
  const actions = verbsIn(wording).map(({ value }) => value);
  const action =
    actions[0] ?? customVerbs.valuesIn(stems)[0] ?? (summary.verbs.length > 0 ? 'other' : undefined);
  const words = ownText.match(/\S*[\p{L}\p{N}]\S*/gu)?.length ?? 0;

  const dismissal = (): string | undefined => {
    const [skip] = skipKeywords.find(phraseOf(ownText));
    if (skip) return `the request holds the skip keyword ${quoted(skip.phrase)}`;
    if (isPlainQuestion(wording.lowerCase.trim())) return 'the request is a plain question';
    if (!action && isThanks(wording.lowerCase)) return 'the request is a word of thanks';
    return action || words >= leastWords ? undefined : 'the request is short and has no action verb';
  };
  return {
    ...wording,
    words,
    files,
    technologies: summary.technologies,
    action,
    builds: actions.includes('build'),
    // A verb further on may be a noun, as in "review this change".
    needsEdits: [actions[0], ...leadingActions(wording.lowerCase)].some(
      (kind) => kind && EDITING_ACTIONS.includes(kind),
    ),
    ruledOut: ruledOutIn(catalog, signals),
    dismissal: dismissal(),
  };
}

/** A question may follow its background. "Why does it crash? Fix it." is a task. */
function isPlainQuestion(text: string): boolean {
  const asking = text.endsWith('?') ? [text, text.split(SENTENCE_END).at(-1) ?? ''] : [text];
  const opensQuestion = (words: string[]): boolean =>
    QUESTION_OPENERS.includes(words[0] ?? '') || (text.endsWith('?') && YES_NO_OPENER.test(words.join(' ')));
  return asking.map(openingOf).some(opensQuestion) && leadingActions(text, CLAUSE_END).length === 0;
}

function isThanks(text: string): boolean {
  return THANKS.includes(openingOf(text)[0] ?? '') && !/\b(?:but|still|maar)\b/.test(text);
}

function ruledOutIn(catalog: Catalog, signals: Signals): readonly Entry[] {
  if (catalog.agents.length === 0) return [];
  if (signals.summary.negated.some((span) => ANY_AGENT.test(span))) return catalog.agents;
  const names = catalog.derive(agentNames);
  return [
    ...declarationsIn(catalog, signals).vetoes.keys(),
    ...signals.summary.negated.flatMap((span) => names.valuesIn(phraseOf(span))),
  ];
}

/** The actions with which the clauses of a text start. */
function leadingActions(text: string, boundary = /[.?!,;:]\s+|\n| (?:and|then|en) /): Action[] {
  return text.split(boundary).flatMap((clause) => {
    const opening = wordingOf(openingOf(clause).join(' '));
    const verb = verbsIn(opening).find(({ phrase }) => phraseOf(phrase)[0] === opening.stems[0]);
    return verb?.value ?? [];
  });
}

function openingOf(clause: string): string[] {
  const words = clause.slice(0, 60).match(/\p{L}+/gu) ?? [];
  return words.filter((word) => !COURTESIES.includes(word)).slice(0, 2);
}

function gateSettings({ config }: Catalog): {
  customVerbs: PhraseSet<'custom'>;
  skipKeywords: PhraseSet<'skip'>;
  leastWords: number;
} {
  const settings = config.dispatch.auto_detect_config;
  return {
    customVerbs: new PhraseSet([['custom', settings?.action_verbs ?? []]]),
    skipKeywords: new PhraseSet([['skip', settings?.skip_keywords ?? []]]),
    leastWords: settings?.min_word_count ?? DISPATCH.leastWords,
  };
}
