import { bareName } from '../../registry/names';
import type { Entry } from '../../registry/types';
import { PhraseSet } from '../../text/phrases';
import { phraseOf } from '../../text/words';
import type { Catalog } from '../catalog';
import type { Wording } from './vocabulary';

const ASKS = ['ask', 'let', 'vraag', 'laat'];
const USES = [...ASKS, 'use', 'have', 'with', 'via', 'run', 'gebruik', 'met'];
const ARTICLES = ['the', 'my', 'our', 'de', 'mijn'];

/** The agent that a request hands its work to by name. "Rename the tester agent" only mentions one. */
export function addressedAgent(catalog: Catalog, { stems, lowerCase }: Wording): Entry | undefined {
  const words = stems.filter((stem) => !ARTICLES.includes(stem));
  const isAddressed = (name: string): boolean => {
    if (lowerCase.startsWith(`${name}:`) || ` ${lowerCase} `.replace(/[,:]/g, ' ').includes(` @${name} `))
      return true;
    const parts = phraseOf(name);
    return words.some((cue, at) => {
      if (!parts.every((part, offset) => words[at + 1 + offset] === part)) return false;
      // "With data" is ordinary speech, even where an agent is called `data`.
      const isUnmistakable =
        words[at + 1 + parts.length] === 'agent' || (parts.length > 1 && lowerCase.includes(name));
      return (isUnmistakable ? USES : ASKS).includes(cue);
    });
  };
  return catalog
    .derive(agentNames)
    .find(stems)
    .sort((a, b) => b.length - a.length)
    .find(({ value, phrase }) => value.userInvocable && isAddressed(phrase.toLowerCase()))?.value;
}

export function agentNames({ agents }: Catalog): PhraseSet<Entry> {
  return new PhraseSet(agents.map((agent) => [agent, [bareName(agent)]]));
}
