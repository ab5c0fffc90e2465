import * as vscode from 'vscode';
import type { Choice } from '../../routing/input';

// A button runs an earlier request again by sending a sentence to chat. The sentence holds all that is needed,
// so a button still works after a restart.

const SEND = 'contextRouter.chat.send';
const RERUN = /^Run request (\d+) (?:with (skill|agent) (.+)|without (a skill|an agent)|as planned)$/i;

export type RerunChoice = { skill: string | null } | { agent: string | null };

export interface Rerun {
  position: number;
  choice: Choice;
  /** What the user says to the plan that waits at this exchange. */
  toPlan?: 'run' | 'revise';
}

export function registerChatButtons(): vscode.Disposable {
  return vscode.commands.registerCommand(SEND, (text: string) =>
    vscode.commands.executeCommand('workbench.action.chat.open', { query: `@router ${text}` }),
  );
}

export function sendButton(title: string, text: string): vscode.Command {
  return { title: buttonTitle(title), command: SEND, arguments: [text] };
}

/** `position` counts the conversation's exchanges from 0. */
export function rerunButton(title: string, position: number, change: RerunChoice): vscode.Command {
  const [kind, article, name] =
    'skill' in change ? ['skill', 'a', change.skill] : ['agent', 'an', change.agent];
  // Chat would take a `#` or `@` in a name as a reference.
  const how =
    name === null
      ? `without ${article} ${kind}`
      : `with ${kind} ${name.replace(/[%#@]/g, encodeURIComponent)}`;
  return sendButton(title, `Run request ${position + 1} ${how}`);
}

export function planButton(title: string, position: number): vscode.Command {
  return sendButton(title, `Run request ${position + 1} as planned`);
}

export function rerunIn(prompt: string): Rerun | undefined {
  const [, number, kind, encoded, without = ''] = RERUN.exec(prompt.trim()) ?? [];
  if (number === undefined) return undefined;
  if (kind === undefined && without === '')
    return { position: Number(number) - 1, choice: {}, toPlan: 'run' };
  const name = encoded?.replace(/%(25|23|40)/g, decodeURIComponent);
  const isSkill = (kind ?? without).toLowerCase().endsWith('skill');
  return {
    position: Number(number) - 1,
    choice: isSkill ? { skills: name === undefined ? [] : [name] } : { agent: name ?? null },
  };
}

/** A button's title draws `$(name)` as an icon. */
function buttonTitle(text: string): string {
  return text.replaceAll('$(', '\\$(');
}
