import { sumBy } from 'es-toolkit';
import { figure } from './wording';

// A report is plain text in a simple shape. Only a renderer adds markup, and it escapes every string, so
// nothing that a user or a skill wrote can become a link or a control sequence.

const SHORT_LIST = 54;

export interface Row {
  label?: string;
  text: string;
  detail?: string;
}

export interface Section {
  heading?: string;
  rows: Row[];
  /** How many rows were cut from the end. */
  more?: number;
}

export interface Report {
  title?: string;
  sections: Section[];
}

export function sentence(text: string): Report {
  return { sections: [{ rows: [{ text }] }] };
}

/** A section with no rows is left out, unless it has something to say for that case. */
export function section(
  heading: string | undefined,
  rows: readonly (Row | string)[],
  whenEmpty?: string,
): Section[] {
  const shown = rows.length === 0 && whenEmpty !== undefined ? [whenEmpty] : rows;
  return shown.length === 0
    ? []
    : [{ heading, rows: shown.map((row) => (typeof row === 'string' ? { text: row } : row)) }];
}

/** Keeps the rows that hold every word of the filter, and cuts each section to a length that chat can show. */
export function narrowed(
  sections: readonly Section[],
  filter: string,
  mostRows: number,
  whenEmpty?: string,
): Section[] {
  if (whenEmpty !== undefined && sections.every(({ rows }) => rows.length === 0))
    return sentence(whenEmpty).sections;
  const kept = sections.flatMap(({ heading, rows }): Section[] => {
    const matching = rows.filter(({ label, text, detail }) =>
      holdsWords([heading, label, text, detail], filter),
    );
    return matching.length === 0
      ? []
      : [{ heading, rows: matching.slice(0, mostRows), more: Math.max(0, matching.length - mostRows) }];
  });
  return kept.length > 0 ? kept : sentence('Nothing matches that filter.').sections;
}

/** Keeps the first sections, up to the one that brings them to so many rows. */
export function cutTo(mostRows: number, sections: readonly Section[]): Section[] {
  const sizeOf = (some: readonly Section[]): number => sumBy(some, ({ rows }) => rows.length);
  const kept = sections.filter((_, at) => sizeOf(sections.slice(0, at)) < mostRows);
  const more = sumBy(sections.slice(kept.length), ({ rows, more: own = 0 }) => rows.length + own);
  return more > 0 ? [...kept, { rows: [], more }] : kept;
}

export function holdsWords(texts: readonly (string | undefined)[], filter: string): boolean {
  const all = texts.join(' ').toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}

/** As many as fit on about one line, and how many more there are. */
export function firstFew(items: readonly string[]): string {
  const shown = items.filter(
    (_, at) => at === 0 || (at < SHORT_LIST && items.slice(0, at + 1).join(', ').length <= SHORT_LIST),
  );
  return (
    shown.join(', ') + (shown.length < items.length ? ` and ${figure(items.length - shown.length)} more` : '')
  );
}

/** Joins the parts that are there. */
export function dotted(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
