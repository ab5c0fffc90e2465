import * as vscode from 'vscode';
import { isRouterTool } from '../routing/ownTools';
import type { LiveTool } from '../routing/toolbox';

/** The editor's own, which brings the user's approval rules with it. */
export const TERMINAL_TOOL = 'run_in_terminal';

/** Copilot lists these, but they throw for any caller but itself. */
const COPILOT_EDIT_TOOLS =
  /^copilot_(create(File|Directory)|(multiR|r)eplaceString|applyPatch|insertEdit|edit\w*)$/;

/** The editor's tools that can be gated. */
export function liveTools(): LiveTool[] {
  return vscode.lm.tools
    .filter(({ name }) => name !== TERMINAL_TOOL && !isRouterTool(name) && !COPILOT_EDIT_TOOLS.test(name))
    .map(({ name, description, inputSchema, tags }) => ({
      name,
      description,
      inputSchema,
      isMcp: tags.includes('mcp'),
    }));
}
