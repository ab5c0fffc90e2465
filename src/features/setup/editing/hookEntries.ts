import { isRecord } from '../../../base/collections';
import { Refusal } from '../../../base/errors';
import { quoted } from '../../../base/wording';
import type { Settings } from '../../../library/hostRules/setupRecord';
import { hookCalledBy } from '../launch';
import type { SettingsFile } from './settingsFile';
import type { Keys } from './settingsText';

// Under `hooks`, each event has a list of hooks or, in most hosts, of groups that hold hooks. Ours are known by their
// command, whatever else the user has changed.

/** What the user may tune in one of our hooks, and keeps through an update. */
const TUNABLE = ['timeout', 'timeoutSec'];

export interface PlacedHook {
  event: string;
  /** From the top of the file. */
  keys: Keys;
  hook: Settings;
  /** The hook itself, in a host without groups. */
  group: Settings;
}

export function hooksIn(table: unknown): PlacedHook[] {
  const itemsOf = (list: unknown): [number, Settings][] =>
    Array.isArray(list)
      ? [...list.entries()].filter((item): item is [number, Settings] => isRecord(item[1]))
      : [];
  return Object.entries(isRecord(table) ? table : {}).flatMap(([event, groups]) =>
    itemsOf(groups).flatMap(([at, group]): PlacedHook[] =>
      'hooks' in group
        ? itemsOf(group.hooks).map(([place, hook]) => ({
            event,
            keys: ['hooks', event, at, 'hooks', place],
            hook,
            group,
          }))
        : [{ event, keys: ['hooks', event, at], hook: group, group }],
    ),
  );
}

/** The hooks in a file that make the same call as those of `wanted`. */
export function ourHooksIn(file: SettingsFile, wanted: unknown): PlacedHook[] {
  const call = hookCalledBy(hooksIn(wanted)[0]!.hook);
  return hooksIn(file.at(['hooks'])).filter(({ hook }) => hookCalledBy(hook) === call);
}

/** A new hook goes last and an old one is updated where it stands, since Codex trusts hooks by their position. */
export function addHooks(file: SettingsFile, wanted: unknown): void {
  if (!isRecord(file.at(['hooks']) ?? {})) throw new Refusal(`${quoted('hooks')} is not an object.`);
  const hooks = hooksIn(wanted);
  const found = ourHooksIn(file, wanted);
  const staying = hooks.map(({ event, group }) =>
    found.find((old) => old.event === event && (old.group.matcher === group.matcher || isAlone(old))),
  );
  for (const [at, old] of staying.entries()) if (old) update(file, old, hooks[at]!);
  for (const [at, { event, group }] of hooks.entries()) if (!staying[at]) file.add(['hooks', event], [group]);
  const outdated = found.filter((old) => !staying.includes(old));
  removeAll(file, outdated);
}

export function removeHooks(file: SettingsFile, wanted: unknown): void {
  removeAll(file, ourHooksIn(file, wanted));
}

function update(file: SettingsFile, old: PlacedHook, { hook, group }: PlacedHook): void {
  for (const [key, value] of Object.entries(hook)) {
    // A command that the user has added to, with a variable or a second command, is still current.
    const present = old.hook[key];
    const isExtended = typeof present === 'string' && typeof value === 'string' && present.includes(value);
    if (!TUNABLE.includes(key) && !isExtended) file.set([...old.keys, key], value);
  }
  if (group.matcher !== undefined) file.set([...groupKeysOf(old), 'matcher'], group.matcher);
}

/** From the back, so that the positions of the rest stay true. A group goes with its last hook. */
function removeAll(file: SettingsFile, hooks: readonly PlacedHook[]): void {
  for (const placed of hooks.toReversed()) {
    const siblings = file.at(placed.keys.slice(0, -1)) as unknown[];
    const keys = siblings.length === 1 ? groupKeysOf(placed) : placed.keys;
    file.remove(keys.slice(0, -1), keys.slice(-1));
  }
}

function groupKeysOf({ keys }: PlacedHook): Keys {
  return keys.slice(0, 3);
}

function isAlone({ hook, group }: PlacedHook): boolean {
  return hook === group || (group.hooks as unknown[]).length === 1;
}
