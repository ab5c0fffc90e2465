import * as vscode from 'vscode';
import { messageOf, Refusal } from '../../base/errors';
import { dotted } from '../../base/report';
import { clipped, counted, oneLine } from '../../base/wording';
import { stateOf } from '../../features/inspect/inventory';
import { sourceOf } from '../../library/names';
import type { Entry } from '../../library/types';
import type { Status } from '../../state/status';
import { plainText } from '../plainText';

const LONGEST_DESCRIPTION = 200;

export interface Option<T> {
  value: T;
  label: string;
  description?: string;
  detail?: string;
  picked?: boolean;
}

/** Runs what the user asked for, and shows the sentence that it returns or the reason that it failed. */
export async function reporting(
  log: vscode.LogOutputChannel,
  work: () => Promise<string | void> | void,
): Promise<void> {
  try {
    const outcome = await work();
    if (!outcome) return;
    log.info(oneLine(outcome));
    void vscode.window.showInformationMessage(plainText(outcome));
  } catch (error) {
    if (error instanceof Refusal) return void vscode.window.showWarningMessage(plainText(error.message));
    log.error(error instanceof Error ? error : messageOf(error));
    void vscode.window.showErrorMessage(plainText(messageOf(error)));
  }
}

/** Undefined if the user backs out. */
export async function pickOne<T>(title: string, options: readonly Option<T>[]): Promise<T | undefined> {
  const settings = { title: plainText(title), matchOnDescription: true, matchOnDetail: true };
  return (await vscode.window.showQuickPick(options.map(asText), settings))?.value;
}

export async function pickMany<T>(title: string, options: readonly Option<T>[]): Promise<T[] | undefined> {
  const settings = { title: plainText(title), matchOnDescription: true, canPickMany: true } as const;
  return (await vscode.window.showQuickPick(options.map(asText), settings))?.map(({ value }) => value);
}

export function entryOption(entry: Entry, status: Status): Option<Entry> {
  return {
    value: entry,
    label: entry.name,
    description: dotted(counted(entry.size.tokens, 'token'), stateOf(entry, status), sourceOf(entry)),
    detail: clipped(entry.description, LONGEST_DESCRIPTION),
  };
}

function asText<T>(option: Option<T>): Option<T> {
  const { label, description = '', detail } = option;
  return {
    ...option,
    label: plainText(label),
    description: plainText(description),
    detail: detail && plainText(detail),
  };
}
