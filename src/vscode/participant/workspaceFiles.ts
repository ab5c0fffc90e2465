import * as vscode from 'vscode';
import { readText } from '../../base/files';
import type { WorkspaceFiles } from '../../chat/workspaceTools';
import { workspaceRoots } from '../hostSources';

const NOT_SEARCHED = '**/{.git,node_modules,dist,out,build,target,.venv,__pycache__}/**';

/** A file's whole text around one edit. A new file had none before. */
export interface Edit {
  path: string;
  before?: string;
  after: string;
}

/** Edits go through the editor's documents, so that its own Undo takes them back. */
export function workspaceFiles(onEdit: (edit: Edit) => void = () => {}): WorkspaceFiles {
  return {
    roots: workspaceRoots(),
    read: async (path) => openDocumentAt(path)?.getText() ?? Promise.resolve(readText(path)),
    find: async (glob, most) =>
      (await vscode.workspace.findFiles(glob, NOT_SEARCHED, most)).map(({ fsPath }) => fsPath),
    create: async (path, text) => {
      const edit = new vscode.WorkspaceEdit();
      edit.createFile(vscode.Uri.file(path), { contents: Buffer.from(text) });
      await apply(edit);
      onEdit({ path, after: (await show(path)).getText() });
    },
    change: async (path, locate) => {
      const document = await vscode.workspace.openTextDocument(path);
      const before = document.getText();
      await replaceSpan(document, locate(before));
      await show(path);
      onEdit({ path, before, after: document.getText() });
    },
  };
}

/** The same files, on which an edit is checked but not made. */
export function rehearsalOn(
  files: WorkspaceFiles,
  onChange: (path: string) => void = () => {},
): WorkspaceFiles {
  return {
    ...files,
    create: () => Promise.resolve(),
    change: async (path, locate) => {
      locate((await vscode.workspace.openTextDocument(path)).getText());
      onChange(path);
    },
  };
}

export function hasUnsavedChanges(path: string): boolean {
  return openDocumentAt(path)?.isDirty ?? false;
}

/** With no text, deletes the file. */
export async function replaceText(path: string, text: string | undefined): Promise<void> {
  const document = await vscode.workspace.openTextDocument(path);
  if (text !== undefined) return replaceSpan(document, { start: 0, end: document.getText().length, text });
  const edit = new vscode.WorkspaceEdit();
  edit.deleteFile(document.uri);
  await apply(edit);
}

/** Saves too, since the commands that run next read the disk. */
async function replaceSpan(
  document: vscode.TextDocument,
  { start, end, text }: { start: number; end: number; text: string },
): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(document.positionAt(start), document.positionAt(end)), text);
  await apply(edit);
  await document.save();
  if (document.isDirty) throw new Error('The edit is in the editor, but the file could not be saved.');
}

async function apply(edit: vscode.WorkspaceEdit): Promise<void> {
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error('The editor could not apply the edit.');
}

async function show(path: string): Promise<vscode.TextDocument> {
  return (
    await vscode.window.showTextDocument(vscode.Uri.file(path), { preserveFocus: true, preview: false })
  ).document;
}

function openDocumentAt(path: string): vscode.TextDocument | undefined {
  const { fsPath } = vscode.Uri.file(path);
  return vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'file' && uri.fsPath === fsPath);
}
