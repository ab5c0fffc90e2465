import { extname } from 'node:path';
import { uniq, uniqBy } from 'es-toolkit';
import * as vscode from 'vscode';
import { messageOf } from '../../base/errors';
import { withForwardSlashes } from '../../base/paths';
import { type Content, textPart, type TextPart } from '../../chat/model';
import { tagged } from '../../language/tagged';
import type { Request } from '../../routing/request/wording';

/** The editor attaches its own list of every skill and agent, which is just what the router keeps from the model. */
const HOST_LISTING = /^vscode\.(prompt\.instructions\.text|customizations\.index)/;
/** Standing instructions, such as AGENTS.md, go to the model but say nothing about this request. */
const STANDING_INSTRUCTIONS = /^vscode\.(prompt\.)?instructions/;
const MOST_CARRIED = 5;
const IMAGE_TYPES: Record<string, string> = {
  '.png': 'png',
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
  '.gif': 'gif',
  '.webp': 'webp',
};

interface Attachment {
  content: Content;
  file?: string;
  /** A selection or the like, which the user chose for what it says. */
  excerpt?: string;
}

export async function readAttachments(
  references: readonly vscode.ChatPromptReference[],
): Promise<Omit<Request, 'text'> & { contents: Content[] }> {
  const wanted = references.filter(({ id }) => !HOST_LISTING.test(id)).toReversed();
  const attachments = await Promise.all(
    wanted.map(async (reference): Promise<Attachment> => {
      const attachment = await read(reference).catch((error: unknown) => ({
        content: textPart(
          tagged('attachment', { name: reference.id }, `This could not be read: ${messageOf(error)}`),
        ),
      }));
      return STANDING_INSTRUCTIONS.test(reference.id) ? { content: attachment.content } : attachment;
    }),
  );
  const active = vscode.window.activeTextEditor?.document.uri;
  return {
    contents: attachments.map(({ content }) => content),
    files: uniq([
      ...attachments.flatMap(({ file }) => file ?? []),
      ...(active?.scheme === 'file' ? [pathOf(active)] : []),
    ]),
    attachedText: attachments.flatMap(({ excerpt }) => excerpt ?? []).join('\n'),
  };
}

/** The latest few that this request does not have again. A file is read as it is now. An image would cost too much. */
export async function readEarlierAttachments(
  earlier: readonly vscode.ChatPromptReference[],
  present: readonly vscode.ChatPromptReference[],
): Promise<TextPart[]> {
  const keyOf = ({ value }: vscode.ChatPromptReference): string =>
    JSON.stringify(value instanceof vscode.Uri ? value.toString() : value);
  const known = present.map(keyOf);
  const wanted = uniqBy(earlier.toReversed(), keyOf)
    .filter(
      (each) =>
        !known.includes(keyOf(each)) && !HOST_LISTING.test(each.id) && !STANDING_INSTRUCTIONS.test(each.id),
    )
    .slice(0, MOST_CARRIED);
  const { contents } = await readAttachments(wanted);
  return contents.flatMap((part) =>
    part.type === 'text' ? textPart(tagged('attached-earlier', {}, part.text)) : [],
  );
}

async function read({ id, value, modelDescription }: vscode.ChatPromptReference): Promise<Attachment> {
  if (value instanceof vscode.Location) {
    const { uri, range } = value;
    const excerpt = (await vscode.workspace.openTextDocument(uri)).getText(range);
    const attributes = { path: pathOf(uri), lines: `${range.start.line + 1}-${range.end.line + 1}` };
    return { content: textPart(tagged('attachment', attributes, excerpt)), file: pathOf(uri), excerpt };
  }
  if (value instanceof vscode.Uri) return { content: await readUri(value), file: pathOf(value) };
  if (isPastedImage(value)) return { content: image(await value.data(), value.mimeType) };
  const excerpt = typeof value === 'string' ? value : JSON.stringify(value ?? '');
  return { content: textPart(tagged('attachment', { name: modelDescription ?? id }, excerpt)), excerpt };
}

async function readUri(uri: vscode.Uri): Promise<Content> {
  const { fs } = vscode.workspace;
  const imageType = IMAGE_TYPES[extname(uri.path).toLowerCase()];
  if (imageType) return image(await fs.readFile(uri), `image/${imageType}`);
  const isFolder = uri.scheme === 'file' && ((await fs.stat(uri)).type & vscode.FileType.Directory) !== 0;
  const text = isFolder
    ? (await fs.readDirectory(uri)).map(([name]) => name).join('\n')
    : (await vscode.workspace.openTextDocument(uri)).getText();
  return textPart(tagged('attachment', { [isFolder ? 'folder' : 'path']: pathOf(uri) }, text));
}

function isPastedImage(value: unknown): value is { mimeType: string; data: () => Thenable<Uint8Array> } {
  return (
    value instanceof Object && 'mimeType' in value && 'data' in value && typeof value.data === 'function'
  );
}

function image(bytes: Uint8Array, mimeType: string): Content {
  return { type: 'opaque', value: vscode.LanguageModelDataPart.image(bytes, mimeType) };
}

function pathOf(uri: vscode.Uri): string {
  return withForwardSlashes(vscode.workspace.asRelativePath(uri, false));
}
