import { createHash } from 'node:crypto';
import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { quietly } from './errors';

/** Ends a loop of links. */
const MOST_LINKS = 8;

/** Also true of the folder itself. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Undefined for a path that is missing, a dead link or a loop of links. */
export function realPathOf(path: string): string | undefined {
  return quietly(() => realpathSync.native(path));
}

/** The real path of what may not exist yet, also where a link already leads there. */
export function withLinksResolved(path: string, linksLeft = MOST_LINKS): string {
  const real = realPathOf(path);
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = withLinksResolved(dirname(path), linksLeft);
  const linked = linksLeft > 0 ? quietly(() => readlinkSync(path)) : undefined;
  return linked === undefined
    ? join(folder, basename(path))
    : withLinksResolved(resolve(folder, linked), linksLeft - 1);
}

/** Whatever links lead to them and, where the file system ignores it, whatever their letter case. */
export function isSamePath(a: string, b: string): boolean {
  return relative(withLinksResolved(a), withLinksResolved(b)) === '';
}

export function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

/** The nearest first. */
export function selfAndAncestors(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...selfAndAncestors(dirname(path))];
}

/** Those that lie in none of the others. */
export function outermost(folders: readonly string[]): string[] {
  const all = new Set(folders);
  return [...all].filter((folder) => selfAndAncestors(folder).findLast((outer) => all.has(outer)) === folder);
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
