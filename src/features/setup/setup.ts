import { existsSync, rmSync } from 'node:fs';
import { quietly } from '../../base/errors';
import { requireInside, withLock } from '../../base/files';
import { isInside, isSamePath } from '../../base/paths';
import { repositoryAround } from '../../base/repository';
import { setupRecordPathIn, type UserFolders } from '../../base/userFolders';
import { listingRecordPathOf, type SetupRecord } from '../../library/hostRules/setupRecord';
import { hooksSwitchedOffIn } from '../../library/hostRules/survey';
import { backupPathOf, carryOut, changesFor, type FileChange } from './changes';
import { exclude, isLocalSettings, isTracked, stopExcluding } from './git';
import { ROUTER_NAME, runtimeFolderIn } from './launch';
import { isListingHidden } from './listing';
import { planOf, type SetupPlan, type SetupStep } from './plan';
import { notesOn, previewOf } from './preview';
import { readRecord, writeRecord } from './record';
import { installRuntime, refreshRuntime } from './runtime';
import {
  hasEntries,
  hookFilesOf,
  isGone,
  knownTargets,
  type Machine,
  normalised,
  placeOf,
  type Target,
  withPlace,
} from './targets';

/** One step of setting a host up or undoing that: first shown, then carried out. */
export class Setup {
  readonly target: Target;

  constructor(
    target: Target,
    private readonly step: SetupStep,
  ) {
    this.target = normalised(target);
  }

  /** What `apply` would write, in plain text, or undefined for no change. It quotes nothing from the user's files. */
  preview(): string | undefined {
    const { folders } = this.target;
    const plan = planOf(this.target, this.step, withPlace(readRecord(folders.data), this.target));
    const changes = checkedChangesOf(plan, folders);
    return previewOf(changes, this.needsRuntime() ? runtimeFolderIn(folders.data) : undefined);
  }

  /** `source` is the folder of `cli.js`. Returns what the user should know. */
  apply(source: string, node: string): Promise<string[]> {
    const { target, step } = this;
    const { folders } = target;
    return withLock(setupRecordPathIn(folders.data), () => {
      const record = withPlace(readRecord(folders.data), target);
      const plan = planOf(target, step, record);
      checkedChangesOf(plan, folders);
      try {
        if (this.needsRuntime()) installRuntime(source, folders.data, node);
        // An older copy would not understand what this version writes down.
        else quietly(() => refreshRuntime(source, folders.data, node));
        return carryOutPlan(plan, record, folders);
      } finally {
        forgetWhatHasGone(record, target);
      }
    });
  }

  /** What this step leaves undone, for the user to know. */
  caveats(): string[] {
    const { adapter, root, folders, isTeam } = this.target;
    const pending = adapter.pendingStep?.(this.target, hookFilesOf(this.target));
    if (this.step.kind === 'hide-listing') return [adapter.listingCaveat?.(this.target) ?? []].flat();
    if (this.step.kind !== 'install') return [];
    const obstacle = hooksSwitchedOffIn(adapter.rules, root === undefined ? [] : [root], folders);
    const isInRepository = root !== undefined && repositoryAround(root, folders.home) !== undefined;
    return [
      obstacle && `${adapter.title} will not run the hooks. ${obstacle}`,
      pending,
      isTeam
        ? `Commit the change. It routes for whoever has ${ROUTER_NAME} on their path.`
        : isInRepository &&
          `A git worktree will lack ${adapter.worktreeLacks}. Set it up too, or set up all your workspaces.`,
    ].filter((caveat) => typeof caveat === 'string');
  }

  private needsRuntime(): boolean {
    return this.step.kind === 'install' && !this.target.isTeam;
  }
}

/** The user's own settings may well be links into their dotfiles. A repository may not steer a write out of itself. */
export function checkedChangesOf({ edits, touched }: SetupPlan, folders: UserFolders): FileChange[] {
  const changes = changesFor(edits, folders.data);
  const roots = rootsOf(touched).filter(
    (root) => !isInside(root, folders.home) && !isSamePath(root, folders.home),
  );
  for (const { path, edits: own, before, after } of changes) {
    const root = roots.findLast((each) => isInside(each, path));
    if (root === undefined || before === after) continue;
    if (own.some(({ verb }) => verb === 'add') || isTracked(path)) requireInside(root, path);
  }
  return changes;
}

/** Brings `record` up to date as it goes. Returns what the user should know. */
export function carryOutPlan(plan: SetupPlan, record: SetupRecord, folders: UserFolders): string[] {
  const listingPathOf = (target: Target): string => target.adapter.listingSettings(target, []).path;
  const withSwitches = plan.touched.filter((each) => isListingHidden(each, record)).map(listingPathOf);
  const setting = { dataFolder: folders.data, made: record.made, roots: rootsOf(plan.touched), withSwitches };
  // A set-up that is cut short must still be found by `uninstall`.
  writeRecord(folders.data, record);
  const changes = checkedChangesOf(plan, folders).map((change) => carryOut(change, setting));
  record.olderListings = record.olderListings.filter((each) => !plan.settled.includes(each));

  for (const target of plan.touched.filter(({ root }) => root !== undefined)) {
    const path = listingPathOf(target);
    const isPersonal =
      isListingHidden(target, record) ||
      (isLocalSettings(path) && hookFilesOf({ ...target, isTeam: false }).includes(path));
    const wasMadeHere = !existsSync(backupPathOf(path, folders.data)) && path in record.made;
    for (const file of [path, listingRecordPathOf(path)]) {
      if (isPersonal && existsSync(file)) exclude(file);
      else stopExcluding(file, isLocalSettings(file) && wasMadeHere && existsSync(file));
    }
  }
  return changes.flatMap((change) =>
    notesOn(
      change,
      plan.touched.map(({ adapter }) => adapter),
    ),
  );
}

/** The launcher stays while any entry may call it. */
export function forgetWhatHasGone(record: SetupRecord, machine: Machine): void {
  const { folders } = machine;
  const known = knownTargets(record, machine, rootsOf(record.places));
  const callers = known.filter((each) => isGone(each) || hasEntries(each));
  const places = known
    .filter(
      (each) =>
        callers.includes(each) ||
        isListingHidden(each, record) ||
        (each.root && hasEntries({ ...each, isTeam: true })),
    )
    .map(placeOf)
    .filter(
      (place) =>
        place.root === undefined ||
        record.places.some(({ host, root }) => host === place.host && root === place.root),
    );
  if (callers.length === 0 && !record.isPartial)
    rmSync(runtimeFolderIn(folders.data), { recursive: true, force: true });
  if (places.length === 0 && !record.isPartial) rmSync(setupRecordPathIn(folders.data), { force: true });
  else quietly(() => writeRecord(folders.data, { ...record, places }));
}

function rootsOf(places: readonly { root?: string }[]): string[] {
  return places.flatMap(({ root }) => root ?? []);
}
