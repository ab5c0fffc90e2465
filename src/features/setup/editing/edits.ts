import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { Refusal } from '../../../base/errors';
import { isLinked } from '../../../base/files';
import { LIMITS } from '../../../base/limits';
import type { Settings } from '../../../library/hostRules/setupRecord';
import { ROUTER_NAME } from '../launch';
import { addEntries, removeEntries } from './entries';
import { SettingsFile } from './settingsFile';

/** A file that is the router's alone says so in its first line. */
const OWN_FILE = new RegExp(`^.*${ROUTER_NAME} (?:hook|setup) `);
/** A link has to lead somewhere, and OpenCode reports a module that exports no plugin. */
const IDLE_MODULE = 'export default { id: import.meta.url, server: async () => ({}), setup() {} };\n';

/** One thing for set-up to do to a file. */
export interface Edit {
  path: string;
  verb: 'add' | 'remove';
  /** `{ source }` stands for a whole file. */
  settings: Settings;
  /** For values that hide a host's listing, which only their record tells from the user's own. */
  isSwitch?: boolean;
}

export interface Edited {
  /** Undefined for no file. */
  text?: string;
  /** The settings that keep a value of the user's. */
  kept: string[];
}

/** What edits make of one file. `original` is that file before set-up first changed it. */
export function edited(edits: readonly Edit[], before: string | undefined, original?: string): Edited {
  const { path, verb, settings } = edits.at(-1)!;
  if (typeof settings.source === 'string') {
    const isFree = before === undefined || before.trim() === '' || before === IDLE_MODULE;
    if (!isFree && !OWN_FILE.test(before)) return { text: before, kept: verb === 'add' ? ['its code'] : [] };
    if (verb === 'remove') return { text: isFree ? before : vacantTextOf(path), kept: [] };
    // Git may check a committed file out with other line endings.
    return {
      text: before?.replaceAll('\r\n', '\n') === settings.source ? before : settings.source,
      kept: [],
    };
  }

  const file = new SettingsFile(path, before ?? '', original);
  const untouched = file.text;
  for (const { verb: own, settings: wanted, isSwitch } of edits) {
    if (!isSwitch) (own === 'add' ? addEntries : removeEntries)(file, wanted);
    else if (own === 'add') file.addValues(wanted);
    else file.removeValues(wanted);
  }
  const { text, kept } = file;
  if (text === untouched) return { text: before, kept };
  return { text: original === undefined && text.trim() === '' ? vacantTextOf(path) : text, kept };
}

/** A file that has nothing of the router's need not even be readable for that to be taken out. */
export function concerns(edits: readonly Edit[]): boolean {
  if (edits.some(({ verb, isSwitch }) => verb === 'add' || isSwitch)) return true;
  return bytesOf(edits[0]!.path)?.includes(ROUTER_NAME) ?? false;
}

/** A byte-order mark stays, and so does everything else. */
export function readExactly(path: string): string | undefined {
  const bytes = bytesOf(path);
  if (bytes && !isUtf8(bytes)) throw new Refusal('Save it as UTF-8 first.');
  return bytes?.toString();
}

function bytesOf(path: string): Buffer | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Refusal('It is not a regular file.');
  if (stats.size > LIMITS.hostFileBytes)
    throw new Refusal(`It is over the limit of ${LIMITS.hostFileBytes / 2 ** 20} MiB.`);
  return readFileSync(path);
}

/** A file with nothing left in it goes, unless the user has linked it. */
function vacantTextOf(path: string): string | undefined {
  if (!isLinked(path)) return undefined;
  return { '.toml': '', '.js': IDLE_MODULE }[extname(path)] ?? '{}\n';
}
