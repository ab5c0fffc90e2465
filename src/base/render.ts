import type { Report, Row, Section } from './report';
import { figure, oneLine } from './wording';

/** Text that Markdown shows as it is: no emphasis, link, image, HTML, maths or icon. */
export function escapeMarkdown(text: string): string {
  return oneLine(text).replace(
    /[\\`*_{}[\]<>#!|~&$@]|(?<=[\]$])\(|:(?=\S)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?!\S)/gi,
    '\\$&',
  );
}

export function toMarkdown({ title, sections }: Report): string {
  const rowOf = ({ label, text, detail }: Row): string =>
    [label && `**${escapeMarkdown(label)}**`, escapeMarkdown(text)].filter(Boolean).join(' ') +
    (detail ? `  \n  ${escapeMarkdown(detail)}` : '');
  const blocksOf = ({ heading, rows, more }: Section): (string | undefined)[] => [
    heading && `**${escapeMarkdown(heading)}**`,
    rows.map((row) => (rows.length > 1 || heading ? `- ${rowOf(row)}` : rowOf(row))).join('\n'),
    more ? `…and ${figure(more)} more.` : undefined,
  ];
  return `${[title && `### ${escapeMarkdown(title)}`, ...sections.flatMap(blocksOf)].filter(Boolean).join('\n\n')}\n\n`;
}

export function toPlainText({ title, sections }: Report): string {
  const linesOf = ({ heading, rows, more }: Section): string[] => {
    const indent = heading ? '  ' : '';
    return [
      ...(heading ? [oneLine(heading)] : []),
      ...rows.flatMap(({ label, text, detail }) => [
        indent + [label ?? '', text].map(oneLine).filter(Boolean).join('  '),
        ...(detail ? [`${indent}  ${oneLine(detail)}`] : []),
      ]),
      ...(more ? [`${indent}…and ${figure(more)} more`] : []),
    ];
  };
  return `${[...(title ? [oneLine(title), ''] : []), ...sections.flatMap(linesOf)].join('\n')}\n`;
}
