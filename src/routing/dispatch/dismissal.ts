import { quoted } from '../../base/wording';
import { chanceOf, TALK } from '../../language/lexicon/activities';
import { PhraseSet } from '../../language/phrases';
import type { Catalog } from '../catalog';
import type { Reading } from '../request/reading';
import { DISPATCH, REQUEST } from '../tuning';

/** Why dispatch does not wake for a request, if it does not. */
export function dismissalOf(catalog: Catalog, reading: Reading): string | undefined {
  const { skipKeywords, customVerbs } = catalog.derive(gatePhrases);
  const [skip] = skipKeywords.find(reading.typed.own);
  if (skip) return `the request holds the skip keyword ${quoted(skip.phrase)}`;
  if (reading.isQuestion) return 'the request is a plain question';
  if (reading.found.verbs.length + customVerbs.find(reading.stems).length > 0) return undefined;
  const { activities, wordCount } = reading;
  if (chanceOf(activities, TALK) >= REQUEST.likely) return 'the request asks for no work';
  // A symptom asks for debugging as plainly as a verb would.
  if ((activities.debug ?? 0) >= REQUEST.likely) return undefined;
  const leastWords = catalog.config.dispatch.auto_detect_config?.min_word_count ?? DISPATCH.leastWords;
  return wordCount >= leastWords ? undefined : 'the request is short and has no action verb';
}

function gatePhrases({ config }: Catalog): Record<'skipKeywords' | 'customVerbs', PhraseSet<null>> {
  const settings = config.dispatch.auto_detect_config;
  return {
    skipKeywords: new PhraseSet([[null, settings?.skip_keywords ?? []]]),
    customVerbs: new PhraseSet([[null, settings?.action_verbs ?? []]]),
  };
}
