import { contentOf, type Section } from '../../language/markdown';
import { passagesOf } from '../../language/passages';
import { sentencesOf } from '../../language/sentences';
import type { Field } from '../../language/termIndex';

const DISCLAIMER =
  /\b(?:(?:do not|don['’]t|never|should not|must not) (?:be )?(?:use|trigger|invoke|load|apply|activate)|not (?:intended |meant |suitable )?(?:for|when)\b|does not (?:cover|handle|apply)|skip (?:for|when|if)|out of scope)/i;
/** "For the other job, use other-skill." */
const REFERRAL = /^(?:for|to|if)\b.*\b(?:use|see|prefer)\s+(?:the\s+)?[`*]*\w+(?:[-/@]\w+)+|\binstead\W*$/i;
const USE_HEADING =
  /when to|use when|use case|trigger|purpose|scope|overview|example (?:question|prompt|request)/i;
const AVOID_HEADING = /when not|not to use|not use|don['’]t use|out of scope|not for|non-goal|related skill/i;

export interface SearchText {
  fields: Record<Field, string>;
  passages: string[];
}

/** Sorts an entry's text by what it says: what the entry is for, what it is not for, and the rest. */
export function searchTextOf(
  name: string,
  description: string,
  tags: string[],
  sections: Section[],
): SearchText {
  const { claims, disclaimers } = splitDescription(description);
  const rest = sections.filter(({ heading }) => !AVOID_HEADING.test(heading));
  const uses = rest.filter(({ heading }) => USE_HEADING.test(heading)).map(contentOf);
  const headings = rest.map(({ heading }) => heading);
  return {
    fields: {
      name,
      description: claims,
      usage: [...tags, ...headings, ...uses].join('\n'),
      body: rest.map(contentOf).join('\n'),
      against: disclaimers,
    },
    passages: passagesOf(name, claims),
  };
}

function splitDescription(description: string): { claims: string; disclaimers: string } {
  const claims: string[] = [];
  const disclaimers: string[] = [];
  sentencesOf(description).forEach((sentence, at) => {
    const cut = at > 0 && REFERRAL.test(sentence) ? 0 : sentence.search(DISCLAIMER);
    claims.push(cut < 0 ? sentence : sentence.slice(0, cut));
    if (cut >= 0) disclaimers.push(sentence.slice(cut));
  });
  return { claims: claims.join(' ').trim(), disclaimers: disclaimers.join(' ') };
}
