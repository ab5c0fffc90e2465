import { uniq } from 'es-toolkit';
import { technologiesOfFile } from '../../language/lexicon/technologies';
import { wordList } from '../../language/wordLists';

const URL = /\bhttps?:\/\/[^\s<>"')\]]+/g;
const PATH_LIKE = /(?<![\w./\\@~-])[\w./\\@~-]{1,200}\.([a-z][a-z\d]{0,9})\b/g;
/** Besides those that show a technology. */
const PLAIN_EXTENSIONS = wordList('c cc csv docx h html json md pdf pptx toml txt xlsx xml yaml yml');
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
  const paths = (unlinked.match(PATH_LIKE) ?? []).filter((path) => isFile(path) && !FRAMEWORK.test(path));
  const changed = [...pasted.matchAll(DIFF_HEADER)].map(([, path]) => path!);
  const prose = unlinked.replace(PATH_LIKE, (path) => (paths.includes(path) ? ' ' : path));
  const named = [...(prose.match(TICKET) ?? []), ...(prose.match(COMPONENT_OR_PACKAGE) ?? [])];
  return {
    all: uniq([...paths, ...links, ...named, ...changed]),
    paths: [...paths, ...changed].map((path) => path.replaceAll('\\', '/').replace(/^\.\//, '')),
    prose,
    proseWithFileNames: unlinked.replace(PATH_LIKE, (path) =>
      isFile(path) ? path.split(/[/\\]/).at(-1)! : path,
    ),
    addresses: [...paths, ...links].join(' '),
  };
}

/** Without a folder, only a known ending tells a file from `user.name` or a site. */
function isFile(path: string): boolean {
  const ending = path.slice(path.lastIndexOf('.') + 1);
  return (
    (/[/\\][^./\\]+\.\w+$/.test(path) && !/\.(com|org|net|io|dev)$/.test(path)) ||
    PLAIN_EXTENSIONS.includes(ending) ||
    technologiesOfFile(`.${ending}`).length > 0
  );
}

function describeLink(link: string): string {
  const site = /([\w-]+)\.\w+(?:[:/]|$)/.exec(link.slice(0, 200))?.[1] ?? '';
  return `${site} ${LINK_KINDS.find(([pattern]) => pattern.test(link))?.[1] ?? ''}`;
}
