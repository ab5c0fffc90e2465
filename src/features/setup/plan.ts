import { omit } from 'es-toolkit';
import { Refusal } from '../../base/errors';
import { isInside, isSamePath } from '../../base/paths';
import type { OlderListing, SetupRecord } from '../../library/hostRules/setupRecord';
import { hooksSwitchedOffIn } from '../../library/hostRules/survey';
import type { Entry } from '../../library/types';
import type { Edit } from './editing/edits';
import { isCommittedIn } from './git';
import { ROUTER_NAME } from './launch';
import { hidingOf, isListingHidden, type ListingPlan, recordingOf, showingOf } from './listing';
import {
  hookFilesOf,
  isGone,
  isSamePlace,
  isSetUp,
  knownTargets,
  removalsOf,
  settingsFor,
  type Target,
  whereSetUp,
} from './targets';

export type SetupStep =
  | { kind: 'install' | 'remove' | 'show-listing' }
  | {
      kind: 'hide-listing';
      entries: readonly Entry[];
      /** The workspace that the user is in, and the projects around it. */
      roots?: readonly string[];
      /** Whether the host's hook has run there, as it does from a package with no set-up. */
      isHeard?: boolean;
    };

export interface SetupPlan {
  edits: Edit[];
  settled: OlderListing[];
  /** The places whose files the edits may change. */
  touched: Target[];
}

/** Which edits a step takes. Throws a Refusal for a step that would leave someone without their skills. */
export function planOf(target: Target, step: SetupStep, record: SetupRecord): SetupPlan {
  switch (step.kind) {
    case 'install': {
      const { edits, settled } = recordingOf(target, record);
      return { edits: [...edits, ...installing(target, record)], settled, touched: [target] };
    }
    case 'remove':
      return removing([whereSetUp(target, record)], record);
    case 'show-listing':
      return { ...showingOf(whereSetUp(target, record), record), touched: [target] };
    case 'hide-listing':
      requireRouting(target, step);
      requireUnshared(target);
      return { ...hidingOf(target, step.entries, record), touched: [target] };
  }
}

/** Takes set-ups out, and brings back each listing that only they stood in for. */
export function removing(targets: readonly Target[], record: SetupRecord): SetupPlan {
  const roots = targets.map(({ root }) => root);
  const known = knownTargets(record, targets[0]!, roots).filter((each) => !isGone(each));
  const isLeaving = (other: Target): boolean =>
    targets.some((target) => isSamePlace(target, other) && !target.isTeam === !other.isTeam);
  const routersOf = (place: Target): Target[] => [
    { ...place, root: undefined },
    place,
    ...(place.root === undefined ? [] : [{ ...place, isTeam: true }]),
  ];
  const unrouted = known.filter(
    (place) =>
      isLeaving(place) ||
      (routersOf(place).some(isLeaving) &&
        !routersOf(place).some((each) => !isLeaving(each) && isSetUp(each))),
  );
  const listings = unrouted.map((place): ListingPlan => showingOf(place, record));
  return {
    // Listings come back first, so that a failure halfway leaves no host without its skills.
    edits: [
      ...listings.flatMap(({ edits }) => edits),
      ...unclaimed(targets.flatMap(removalsOf), targets, record),
    ],
    settled: listings.flatMap(({ settled }) => settled),
    touched: [...targets, ...unrouted],
  };
}

/** Entries that stand where the host no longer wants them move. */
function installing(target: Target, record: SetupRecord): Edit[] {
  const wanted = settingsFor(target);
  const { path: listingPath, settings: listing } = target.adapter.listingSettings(target, []);
  if (target.isTeam && listingPath in wanted && isListingHidden(target, record))
    throw new Refusal(
      `${listingPath} turns the listing off, which would leave teammates with no skills. First run: ${ROUTER_NAME} setup ${target.adapter.name} --listing on`,
    );
  const misplaced = removalsOf(target).map((edit) => ({
    ...edit,
    settings: omit(edit.settings, Object.keys(wanted[edit.path] ?? {})),
  }));
  const hasListingModule = !target.isTeam && 'source' in listing && isListingHidden(target, record);
  return [
    ...Object.entries(hasListingModule ? { ...wanted, [listingPath]: listing } : wanted).map(
      ([path, settings]): Edit => ({ path, verb: 'add', settings }),
    ),
    ...unclaimed(misplaced, [target], record),
  ];
}

/** Less what another set-up needs in the same file: two hosts share a server, and all of Copilot's share a plugin. */
function unclaimed(removals: readonly Edit[], leaving: readonly Target[], record: SetupRecord): Edit[] {
  const personal = leaving.filter(({ isTeam }) => !isTeam);
  const roots = leaving.map(({ root }) => root);
  const claims = knownTargets(record, leaving[0]!, roots)
    .filter((other) => personal.length > 0 && !personal.some((target) => isSamePlace(target, other)))
    .filter((other) => isGone(other) || isSetUp(other))
    .flatMap((other) => Object.entries(settingsFor(other)));
  return removals
    .map((edit) => {
      const claimed = claims.filter(([path]) => isSamePath(path, edit.path));
      const keys = claimed.flatMap(([, settings]) => Object.keys(settings));
      return {
        ...edit,
        settings: omit(edit.settings, keys),
      };
    })
    .filter(({ settings }) => Object.keys(settings).length > 0);
}

function requireRouting(
  target: Target,
  { roots = [], isHeard }: Extract<SetupStep, { kind: 'hide-listing' }>,
): void {
  const { adapter, root, folders } = target;
  const isSetUpIn = (each: string): boolean =>
    [false, true].some((isTeam) => isSetUp({ ...target, root: each, isTeam }));
  // A hook that was heard in one workspace says nothing of the others, unless no set-up there explains it.
  const isRouted = root === undefined ? isHeard && !roots.some(isSetUpIn) : isHeard || isSetUpIn(root);
  if (!isRouted && !isSetUp({ ...target, root: undefined, isTeam: false }))
    throw new Refusal(
      `Set ${adapter.title} up first${root === undefined ? ', for all your workspaces' : ''}, or send one prompt through the router’s package. Without the router, nothing would find these skills.`,
    );
  const cause = hooksSwitchedOffIn(adapter.rules, root === undefined ? roots : [root, ...roots], folders);
  if (cause !== undefined)
    throw new Refusal(
      `The listing stays on, since ${adapter.title} does not run the router’s hooks. ${cause}`,
    );
}

function requireUnshared(target: Target): void {
  const { adapter, root } = target;
  const { path } = adapter.listingSettings(target, []);
  if (root === undefined || !isInside(root, path)) return;
  if (isCommittedIn(root, path) || hookFilesOf({ ...target, isTeam: true }).includes(path))
    throw new Refusal(
      `The listing stays on: its switch would go into ${path}, which your team shares, and anyone without the router would lose their skills. To turn it off for yourself, set ${adapter.title} up with --user, and add --user here.`,
    );
}
