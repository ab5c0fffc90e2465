import { uniq } from 'es-toolkit';

const URL = /\bhttps?:\/\/[^\s<>"')\]]+/g;
const EXTENSIONS =
  'c|cc|cpp|cs|css|csv|docx|go|h|html|ipynb|java|js|json|jsx|kt|md|mjs|pdf|php|pptx|py|rb|rs|scss|sh|sql|svelte|swift|tf|toml|ts|tsx|txt|vue|xlsx|xml|ya?ml';
const PATH = new RegExp(String.raw`(?<![\w./\\@~-])[\w./\\@~-]{1,200}\.(?:${EXTENSIONS})\b`, 'g');
const FRAMEWORK = /^(?:node|next|nuxt|vue|react|three|express|nest|d3|p5|chart)\.js$/i;
const DIFF_HEADER = /^\+\+\+ (?:b\/)?(\S+)/gm;
const TICKET = /(?:\b(?:PR|issue) ?#?|#)\d+\b/gi;
/** Chat writes an attachment into the request, as `#run_query` or `#file:app.ts`. */
const REFERENCE = /(?<!\S)#[a-z][\w-]*:?/gi;
const COMPONENT_OR_PACKAGE = /\b(?:[A-Z][a-z]+){2,}\b|(?<!\S)@[\w-]+\/[\w-]+/g;

/** What a link is to, in the words that a skill would use for it. */
const LINK_KINDS: readonly (readonly [RegExp, string])[] = [
  [/\/(?:pull|pull-requests|merge_requests)\/\d/, 'pull request PR'],
  [/\/issues\/\d/, 'issue'],
];

export interface Entities {
  all: string[];
  paths: string[];
  /** The text with its paths, links and references taken out, bar what kind of thing each link is. */
  prose: string;
  /** The same with the files' own names left in, since a trigger may be one. */
  proseWithFileNames: string;
  /** The paths and links themselves. */
  addresses: string;
}

export function entitiesIn(text: string, pasted: string): Entities {
  const links = text.match(URL) ?? [];
  const unlinked = text.replace(URL, describeLink).replace(REFERENCE, ' ');
  const paths = (unlinked.match(PATH) ?? []).filter((path) => !FRAMEWORK.test(path));
  const changed = [...pasted.matchAll(DIFF_HEADER)].map(([, path]) => path!);
  const prose = unlinked.replace(PATH, (path) => (FRAMEWORK.test(path) ? path : ' '));
  const named = [...(prose.match(TICKET) ?? []), ...(prose.match(COMPONENT_OR_PACKAGE) ?? [])];
  return {
    all: uniq([...paths, ...links, ...named, ...changed]),
    paths: [...paths, ...changed].map((path) => path.replaceAll('\\', '/').replace(/^\.\//, '')),
    prose,
    proseWithFileNames: unlinked.replace(PATH, (path) => path.split(/[/\\]/).at(-1)!),
    addresses: [...paths, ...links].join(' '),
  };
}

function describeLink(link: string): string {
  const site = /([\w-]+)\.\w+(?:[:/]|$)/.exec(link.slice(0, 200))?.[1] ?? '';
  return `${site} ${LINK_KINDS.find(([pattern]) => pattern.test(link))?.[1] ?? ''}`;
}
