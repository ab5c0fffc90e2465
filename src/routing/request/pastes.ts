import { REQUEST } from '../tuning';

const FENCE = /^\s*(?:```|~~~)/;
const LIST_ITEM = /^\s*(?:[-*]|\d+[.)]) /;
const PROSE = /^[\p{L}\s.,!?'’-]*$/u;
const SHAPE_LENGTH = 32;
const MACHINE_LINE = new RegExp(
  [
    /^(?: {4}|\t)\s*[^\s*\d-]/, // indented, and not a list item
    /^\s*(?:at \S+.*[:(]|File ".*", line \d|Traceback \(|Caused by:)/,
    /^\W{0,2}(?:\d{4}-\d\d-\d\d[T ]\d|\d\d:\d\d:\d\d)/,
    /^\W{0,2}(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|npm (?:ERR|WARN))\b/,
    /^(?:diff --git |@@ |\+\+\+ |--- \S|[+-](?:\w|\s\s)|[$>] )/,
    /[{};]\s*$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** Tells what the user wrote from the code and logs that they pasted. */
export function splitPastes(text: string): { own: string; pasted: string } {
  const lines = text.trim().split(/\r?\n/);
  const isPasted = markPasted(lines);
  const own = lines.filter((_, at) => !isPasted[at]).join('\n');
  const pasted = lines.filter((_, at) => isPasted[at]).join('\n');
  if (own.length <= REQUEST.ownCharacters) return { own: own.trim(), pasted };
  // Nobody types this much. People put their request before or after a pasted document.
  const edge = REQUEST.ownCharacters / 2;
  return {
    own: `${own.slice(0, edge)}\n${own.slice(-edge)}`,
    pasted: `${own.slice(edge, -edge)}\n${pasted}`,
  };
}

function markPasted(lines: readonly string[]): boolean[] {
  let isFenced = false;
  const marks = lines.map((line, at) => {
    if (!FENCE.test(line))
      return isFenced || (lines.length > 1 && isMachineMade(line, lines[at - 1], lines[at + 1]));
    if (!/\w.*```\s*$/.test(line.slice(-300))) isFenced = !isFenced;
    return true;
  });
  // A line between two pasted ones is part of the paste, however it looks, unless a fence has closed that.
  const isOpenAt = (at: number): boolean => marks[at] === true && !FENCE.test(lines[at]!);
  return marks.map((isPasted, at) => isPasted || (isOpenAt(at - 1) && isOpenAt(at + 1)));
}

/** A program's output has a telltale form, or repeats itself with other numbers. */
function isMachineMade(line: string, ...neighbours: (string | undefined)[]): boolean {
  const shapeOf = (text = ''): string =>
    text
      .slice(0, SHAPE_LENGTH)
      .replace(/\d+/g, '0')
      .slice(0, SHAPE_LENGTH / 2);
  const isRepeated =
    line.length >= SHAPE_LENGTH / 2 && neighbours.some((other) => shapeOf(other) === shapeOf(line));
  return (isRepeated && !LIST_ITEM.test(line) && !PROSE.test(line)) || MACHINE_LINE.test(line.slice(0, 300));
}
