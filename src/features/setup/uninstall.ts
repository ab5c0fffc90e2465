import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { partition, uniq } from 'es-toolkit';
import { messageOf, quietly } from '../../base/errors';
import { withLock } from '../../base/files';
import { isInside } from '../../base/paths';
import { setupRecordPathIn, type UserFolders } from '../../base/userFolders';
import { listed, oneLine } from '../../base/wording';
import type { SetupRecord } from '../../library/hostRules/setupRecord';
import type { FileChange } from './changes';
import { isTracked } from './git';
import { ROUTER_NAME, runtimeFolderIn } from './launch';
import { removing, type SetupPlan } from './plan';
import { previewOf } from './preview';
import { readRecord } from './record';
import { carryOutPlan, checkedChangesOf, forgetWhatHasGone } from './setup';
import { hookFilesOf, isGone, knownTargets, type Machine, type Target, withPlace } from './targets';

interface Scope extends Machine {
  /** The workspaces that are open, which count even if the record does not know them. */
  roots: readonly string[];
  deletesData: boolean;
  /** How the user would ask for that, as the end of a sentence. */
  toDeleteData: string;
}

export interface Uninstalled {
  /** What the user should know, and what stays. */
  notes: string[];
  /** False where a file could not be edited. The launcher and the record then stay too. */
  isComplete: boolean;
}

/** Undoes every set-up: first shown, then carried out. */
export class Uninstall {
  constructor(private readonly scope: Scope) {}

  preview(): string | undefined {
    const { folders, deletesData } = this.scope;
    const { changes } = this.survey();
    const doomed = [runtimeFolderIn(folders.data), ...(deletesData ? dataFoldersOf(folders) : [])];
    const lines = [previewOf(changes), ...doomed.filter(existsSync).map((path) => `Delete ${oneLine(path)}`)];
    return lines.filter(Boolean).join('\n') || undefined;
  }

  /** `stopResident` runs once no hook is left that would start it again. */
  async apply(stopResident: () => Promise<unknown>): Promise<Uninstalled> {
    const { folders, deletesData } = this.scope;
    const outcome = await withLock(setupRecordPathIn(folders.data), (): Uninstalled => {
      const { record, plan, faults, staying } = this.survey();
      const notes = carryOutPlan(plan, record, folders);
      const isComplete = faults.length === 0;
      // A moved project's older listing can be undone only from the record.
      const places = record.places.filter(
        (place) => !isComplete || record.olderListings.some(({ root }) => root === place.root),
      );
      forgetWhatHasGone({ ...record, places, isPartial: !isComplete && record.isPartial }, this.scope);
      if (isComplete) rmSync(runtimeFolderIn(folders.data), { recursive: true, force: true });
      return { notes: [...notes, ...faults, ...staying], isComplete };
    });
    await stopResident();
    if (deletesData && outcome.isComplete)
      for (const folder of dataFoldersOf(folders)) rmSync(folder, { recursive: true, force: true });
    quietly(() => rmdirSync(folders.data));
    return { ...outcome, notes: [...outcome.notes, ...this.leftovers()] };
  }

  private survey(): {
    record: SetupRecord;
    plan: SetupPlan;
    changes: FileChange[];
    faults: string[];
    staying: string[];
  } {
    const { folders, roots } = this.scope;
    const empty: SetupRecord = { version: 2, places: [], isPartial: true, made: {}, olderListings: [] };
    const stored = quietly(() => readRecord(folders.data)) ?? empty;
    const record = knownTargets(empty, this.scope, roots).reduce(withPlace, stored);
    const [gone, present] = partition(knownTargets(record, this.scope, roots), isGone);
    const teams = present.filter(({ root }) => root !== undefined).map((each) => ({ ...each, isTeam: true }));
    const [committed, uncommitted] = partition(teams, (team) => hookFilesOf(team).some(isTracked));

    // A file that cannot be edited keeps only its own set-up.
    const faults: string[] = [];
    const isEditable = (target: Target): boolean => {
      try {
        checkedChangesOf(removing([target], record), folders);
        return true;
      } catch (error) {
        faults.push(`${target.adapter.title} stays set up. ${messageOf(error)}`);
        return false;
      }
    };
    const leaving = [...present, ...uncommitted].filter(isEditable);
    const plan = removing(leaving, { ...record, places: record.places.filter((place) => !isGone(place)) });
    const staying = [
      ...committed.map(
        (team) =>
          `The team’s entries in ${listed(hookFilesOf(team))} stay, since they are committed. They do nothing without the router.`,
      ),
      ...uniq(gone.map(({ root }) => root)).map(
        (root) =>
          `${root} is gone. If you moved it, run this again there, to take out its entries and bring back its listings.`,
      ),
      ...(stored.isPartial
        ? ['Set-up’s record was lost, so run this again in any other workspace that you set up.']
        : []),
    ];
    return { record, plan, changes: checkedChangesOf(plan, folders), faults, staying };
  }

  private leftovers(): string[] {
    const { folders, deletesData } = this.scope;
    const stored = dataFoldersOf(folders).filter((folder) => quietly(() => readdirSync(folder).length > 0));
    const model =
      !isInside(folders.data, folders.model) && existsSync(join(folders.model, 'onnx'))
        ? [folders.model]
        : [];
    const hint = deletesData ? '' : ` To delete them too, ${this.scope.toDeleteData}.`;
    return [
      ...(stored.length > 0 ? [`Your history, caches and backups stay in ${listed(stored)}.${hint}`] : []),
      ...model.map((folder) => `The embedding model stays in ${folder}.`),
      `Your skills and .${ROUTER_NAME}.yml files stay. So do the extension, the command line and any package that a host installed: remove each with what installed it.`,
    ];
  }
}

function dataFoldersOf({ state, cache, data }: UserFolders): string[] {
  return [...(isInside(data, state) ? [] : [state]), cache, data];
}
