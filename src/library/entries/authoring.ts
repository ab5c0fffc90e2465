import { uniqBy } from 'es-toolkit';
import { distance } from 'fastest-levenshtein';
import { oneLine, quoted } from '../../base/wording';
import type { Mention } from '../../language/markdown';
import { wordList } from '../../language/wordLists';
import type { EntryFacts } from './facts';

// What an author should mend, as far as the file alone shows it.

/** The Agent Skills specification's form. */
const VALID_NAME = /^[\p{Ll}\p{Lo}\p{N}]+(?:-[\p{Ll}\p{Lo}\p{N}]+)*$/u;
const LONGEST_VALID_NAME = 64;
const MOST_LINKS = 50;

/** Keys that some host reads, and the router does not. */
const OTHER_KEYS = wordList(`
  license compatibility metadata version author tags keywords model models effort context agent agents hooks shell
  arguments argument-hint disallowed-tools mode target handoffs color memory mcp-servers mcpServers permissionMode`);

export const NAME_RULE = `Use up to ${LONGEST_VALID_NAME} lower-case letters, digits and hyphens, as in pr-review.`;

export function isValidName(name: string): boolean {
  return VALID_NAME.test(name) && name.length <= LONGEST_VALID_NAME;
}

/** Authors add keys of their own, so only one that is nearly a known key counts. */
export function keyFault(key: string, given: readonly string[], read: readonly string[]): string | undefined {
  const known = [...read, ...OTHER_KEYS];
  if (known.includes(key) || read.includes(key.toLowerCase())) return undefined;
  const bare = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, '');
  const isShuffled = (other: string): boolean => [...other].sort().join() === [...key].sort().join();
  const meant = read.find(
    (other) =>
      distance(bare(key), bare(other)) <= (other.length > 7 ? 2 : Number(key.length > 3)) ||
      isShuffled(other),
  );
  if (meant === undefined || given.includes(meant)) return undefined;
  return `Nothing reads the key ${quoted(oneLine(key))}. Did you mean ${quoted(meant)}?`;
}

/** The paths inside a skill's folder that its text points to. `firstLine` is that of the text in its file. */
export function linksAmong(mentions: readonly Mention[], firstLine: number): EntryFacts['links'] {
  const links = mentions
    .map(({ kind, text, line }) => ({
      path: text.replace(/[#?].*/, ''),
      line: firstLine + line,
      isSure: kind === 'link',
    }))
    // An address, a placeholder, a glob or a path out of the folder names no bundled file.
    .filter(({ path }) => /^(?!\/|\.\.|~|www\.)[^:<>{}$*\\]+\.\w+$/.test(path))
    .filter(
      ({ path, isSure }) => isSure || /^(?:\.\/)?(?:references?|scripts|assets|templates)\/\S+$/.test(path),
    );
  return uniqBy(links, ({ path }) => path).slice(0, MOST_LINKS);
}
