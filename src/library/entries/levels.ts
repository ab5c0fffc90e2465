import { LIMITS } from '../../base/limits';
import { clipped } from '../../base/wording';
import { outlineOf, type Section } from '../../language/markdown';

const RULE_HEADING =
  /rule|must|never|always|guardrail|constraint|principle|important|critical|checklist|instruction/i;
const LONGEST_SUMMARY = 400;
const MOST_OUTLINED = 30;

/** Level 1: the description, an outline, and as many whole sections as fit, the opening and the rules first. */
export function coreOf(description: string, body: string): string {
  if (Buffer.byteLength(body) <= LIMITS.coreBytes) return body;
  const { sections } = outlineOf(body);
  const headings = sections.filter(({ depth }) => depth > 0 && depth < 4).slice(0, MOST_OUTLINED);
  const outline = headings.map(({ heading }) => heading).join('; ');
  const summary = clipped(description, LONGEST_SUMMARY);
  const opening = outline
    ? `${summary}\n\nOutline of the whole skill: ${clipped(outline, LONGEST_SUMMARY)}`
    : summary;

  let room = LIMITS.coreBytes - Buffer.byteLength(opening);
  const isVital = (section: Section, at: number): boolean => at === 0 || RULE_HEADING.test(section.heading);
  const kept = new Set<Section>();
  for (const section of new Set([...sections.filter(isVital), ...sections])) {
    const size = Buffer.byteLength(section.text) + 2;
    if (size > room) continue;
    kept.add(section);
    room -= size;
  }
  return [opening, ...sections.filter((section) => kept.has(section)).map(({ text }) => text)].join('\n\n');
}
