// Hosts, editors and other hooks put text of their own around a prompt. Only what a person typed is their request.

const ADDED_TAG = String.raw`hook_context|system-reminder|ide_\w+`;
/** It ends at the last closing tag before its next opening one, since a selection may hold a closing tag itself. */
const blockOf = (tag: string): string => String.raw`<(${tag})(?: [^>\n]*)?>[^<]*(?:<(?!\1[ >])[^<]*)*</\1>`;
const LEADING_BLOCK = new RegExp(String.raw`^\s*${blockOf(ADDED_TAG)}`);
const EDITOR_BLOCK = new RegExp(blockOf('ide_(?:selection|opened_file|diagnostics)'), 'g');
const CLOSING_TAG = new RegExp(String.raw`</(${ADDED_TAG})>$`);
/** Codex's editor extension lists the open files above the second of these headings. */
const EDITOR_PREFACE =
  /^\s*# (?:Context from my IDE setup|Files mentioned by the user)[^]*^## My request(?: for \w+)?:/m;
const FILE_IN_PLAY = [
  /(?<=The user opened the file ).+?(?= in the IDE)/g,
  /(?<=The user selected the lines \d+ to \d+ from ).+?(?=:(?:\s|$))/g,
  /(?<=^## Active file: ).+/gm,
  /(?<=^(?:- |## )[^:\n]+\.\w+: )\S.*/gm,
];

export interface Typed {
  text: string;
  /** The files that the editor says are open or selected. */
  files: string[];
}

export function typedIn(prompt: string): Typed {
  const added: string[] = [];
  let text = prompt;
  for (let block; (block = LEADING_BLOCK.exec(text)?.[0] ?? prefaceOf(text)); text = text.slice(block.length))
    added.push(block);
  for (let tag; (tag = CLOSING_TAG.exec(text.trimEnd())?.[1]);) {
    const start = text.lastIndexOf(`<${tag}>`);
    if (start < 0) break;
    added.push(text.slice(start));
    text = text.slice(0, start);
  }
  text = text.replace(EDITOR_BLOCK, (block) => (added.push(block), ''));
  const fromEditor = added.filter((block) => /^\s*(<ide_|#)/.test(block)).join('\n');
  return {
    text: added.length > 0 ? text.trim() : text,
    files: [
      ...new Set(
        FILE_IN_PLAY.flatMap((pattern) => fromEditor.match(pattern) ?? []).map((file) => file.trim()),
      ),
    ],
  };
}

function prefaceOf(text: string): string | undefined {
  const match = /^\s*# /.test(text) ? EDITOR_PREFACE.exec(text) : null;
  return match?.index === 0 ? match[0] : undefined;
}
