import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { eventually } from '../../test/support/editor/eventually';
import { residentOf } from '../../test/support/resident';
import { type Files, type Scratch, scratch } from '../../test/support/scratch';
import { CLI, mustRun, type Run, runProgram } from '../process/node';

const PREPARED_WITHIN_MS = 60 * 60 * 1000;

/** A workspace that is set up for Claude Code, whose hooks are run as that host runs them: through a shell. */
export class Installed {
  private constructor(
    readonly place: Scratch,
    private readonly command: string,
  ) {}

  static async with(files: Files): Promise<Installed> {
    const place = scratch(files).withResident();
    await mustRun(place, [CLI, 'setup', 'claude', '--user', '--yes']);
    const { hooks } = JSON.parse(readFileSync(place.path('~/.claude/settings.json'), 'utf8'));
    return new Installed(place, hooks.UserPromptSubmit[0].hooks[0].command);
  }

  eventOf(hook_event_name: string, session_id: string, fields: object): string {
    return JSON.stringify({ hook_event_name, session_id, cwd: this.place.workspace, ...fields });
  }

  promptEvent(prompt: string, session: string = crypto.randomUUID()): string {
    return this.eventOf('UserPromptSubmit', session, { prompt, prompt_id: crypto.randomUUID() });
  }

  hook(input: string): Promise<Run> {
    return runProgram(this.place, '/bin/sh', ['-c', this.command], { input });
  }

  async resident() {
    const status = await residentOf(this.place);
    assert.ok(status, 'No resident runs.');
    return status;
  }

  /** Once the index and the vectors are there. */
  async prepared(): Promise<void> {
    await eventually(async () => {
      await this.hook(this.promptEvent('good morning'));
      const isBusy = async () => (await this.resident()).workspaces.some(({ preparing }) => preparing);
      if (!(await isBusy())) return true;
      await eventually(async () => !(await isBusy()), PREPARED_WITHIN_MS);
      return false;
    }, PREPARED_WITHIN_MS);
  }

  async stop(): Promise<void> {
    await mustRun(this.place, [CLI, 'stop']);
  }
}
