import { extname } from 'node:path';
import { isEqual } from 'es-toolkit';
import { stringify } from 'smol-toml';
import { isRecord } from '../../../base/collections';
import { quietly } from '../../../base/errors';
import type { Settings } from '../../../library/hostRules/setupRecord';
import { JsonText } from './jsonText';
import type { Keys, SettingsText } from './settingsText';
import { TomlText } from './tomlText';

/** A host's settings, in whichever format. It notes what it adds, and leaves no empty list or table behind. */
export class SettingsFile {
  /** The settings that keep a value of the user's. */
  readonly kept: string[] = [];
  private readonly content: SettingsText;
  private readonly original?: SettingsText;

  /** `original` is the file before set-up first changed it. What was there already stays, even if it is empty. */
  constructor(path: string, text: string, original?: string) {
    const Format = isToml(path) ? TomlText : JsonText;
    this.content = new Format(text);
    this.original = original === undefined ? undefined : quietly(() => new Format(original));
  }

  get text(): string {
    return isEmpty(this.at([])) ? this.content.vacated(this.original) : this.content.text;
  }

  at(keys: Keys): unknown {
    return this.content.at(keys);
  }

  add(keys: Keys, members: Settings | unknown[]): void {
    if (!isEmpty(members)) this.content.add(keys, members);
  }

  set(keys: Keys, value: unknown): void {
    const present = this.at(keys);
    if (present === undefined) this.add(keys.slice(0, -1), { [keys.at(-1)!]: value });
    else if (!isEqual(present, value)) this.content.replace(keys, value);
  }

  remove(keys: Keys, members: Keys): void {
    if (members.length === 0) return;
    this.content.remove(keys, members, this.original);
    const emptied = keys.findLastIndex((_, at) => this.at(keys.slice(0, at + 1)) !== undefined);
    const own = keys.slice(0, emptied + 1);
    if (own.length > 0 && isEmpty(this.at(own)) && quietly(() => this.original?.at(own)) === undefined)
      this.remove(own.slice(0, -1), own.slice(-1));
  }

  /** Adds what the file lacks: items of lists, and keys up to two levels down. Returns just that. */
  addValues(values: Settings, keys: Keys = []): Settings {
    const added: Settings = {};
    const table = this.at(keys);
    const lacking: Settings = {};
    for (const [key, value] of Object.entries(values)) {
      const present = isRecord(table) && Object.hasOwn(table, key) ? table[key] : undefined;
      if (Array.isArray(value)) {
        const known = new Set([present].flat());
        this.add([...keys, key], (added[key] = value.filter((item) => !known.has(item))));
      } else if (isRecord(value)) added[key] = this.addValues(value, [...keys, key]);
      else if (present === undefined) added[key] = lacking[key] = value;
      else if (present !== value) this.kept.push([...keys, key].join('.'));
    }
    this.add(keys, lacking);
    return Object.fromEntries(Object.entries(added).filter(([, value]) => !isEmpty(value)));
  }

  /** A value that the user has changed since stays. */
  removeValues(values: Settings | unknown[], keys: Keys = []): void {
    const present = this.at(keys);
    if (Array.isArray(values)) {
      const leaving = new Set(values);
      return this.remove(
        keys,
        Array.isArray(present) ? present.flatMap((item, at) => (leaving.has(item) ? at : [])) : [],
      );
    }
    for (const [key, value] of Object.entries(values))
      if (isRecord(value) || Array.isArray(value)) this.removeValues(value, [...keys, key]);
    const isOurs = (key: string): boolean => isRecord(present) && present[key] === values[key];
    this.remove(keys, Object.keys(values).filter(isOurs));
  }
}

/** As a file of its own. */
export function printed(path: string, settings: Settings): string {
  if (typeof settings.source === 'string') return settings.source.trimEnd();
  return isToml(path) ? stringify(settings).trimEnd() : JSON.stringify(settings, null, 2);
}

export function isEmpty(value: unknown): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length === 0;
}

function isToml(path: string): boolean {
  return extname(path) === '.toml';
}
