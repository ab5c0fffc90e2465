import { existsSync } from 'node:fs';
import { isEqual } from 'es-toolkit';
import { isRecord } from '../../base/collections';
import { messageOf, quietly, Refusal } from '../../base/errors';
import { readTextIfPresent } from '../../base/files';
import { LIMITS } from '../../base/limits';
import { isSamePath } from '../../base/paths';
import {
  joinedValues,
  listingRecordPathOf,
  listingRecordSchema,
  type OlderListing,
  olderListingsIn,
  type Settings,
  type SetupRecord,
} from '../../library/hostRules/setupRecord';
import type { Entry } from '../../library/types';
import { type Edit, edited, readExactly } from './editing/edits';
import { isEmpty, SettingsFile } from './editing/settingsFile';
import type { Place, SetupHost } from './host';
import { ROUTER_NAME } from './launch';

// Turning a host's own listing of skills off, and on again.

type Target = Place & { adapter: SetupHost };

export interface ListingPlan {
  edits: Edit[];
  /** The older records that these edits replace. */
  settled: OlderListing[];
}

export function hidingOf(target: Target, entries: readonly Entry[], record: SetupRecord): ListingPlan {
  const listed = entries.filter(({ kind, manualOnly }) => kind !== 'agent' && !manualOnly);
  const { path, settings } = target.adapter.listingSettings(target, listed);
  const showing = showingOf(target, record);
  const elsewhere = showing.edits.filter((edit) => ![path, listingRecordPathOf(path)].includes(edit.path));
  if (typeof settings.source === 'string')
    return { ...showing, edits: [...elsewhere, { path, verb: 'add', settings }] };

  const earlier = showing.edits.filter((edit) => edit.path === path);
  const values = quietly(() => {
    const own = earlier.length > 0 ? edited(earlier, readExactly(path)).text : readExactly(path);
    return new SettingsFile(path, own ?? '').addValues(settings);
  });
  const outdated = earlier.map((edit) => ({ ...edit, settings: without(edit.settings, values ?? {}) }));
  return {
    settled: showing.settled,
    edits: [
      ...elsewhere,
      // The record goes first, so that no switch is ever without it.
      recordEdit(target, path, values),
      ...outdated,
      { path, verb: 'add', settings, isSwitch: true },
    ],
  };
}

export function showingOf(target: Target, { olderListings }: SetupRecord): ListingPlan {
  const { path, settings } = target.adapter.listingSettings(target, []);
  if (typeof settings.source === 'string')
    return { edits: [{ path, verb: 'remove', settings }], settled: [] };

  const own = olderListings.filter(({ host }) => host === target.adapter.name);
  const isHere = ({ root }: OlderListing): boolean => root === target.root;
  const isForUser = ({ root }: OlderListing): boolean =>
    target.root === undefined && root !== undefined && isSamePath(root, target.folders.home);
  const content =
    own.length > 0 ? quietly(() => new SettingsFile(path, readExactly(path) ?? '').at([])) : undefined;
  const inFile = olderListingsIn(path, content, own);
  const settled = own.filter(
    (each) => isHere(each) || (inFile.includes(each) && (each.path !== path || isForUser(each))),
  );
  const removal = (file: string, all: readonly Settings[]): Edit[] => {
    const othersNeed = own
      .filter((each) => each.path === file && !settled.includes(each))
      .map(({ values }) => values);
    const values = without(joinedValues(all), joinedValues(othersNeed));
    return isEmpty(values) ? [] : [{ path: file, verb: 'remove', settings: values, isSwitch: true }];
  };
  return {
    settled,
    edits: [
      // The first release hid a workspace's skills from Copilot in the user's own settings.
      ...settled
        .filter((each) => !inFile.includes(each))
        .flatMap((each) => removal(each.path, [each.values])),
      ...removal(path, [
        ...settled.filter((each) => inFile.includes(each)).map(({ values }) => values),
        recordedBeside(path),
      ]),
      { path: listingRecordPathOf(path), verb: 'remove', settings: { source: '' } },
    ],
  };
}

/** Moves what the first version of the record says of a listing to where it belongs: beside the file. */
export function recordingOf(target: Target, record: SetupRecord): ListingPlan {
  const { path } = target.adapter.listingSettings(target, []);
  const { edits, settled } = showingOf(target, record);
  const switches = edits.filter(({ isSwitch }) => isSwitch);
  return settled.length > 0 && switches.length === 1 && switches[0]!.path === path
    ? { edits: [recordEdit(target, path, switches[0]!.settings)], settled }
    : { edits: [], settled: [] };
}

export function isListingHidden(target: Target, record: SetupRecord): boolean {
  const { path, settings } = target.adapter.listingSettings(target, []);
  if (typeof settings.source === 'string')
    return quietly(() => readExactly(path)?.includes(ROUTER_NAME)) ?? false;
  return (
    quietly(() => showingOf(target, record).edits.some(({ isSwitch }) => isSwitch)) ??
    existsSync(listingRecordPathOf(path))
  );
}

function recordEdit(target: Target, settingsPath: string, values: Settings | undefined): Edit {
  const source = `${JSON.stringify({ about: aboutText(target), version: 1, values })}\n`;
  return {
    path: listingRecordPathOf(settingsPath),
    verb: isEmpty(values) ? 'remove' : 'add',
    settings: { source },
  };
}

function recordedBeside(settingsPath: string): Settings {
  const path = listingRecordPathOf(settingsPath);
  try {
    const record: unknown = JSON.parse(readTextIfPresent(path, LIMITS.hostFileBytes) ?? '{}');
    return isEmpty(record) ? {} : listingRecordSchema.parse(record).values;
  } catch (error) {
    throw new Refusal(
      `${path} is damaged, or from a later version. Mend it or delete it. ${messageOf(error)}`,
    );
  }
}

function aboutText({ adapter, root }: Target): string {
  const undo = `${ROUTER_NAME} setup ${adapter.name}${root === undefined ? ' --user' : ''} --listing on`;
  return `Keep this beside the settings that it is named after. It lists what “${undo}” takes out of them.`;
}

function without(values: Settings, others: Settings): Settings {
  const left = Object.entries(values).flatMap(([key, value]): [string, unknown][] => {
    const other = others[key];
    if (Array.isArray(value) && Array.isArray(other))
      return [[key, value.filter((item) => !other.includes(item))]];
    if (isRecord(value) && isRecord(other)) return [[key, without(value, other)]];
    return isEqual(value, other) ? [] : [[key, value]];
  });
  return Object.fromEntries(left.filter(([, value]) => !isEmpty(value)));
}
