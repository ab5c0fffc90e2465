import { once, range } from 'es-toolkit';
import MarkdownIt from 'markdown-it';

export interface Section {
  /** 0 for the text before the first heading. */
  depth: number;
  heading: string;
  /** The whole section, with its heading line. */
  text: string;
}

/** A link's target, or a code span. Lines count from 0. */
export interface Mention {
  kind: 'link' | 'code';
  text: string;
  line: number;
}

export interface Outline {
  sections: Section[];
  /** Those outside code blocks and comments that may name a file. */
  mentions: Mention[];
}

const MAY_NAME_FILE = /\]\((?!https?:|#)|`[\w.-]+\/[^`\s]+\.\w+`/;

/** Inline markup is most of a parse's time, and is needed for only a few blocks. */
const blockParser = once(() => new MarkdownIt().disable(['inline', 'lheading', 'table']));
const inlineParser = once(() => new MarkdownIt());

export function outlineOf(markdown: string): Outline {
  const tokens = blockParser().parse(markdown, {});
  const lines = markdown.split('\n');
  const headings = tokens.flatMap(({ type, level, markup, map }, at) =>
    type === 'heading_open' && level === 0
      ? { depth: markup.length, heading: tokens[at + 1]!.content, start: map![0] }
      : [],
  );
  const sections = [{ depth: 0, heading: '', start: 0 }, ...headings].map(({ start, ...rest }, at) => ({
    ...rest,
    text: lines.slice(start, headings[at]?.start).join('\n').trim(),
  }));
  const uncommented = once(() =>
    markdown.replace(/<!--[^]*?(?:-->|$)/g, (comment) => comment.replace(/[^\n]+/g, '')).split('\n'),
  );
  return {
    sections: sections.filter(({ text }) => text !== ''),
    mentions: tokens
      .filter(({ type, content }) => type === 'inline' && MAY_NAME_FILE.test(content))
      .flatMap(({ map }) =>
        range(map![0], map![1]).flatMap((line) => mentionsIn(uncommented()[line] ?? '', line)),
      ),
  };
}

export function contentOf(section: Section): string {
  return section.depth === 0 ? section.text : section.text.replace(/^.*\n?/, '').trim();
}

export function firstParagraphOf(sections: readonly Section[]): string {
  const paragraphs = sections.flatMap((section) => contentOf(section).split(/\n\s*\n/));
  return paragraphs.find((paragraph) => /^[^\s<`|-]/.test(paragraph)) ?? '';
}

function mentionsIn(text: string, line: number): Mention[] {
  if (!MAY_NAME_FILE.test(text)) return [];
  const [{ children } = { children: [] }] = inlineParser().parseInline(text, {});
  return (children ?? []).flatMap((token): Mention[] => {
    if (token.type === 'code_inline') return [{ kind: 'code', text: token.content, line }];
    const target = token.attrGet('href') ?? token.attrGet('src');
    return target === null
      ? []
      : [{ kind: 'link', text: inlineParser().normalizeLinkText(String(target)), line }];
  });
}
