import { distance } from 'fastest-levenshtein';
import { compareText } from './collections';

/** Groups thousands without `Intl`, whose first use costs a short-lived process several milliseconds. */
export function figure(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${figure(count)} ${count === 1 ? noun : plural}`;
}

export function listed(items: readonly string[], conjunction = 'and'): string {
  return items.length < 2
    ? items.join('')
    : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

export function utcTime(at: number): string {
  return `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

export function quoted(text: string): string {
  return `“${text}”`;
}

export function clipped(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text
    .slice(0, length - 1)
    .replace(/[\uD800-\uDBFF]$/, '')
    .trimEnd()}…`;
}

/** One line with no control character, escape sequence or change of text direction. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\u202A-\u202E\u2066-\u2069]+/gu, ' ').trim();
}

/** The known names that `typed` may have been meant as, nearest first. */
function nearestNames(typed: string, known: readonly string[], most = 3): string[] {
  const wanted = typed.toLowerCase();
  const tolerance = Math.max(2, wanted.length / 3);
  const isPartOf = (whole: string, part: string): boolean => part.length > 2 && whole.includes(part);
  const hasNearWord = (name: string): boolean =>
    wanted.length > 3 && name.split(/[-_:]/).some((word) => distance(wanted, word) === 1);
  return known
    .map((name) => ({ name, lower: name.toLowerCase(), edits: distance(wanted, name.toLowerCase()) }))
    .filter(
      ({ lower, edits }) =>
        edits <= tolerance || isPartOf(lower, wanted) || isPartOf(wanted, lower) || hasNearWord(lower),
    )
    .sort((a, b) => a.edits - b.edits || compareText(a.name, b.name))
    .slice(0, most)
    .map(({ name }) => name);
}

/** A sentence to append to a message, or nothing. */
export function didYouMean(typed: string, known: readonly string[], most?: number): string {
  const names = nearestNames(typed, known, most);
  return names.length > 0 ? ` Did you mean ${listed(names.map(quoted), 'or')}?` : '';
}

/** What a user types before a command in a terminal, where a chat has a slash. */
export const COMMAND_PREFIX = 'context-router ';

export function anyOfTitles(items: readonly { title: string }[]): string {
  const titles = items.map(({ title }) => title);
  return listed(titles, 'or');
}
