import * as vscode from 'vscode';
import { groupBy } from '../../base/collections';
import { Refusal } from '../../base/errors';
import { escapeMarkdown } from '../../base/render';
import { counted, listed } from '../../base/wording';
import { editFile, editInput } from '../../chat/workspaceTools';
import { checked } from '../../delivery/tool';
import { reporting } from '../palette/dialogs';
import { type Edit, hasUnsavedChanges, rehearsalOn, replaceText, workspaceFiles } from './workspaceFiles';

// The stable API gives a participant's edits no place in chat's checkpoints, so each turn has an Undo of its own.

const UNDO = 'contextRouter.chat.undoEdits';

/** The edit tool. Only one that is registered with the editor gets its confirmation. */
export class EditTool implements vscode.Disposable {
  /** By the call's input, which is all that the editor passes through. */
  private readonly made = new Map<string, Edit>();
  private readonly registrations: vscode.Disposable;

  constructor(log: vscode.LogOutputChannel) {
    this.registrations = vscode.Disposable.from(
      vscode.lm.registerTool<unknown>(editFile.name, {
        prepareInvocation: ({ input }) => confirmationOf(input),
        invoke: async ({ input }) => {
          const files = workspaceFiles((edit) => this.made.set(JSON.stringify(input), edit));
          return new vscode.LanguageModelToolResult([
            new vscode.LanguageModelTextPart(await editFile.run(files, input)),
          ]);
        },
      }),
      vscode.commands.registerCommand(UNDO, (edits: Edit[]) => reporting(log, () => undo(edits))),
    );
  }

  /** What a call changed, if it was let run. */
  take(input: object): Edit | undefined {
    const edit = this.made.get(JSON.stringify(input));
    this.made.delete(JSON.stringify(input));
    return edit;
  }

  dispose(): void {
    this.registrations.dispose();
  }
}

export function undoButton(edits: readonly Edit[]): vscode.Command {
  return { title: 'Undo these edits', command: UNDO, arguments: [edits] };
}

export function editsSentence(edits: readonly Edit[]): string {
  return `Changed ${namesOf(edits)}. Restore Checkpoint does not take that back; the Undo button does.`;
}

async function confirmationOf(input: unknown): Promise<vscode.PreparedToolInvocation> {
  const { path, oldText = '', newText } = checked(editInput, input);
  let isUnsaved = false;
  const rehearsal = rehearsalOn(workspaceFiles(), (file) => (isUnsaved = hasUnsavedChanges(file)));
  await editFile.run(rehearsal, input);
  const marked = (text: string, mark: string): string[] =>
    text === '' ? [] : text.split(/\r\n?|\n/).map((line) => `${mark} ${line}`);
  const message = new vscode.MarkdownString(
    escapeMarkdown(isUnsaved ? `${path} has unsaved changes, which will be saved with this.` : path),
  );
  message.appendCodeblock([...marked(oldText, '-'), ...marked(newText, '+')].join('\n'), 'diff');
  return {
    invocationMessage: new vscode.MarkdownString(`Edit ${escapeMarkdown(path)}`),
    confirmationMessages: { title: oldText === '' ? 'Create this file?' : 'Edit this file?', message },
  };
}

/** All or nothing, and never over what anybody has changed in between or since. */
async function undo(edits: readonly Edit[]): Promise<string> {
  const files = workspaceFiles();
  const byFile = [...groupBy(edits, ({ path }) => path).values()];
  const changed: Edit[] = [];
  for (const own of byFile) {
    const now = await files.read(own[0]!.path).catch(() => undefined);
    const nextTexts = [...own.slice(1).map(({ before }) => before), now];
    changed.push(...own.filter(({ after }, at) => after !== nextTexts[at]));
  }
  if (changed.length > 0)
    throw new Refusal(`Nothing was undone, since ${namesOf(changed)} changed after that turn’s edit.`);
  for (const [{ path, before }] of byFile as [Edit][]) await replaceText(path, before);
  return `Undid the edits to ${counted(byFile.length, 'file')}.`;
}

function namesOf(edits: readonly Edit[]): string {
  return listed([...new Set(edits.map(({ path }) => vscode.workspace.asRelativePath(path)))]);
}
