import { figure } from '../../src/base/wording';
import { Editor } from '../../test/support/editor';
import type { Files } from '../../test/support/scratch';
import { check, median } from '../process/results';

const RUNS = 3;

/** In real VS Code: how long activation takes, and how long a full scan holds up the extension host. */
export async function measureEditor(files: Files): Promise<void> {
  const editor = await Editor.start({ files });
  const activations: number[] = [];
  const stalls: number[] = [];
  try {
    for (let run = 0; run < RUNS; run++) {
      if (run > 0) await editor.restart();
      await editor.chat.ask('@router /budget');
      stalls.push(await longestStallOfRebuild(editor));
      activations.push(await activationTime(editor));
    }
  } finally {
    await editor.stop();
  }
  console.log(`\nIn the editor, with ${figure(Object.keys(files).length)} skills`);
  check(median(activations) <= 150, `activation: ${figure(median(activations))} ms (at most 150)`);
  check(median(stalls) <= 50, `longest stall in a full scan: ${figure(median(stalls))} ms (at most 50)`);
}

/** The editor's own figure, which covers loading the code and running `activate`. */
async function activationTime(editor: Editor): Promise<number> {
  await editor.execute('workbench.action.showRuntimeExtensions');
  const row = editor.page.locator('.runtime-extensions-editor .extension', { hasText: 'Context Router' });
  return Number(/(\d+)ms/.exec(await row.locator('.activation-time').innerText())?.[1]);
}

/** An edit makes the rebuilt registry differ, so that all of it has to cross to the extension host. */
function longestStallOfRebuild(editor: Editor): Promise<number> {
  return editor.evaluate(async (vscode, config) => {
    let [last, longest] = [performance.now(), 0];
    const ticker = setInterval(() => {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
    }, 1);
    await vscode.workspace.fs.writeFile(vscode.Uri.file(config), Buffer.from(`exclude: [x${Date.now()}]`));
    await vscode.commands.executeCommand('contextRouter.rebuild');
    await new Promise((resolve) => setTimeout(resolve, 1_000));
    clearInterval(ticker);
    return longest;
  }, editor.path('.context-router.yml'));
}
