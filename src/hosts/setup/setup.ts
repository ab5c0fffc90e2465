import { rmSync } from 'node:fs';
import { Refusal } from '../../base/errors';
import { requireInside, withLock } from '../../base/files';
import { isInside, realPathOf } from '../../base/paths';
import { repositoryAround } from '../../base/repository';
import { receiptsPathIn } from '../../base/userFolders';
import { counted, listed, oneLine } from '../../base/wording';
import type { Entry } from '../../registry/types';
import type { Adapter, Patches, Place } from '../adapter';
import { applyChanges, type Change, planChanges, readReceipts, type Wishes, withRecognised } from './changes';
import { formatOf } from './formats';
import { updateGitExcludes } from './gitExcludes';
import { ROUTER_NAME, runtimeFolderIn } from './launch';
import { installRuntime } from './runtime';

const MOST_SHOWN_LINES = 80;
const MOST_NAMED_KEYS = 3;
const LISTING_OF = 'listing of ';
const TEAM_OF = 'team of ';

export interface Target extends Place {
  adapter: Adapter;
  /** For entries that the workspace's repository can commit. */
  isTeam?: boolean;
}

/** The settings that make the host run the router there. */
export function settingsFor(target: Target): Patches {
  const { adapter, root, isTeam } = target;
  return isTeam && root !== undefined ? adapter.teamSettings(root) : adapter.routingSettings(target);
}

export type Step =
  | { kind: 'install' | 'remove' | 'show-listing' }
  | {
      kind: 'hide-listing';
      entries: readonly Entry[];
      /** Whether the host's hook has run, as it does from a package or a team's entries with no set-up on record. */
      isHeard?: boolean;
    };

/** One step of setting a host up or undoing that: first shown, then carried out. */
export class Setup {
  constructor(
    private readonly target: Target,
    private readonly step: Step,
  ) {}

  /** What `apply` would write, in plain text, or undefined for no change. It quotes nothing from the user's files. */
  preview(): string | undefined {
    const changes = this.plan().filter(({ before, after }) => before !== after);
    if (changes.length === 0) return undefined;
    const runtime = `Copy the command line to ${oneLine(runtimeFolderIn(this.target.folders.data))}`;
    const list = [...changes.map(summaryOf), ...(this.needsRuntime() ? [runtime] : [])].join('\n');
    return [list, ...changes.filter(({ added }) => added.length > 0).map(describe)].join('\n\n');
  }

  /** `source` is the folder of `cli.js`. Returns what the user should know. */
  async apply(source: string, node: string): Promise<string[]> {
    const { data } = this.target.folders;
    return withLock(receiptsPathIn(data), () => {
      const changes = this.plan();
      if (this.needsRuntime()) installRuntime(source, data, node);
      if (applyChanges(changes, data).length === 0) {
        for (const path of [runtimeFolderIn(data), receiptsPathIn(data)])
          rmSync(path, { recursive: true, force: true });
      }
      changes.forEach(updateGitExcludes);
      return changes.filter(({ kept }) => kept.length > 0).map(describeKept);
    });
  }

  /** What this step leaves undone, for the user to know. */
  caveats(): string[] {
    const { adapter, root, folders, isTeam } = this.target;
    if (this.step.kind === 'hide-listing') return [adapter.listingCaveat?.(this.target) ?? []].flat();
    if (this.step.kind !== 'install') return [];
    const caveats = [adapter.installCaveat?.(this.target) ?? []].flat();
    if (isTeam)
      return [...caveats, `Commit the change. It routes for whoever has ${ROUTER_NAME} on their path.`];
    if (root === undefined || !repositoryAround(root, folders.home)) return caveats;
    return [
      ...caveats,
      `A git worktree will lack ${adapter.worktreeLacks}. Set it up too, or set up all your workspaces.`,
    ];
  }

  private needsRuntime(): boolean {
    return this.step.kind === 'install' && !this.target.isTeam;
  }

  private plan(): Change[] {
    const { target } = this;
    const { adapter, isTeam } = target;
    const routing = `${isTeam ? TEAM_OF : ''}${adapter.name} ${target.root ?? 'user'}`;
    const recorded = readReceipts(target.folders.data);
    const former = isTeam ? undefined : adapter.formerSettings?.(target);
    const receipts = withRecognised(recorded, routing, settingsFor(target), former);
    const owners = receipts.flatMap(({ patches }) => Object.keys(patches));
    const isRouted = owners.includes(routing) || owners.includes(`${adapter.name} user`);
    if (this.step.kind === 'hide-listing' && !isRouted && !this.step.isHeard)
      throw new Refusal(
        `Set ${adapter.title} up first, or send one prompt through the router’s package. Without the router, nothing would find these skills.`,
      );
    const changes = planChanges(this.wishes(routing, owners), receipts);
    const isUndoing = ({ path, added }: Change): boolean =>
      added.length === 0 && recorded.some((receipt) => receipt.path === path);
    for (const change of changes) if (!isUndoing(change)) this.checkLinks(change.path);
    return changes;
  }

  /** The user's own settings may well be links into their dotfiles. A workspace's may not lead out of it. */
  private checkLinks(path: string): void {
    const { root, folders } = this.target;
    if (
      root !== undefined &&
      isInside(root, path) &&
      !isInside(root, realPathOf(folders.home) ?? folders.home)
    )
      requireInside(root, path);
  }

  private wishes(routing: string, owners: readonly string[]): Wishes {
    const { target } = this;
    const listing = LISTING_OF + routing;
    switch (this.step.kind) {
      case 'install':
        return { [routing]: settingsFor(target) };
      case 'remove':
        return Object.fromEntries([routing, listing, ...this.dependants(owners)].map((owner) => [owner, {}]));
      case 'hide-listing':
        return {
          [listing]: target.adapter.listingSettings(
            target,
            this.step.entries.filter(({ kind, manualOnly }) => kind !== 'agent' && !manualOnly),
          ),
        };
      case 'show-listing':
        return { [listing]: {} };
    }
  }

  /** The listings that are off in workspaces which only the set-up for the user routes. */
  private dependants(owners: readonly string[]): string[] {
    const { adapter, root } = this.target;
    if (root !== undefined) return [];
    return owners.filter(
      (owner) =>
        owner.startsWith(LISTING_OF + adapter.name) && !owners.includes(owner.slice(LISTING_OF.length)),
    );
  }
}

function summaryOf({ path, before, after, added }: Change): string {
  if (after === undefined) return `Delete ${oneLine(path)}`;
  if (added.length === 0) return `Take the router’s entries out of ${oneLine(path)}`;
  return `${before === undefined ? 'Create' : 'Add to'} ${oneLine(path)}`;
}

function describe({ path, added }: Change): string {
  const lines = added.flatMap((patch) => formatOf(path).print(patch).split('\n'));
  const rest = lines.length - MOST_SHOWN_LINES;
  return [
    `In ${oneLine(path)}:`,
    ...[
      ...lines.slice(0, MOST_SHOWN_LINES),
      ...(rest > 0 ? [`… and ${counted(rest, 'more line')}`] : []),
    ].map((line) => `  ${line}`),
  ].join('\n');
}

function describeKept({ path, kept }: Change): string {
  const rest = kept.length - MOST_NAMED_KEYS;
  const keys = [...kept.slice(0, MOST_NAMED_KEYS), ...(rest > 0 ? [`${rest} more`] : [])];
  return oneLine(`${path} keeps its own value for ${listed(keys)}.`);
}
