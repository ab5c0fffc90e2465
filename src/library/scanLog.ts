import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type * as z from 'zod';
import { isRecord } from '../base/collections';
import { messageOf } from '../base/errors';
import { readTextIfPresent } from '../base/files';
import { LIMITS } from '../base/limits';
import { oneLine } from '../base/wording';
import { type KeyPath, readJson, withoutEmpties } from './documents';
import type { Diagnostic, Finding } from './types';

/** Is told of all that a scan depends on, as the scan comes to it. */
export interface ScanObserver {
  /** The files in play, in place of the caller's. */
  files: readonly string[];
  sawPath: (path: string) => void;
  sawEntry: (path: string, realPath: string) => void;
  /** For a file of which only a part counts. */
  sawExtract: (path: string, isSame: () => boolean) => void;
  /** The scan holds for any files in play that meet this. */
  reliedOn: (condition: (files: readonly string[]) => boolean) => void;
}

/** What a scan notes on its way: what is wrong, and which paths it depended on. */
export class ScanLog {
  readonly diagnostics: Diagnostic[] = [];
  readonly notices: string[] = [];
  readonly consulted = new Set<string>();

  constructor(private readonly observer?: ScanObserver) {}

  report(path: string, ...findings: Finding[]): void {
    for (const finding of findings) this.diagnostics.push({ ...finding, path });
  }

  warn(path: string, message: string, line?: number): void {
    this.report(path, { severity: 'warning', message, ...(line !== undefined && { line }) });
  }

  consult(path: string): string {
    this.consulted.add(path);
    this.observer?.sawPath(path);
    return path;
  }

  consultEntry({ path, realPath }: { path: string; realPath: string }): string {
    this.consulted.add(path);
    this.observer?.sawEntry(path, realPath);
    return path;
  }

  /** For a folder in a skill, where another skill may appear. */
  consultEntryFolder({ path, realPath }: { path: string; realPath: string }): void {
    this.observer?.sawEntry(join(path, 'SKILL.md'), join(realPath, 'SKILL.md'));
  }

  /** For a path whose changes mostly make no difference. `isSame` is asked after each. */
  consultFor(path: string, isSame: () => boolean): void {
    this.observer?.sawExtract(path, isSame);
  }

  /** The files in play differ from prompt to prompt, but the answers that depend on them seldom do. */
  askOf<T>(files: readonly string[], question: (files: readonly string[]) => T): T {
    const answer = question(files);
    this.observer?.reliedOn((others) => isDeepStrictEqual(question(others), answer));
    return answer;
  }

  /** Reads another host's JSON file, less any part of an unexpected form. A broken file counts as absent. */
  readHostFile<T>(path: string, schema: z.ZodType<T>): T | undefined {
    this.consulted.add(path);
    // Hosts keep rewriting some of these with what is none of the router's business.
    this.observer?.sawExtract(path, () => isDeepStrictEqual(new ScanLog().extract(path, schema), extract));
    const extract = this.extract(path, schema);
    return extract;
  }

  private extract<T>(path: string, schema: z.ZodType<T>): T | undefined {
    const warn = (message: string, line?: number): undefined => void this.warn(path, message, line);
    try {
      const source = readTextIfPresent(path, LIMITS.hostFileBytes);
      if (source === undefined) return undefined;
      const { value: typed, error, lineOf } = readJson(source);
      if (error) return warn(error.message, error.line);
      const value = withoutEmpties(typed ?? {});
      if (!isRecord(value)) return warn('The file is not of the expected form.', 1);
      const result = schema.safeParse(value);
      if (result.success) return result.data;
      const dropped = result.error.issues.map((issue) => emptyPartAt(value, issue.path));
      for (const keys of dropped.slice(0, LIMITS.findings))
        warn(`${oneLine(keys.join('.'))} is not of the expected form, and is passed over.`, lineOf(keys));
      return schema.safeParse(withoutEmpties(value)).data;
    } catch (error) {
      return warn(messageOf(error));
    }
  }
}

/** Empties the list item, or else the field, in which a mistake lies. Returns its path. */
function emptyPartAt(parent: object, [key = '', ...rest]: KeyPath): KeyPath {
  const child: unknown = Reflect.get(parent, key);
  const goesOn = !Array.isArray(parent) && child instanceof Object && Object.hasOwn(child, rest[0] ?? '');
  if (goesOn) return [key, ...emptyPartAt(child, rest)];
  Reflect.set(parent, key, null);
  return [key];
}
