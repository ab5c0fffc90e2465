import { uniq } from 'es-toolkit';
import * as z from 'zod';
import { groupBy } from '../../base/collections';
import { Refusal } from '../../base/errors';
import { withForwardSlashes } from '../../base/paths';
import { readJson } from '../../library/documents';
import { stackOf } from '../../library/stack';
import type { Stack } from '../../library/types';
import type { LiveTool } from '../../routing/toolbox';
import { NEW_CONVERSATION } from '../../state/conversation';
import type { Router } from '../../workspace/router';
import { type LabelledPrompt, type Outcome, outcomeOf } from './evaluation';

const projectsSchema = z.record(z.string(), z.record(z.string(), z.string()));

/** The stack of each project in a file of the form `{"project": {"path": "content"}}`. */
export function parseProjects(text: string): Map<string, Stack> {
  const { data: projects } = projectsSchema.safeParse(readJson(text).value);
  if (!projects) throw new Refusal('It is not of the form {"project": {"path/of/a/file": "its content"}}.');
  const stackOfTree = (tree: Record<string, string>): Stack =>
    stackOf(
      Object.entries(tree).map(([path, content]) => {
        const parts = withForwardSlashes(path).split('/');
        return { name: parts.at(-1)!, isAtTop: parts.length === 1, read: () => content };
      }),
    );
  return new Map(Object.entries(projects).map(([name, tree]) => [name, stackOfTree(tree)]));
}

export function conversationsIn<Prompt extends LabelledPrompt>(prompts: readonly Prompt[]): Prompt[][] {
  const keyOf = (prompt: Prompt): unknown =>
    prompt.session === undefined ? prompt : JSON.stringify([prompt.project, prompt.session]);
  return [...groupBy(prompts, keyOf).values()];
}

/** Plays each conversation in order, and stores nothing. */
export async function rehearse(
  prompts: readonly LabelledPrompt[],
  routerFor: (prompt: LabelledPrompt) => Pick<Router, 'rehearse'>,
  { kind = 'skills', tools }: { kind?: 'skills' | 'tools'; tools?: readonly LiveTool[] } = {},
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const turns of conversationsIn(prompts)) {
    let conversation = NEW_CONVERSATION;
    let earlier: string[] = [];
    for (const prompt of turns) {
      const query = { request: { text: prompt.query, files: [] }, tools };
      const played = await routerFor(prompt).rehearse(query, conversation);
      const outcome = { ...outcomeOf(prompt, played.decision, kind), earlier };
      outcomes.push(outcome);
      conversation = played.conversation;
      if (kind === 'skills') earlier = uniq([...earlier, ...outcome.loaded]);
    }
  }
  return outcomes;
}
