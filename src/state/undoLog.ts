import { rmSync } from 'node:fs';
import { isEqual } from 'es-toolkit';
import * as z from 'zod';
import { withLock } from '../base/files';
import { listEditSchema } from '../library/config/edit';
import { readState, writeState } from './stateFile';

const MOST_STEPS = 200;

const stepSchema = z.object({
  /** The turn that was judged, or any other key for lessons that came from elsewhere. */
  id: z.string(),
  /** What takes the lessons out of the config again. */
  changes: z.array(z.object({ path: z.string(), edit: listEditSchema })),
});
const fileSchema = z.object({ version: z.literal(1), steps: z.array(stepSchema) });

export type UndoStep = z.infer<typeof stepSchema>;

/** The verdicts and lessons that can be taken back. Unlike the journal, it forgets the words of an undone lesson. */
export class UndoLog {
  constructor(private readonly path: string) {}

  /** The oldest first. */
  steps(): UndoStep[] {
    return readState(this.path, fileSchema)?.steps ?? [];
  }

  put(step: UndoStep): Promise<void> {
    return this.change((steps) => [...steps.filter(({ id }) => id !== step.id), step].slice(-MOST_STEPS));
  }

  /** A later lesson may have replaced this one. Undoing that must then not bring this one back. */
  remove({ id, changes }: UndoStep): Promise<void> {
    const revives = ({ path, edit }: UndoStep['changes'][number]): boolean =>
      edit.kind === 'add' && changes.some((own) => isEqual(own, { path, edit: { ...edit, kind: 'remove' } }));
    return this.change((steps) =>
      steps
        .filter((step) => step.id !== id)
        .map((step) => ({ ...step, changes: step.changes.filter((each) => !revives(each)) })),
    );
  }

  clear(): void {
    rmSync(this.path, { force: true });
  }

  private change(change: (steps: UndoStep[]) => UndoStep[]): Promise<void> {
    return withLock(this.path, () =>
      writeState(this.path, fileSchema, { version: 1, steps: change(this.steps()) }),
    );
  }
}
