import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** Also true of the folder itself. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Undefined for a path that is missing, a dead link or a loop of links. */
export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** The real path of what may not exist yet. */
export function withLinksResolved(path: string): string {
  const existing = nearestExisting(path);
  return join(realPathOf(existing) ?? existing, relative(existing, path));
}

export function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

/** The nearest first. */
export function selfAndAncestors(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...selfAndAncestors(dirname(path))];
}

export function withForwardSlashes(path: string): string {
  return path.replaceAll('\\', '/');
}

/** Resolves a path as people type it: with `~`, with either kind of slash, relative to `base`. */
export function resolveTyped(typed: string, base: string, home: string): string {
  const path = withForwardSlashes(typed);
  return /^~(\/|$)/.test(path) ? join(home, path.slice(1)) : resolve(base, path);
}

/** A short name that is safe in any file system. */
export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 20);
}
