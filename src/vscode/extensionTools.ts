import * as vscode from 'vscode';
import { callSkillTool } from '../delivery/skillCalls';
import { SKILL_TOOLS } from '../delivery/skillTools';
import type { Core } from './core';

/** The skill tools, for any chat in the editor. */
export function registerExtensionTools({ router }: Pick<Core, 'router'>): vscode.Disposable {
  const registrations = SKILL_TOOLS.map((tool) =>
    vscode.lm.registerTool<unknown>(tool.name, {
      invoke: async ({ input }) => {
        const { text, isError } = await callSkillTool(router, tool, input);
        if (isError) throw new Error(text);
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
      },
    }),
  );
  return vscode.Disposable.from(...registrations);
}
