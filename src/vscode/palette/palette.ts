import * as vscode from 'vscode';
import * as z from 'zod';
import { scanSummary } from '../../features/doctor/report';
import { type Learner, undoFeedback } from '../../features/learning/feedback';
import { type Configs, configsOf, setManualOnly } from '../../workspace/configChanges';
import type { Core } from '../core';
import { workspaceRoots } from '../hostSources';
import { configure } from './configure';
import { reporting } from './dialogs';
import { askForExamples } from './examples';
import { giveFeedback, routeTopic, teachMiss } from './feedback';
import { addStarterSkills, clearHistory, exportMetrics, newSkill, openConfig } from './files';
import { assignTool, load, reset, unassignTool, unload } from './skills';

type Parts = Pick<Core, 'folders' | 'log' | 'registry' | 'rescan' | 'router' | 'status' | 'store'>;
/** A command's result is a sentence to show, if it has one. */
type Command = (first: unknown, second: unknown) => Promise<string | void> | void;

const text = z.string();
/** A menu or a link passes its own context, or null, where a name would be. */
const optionalText = text.optional().catch(undefined);
const verdict = z.enum(['right', 'wrong']);

export function registerPalette(extensionPath: string, core: Parts): vscode.Disposable {
  const configs = (): Configs => configsOf(core, vscode.workspace.isTrusted ? workspaceRoots() : []);
  const learner = (): Learner => ({ ...core, configs: configs() });
  const commands: Record<string, Command> = {
    load: (name) => load(core, optionalText.parse(name)),
    unload: (name) => unload(core, optionalText.parse(name)),
    reset: () => reset(core),
    configure: () => configure(configs()),
    rebuild: async () => scanSummary(await core.registry.rebuild()),
    openConfig: () => openConfig(configs()),
    newSkill: () => newSkill(configs()),
    addStarterSkills: () => addStarterSkills(configs(), extensionPath),
    exportMetrics: () => exportMetrics(core),
    clearHistory: () => clearHistory(core),
    showLog: () => core.log.show(),
    writeExamples: () => askForExamples(core),
    feedback: async (turnId, said) =>
      giveFeedback(learner(), await core.status(), text.parse(turnId), verdict.parse(said)),
    teachMiss: async (turnId, skill) =>
      teachMiss(learner(), await core.status(), text.parse(turnId), text.parse(skill)),
    undoFeedback: (turnId) => undoFeedback(learner(), optionalText.parse(turnId)),
    routeTopic: async (word) => routeTopic(learner(), await core.status(), text.parse(word)),
    assignTool: (tool, skill) => assignTool(core, configs(), text.parse(tool), optionalText.parse(skill)),
    unassignTool: (pattern, skill) => unassignTool(core, configs(), text.parse(pattern), text.parse(skill)),
    listServers: async () => void (await vscode.commands.executeCommand('workbench.mcp.listServer')),
    toggleManualOnly: async (path) => {
      const entry = (await core.registry.catalog()).registry.entries.find((each) => each.path === path);
      if (entry) await setManualOnly(configs(), entry, !entry.manualOnly);
    },
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`contextRouter.${name}`, (first: unknown, second: unknown) =>
        reporting(core.log, () => run(first, second)),
      ),
    ),
  );
}
