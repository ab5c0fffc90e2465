import * as vscode from 'vscode';
import { Refusal } from '../../base/errors';
import { counted, figure, oneLine } from '../../base/wording';
import { skillsWithoutExamples, summaryOfWritten, writeExamples } from '../../features/learning/examples';
import type { Core } from '../core';
import { pickOne } from './dialogs';

const JUSTIFICATION = 'Context Router sends each skill’s text to this model, to get example requests for it.';

/** Has one of the editor's models write example requests for each skill that has none. */
export async function askForExamples({
  registry,
  folders,
  log,
}: Pick<Core, 'registry' | 'folders' | 'log'>): Promise<string | undefined> {
  const skills = skillsWithoutExamples(await registry.catalog(), folders.data);
  if (skills.length === 0) return 'No skill is without examples.';
  const models = await vscode.lm.selectChatModels();
  if (models.length === 0)
    throw new Refusal('The editor has no language model. Sign in to one, or run: context-router examples');
  const model = await pickOne(
    `This takes ${counted(skills.length, 'request')}, one for each skill. Which model should get them?`,
    models.map((each) => ({ value: each, label: each.name, description: each.vendor })),
  );
  if (!model) return undefined;

  const options = {
    location: vscode.ProgressLocation.Notification,
    title: 'Writing examples',
    cancellable: true,
  };
  const written = await vscode.window.withProgress(options, (progress, token) => {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    return writeExamples(skills, folders.data, {
      ask: (prompt) => replyOf(model, prompt, token),
      onProgress: (done, total) => progress.report({ message: `${figure(done)} of ${figure(total)}` }),
      signal: cancellation.signal,
    });
  });
  for (const cause of written.skipped) log.warn(oneLine(`No examples for ${cause}`));
  await registry.refresh();
  return `${summaryOfWritten(written, skills.length - written.skills)}${written.skipped.length > 0 ? ' Show Log says why.' : ''}`;
}

async function replyOf(
  model: vscode.LanguageModelChat,
  prompt: string,
  token: vscode.CancellationToken,
): Promise<string> {
  const messages = [vscode.LanguageModelChatMessage.User(prompt)];
  const { text } = await model.sendRequest(messages, { justification: JUSTIFICATION }, token);
  let reply = '';
  for await (const chunk of text) reply += chunk;
  return reply;
}
