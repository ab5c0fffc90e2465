import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { quietly } from '../../base/errors';
import { writeAtomically } from '../../base/files';
import {
  isInside,
  nearestExisting,
  realPathOf,
  withForwardSlashes,
  withLinksResolved,
} from '../../base/paths';
import { oneLine } from '../../base/wording';
import { listingRecordPathOf } from '../../library/hostRules/setupRecord';
import { namesRouter, ROUTER_NAME } from './launch';

// Keeps what is for one user out of commits, by the repository's own list of excludes, which is never committed.

const OUR_LINES = /\r?\n# Context Router, for ([^\r\n]*)\r?\n([^\r\n]*)\r?\n/g;

export function isTracked(path: string): boolean {
  return [path, withLinksResolved(path)].some(
    (each) => git(dirname(each), 'ls-files', '--error-unmatch', '--', `:(literal)${each}`) !== undefined,
  );
}

/** A link into the user's dotfiles leads to a file that is tracked too, but that no team shares. */
export function isCommittedIn(root: string, path: string): boolean {
  return isInside(root, withLinksResolved(path)) && isTracked(path);
}

/** Whether a file is one that hosts themselves keep out of git. */
export function isLocalSettings(path: string): boolean {
  return basename(path) === 'settings.local.json';
}

export function exclude(path: string): void {
  changeExcludes(path, (list, { name, pattern }) => {
    const isThere = [...list.matchAll(OUR_LINES)].some((lines) => lines[2] === pattern);
    return isThere ? list : `${list}\n# Context Router, for ${name}\n${pattern}\n`;
  });
}

/** With `staysIgnored` the pattern stays as the user's own, for local settings that a host has added to. */
export function stopExcluding(path: string, staysIgnored: boolean): void {
  changeExcludes(path, (list, { pattern, copies }) =>
    copies().some(isPersonal)
      ? list
      : list.replace(OUR_LINES, (lines, _name, own) =>
          own !== pattern ? lines : staysIgnored ? `\n${pattern}\n` : '',
        ),
  );
}

interface Excluded {
  name: string;
  pattern: string;
  /** The other files that the pattern covers, in every worktree. */
  copies: () => string[];
}

function changeExcludes(path: string, change: (list: string, file: Excluded) => string): void {
  const [top, listPath] =
    git(dirname(path), 'rev-parse', '--show-toplevel', '--git-path', 'info/exclude')?.split('\n') ?? [];
  if (!top || !listPath) return;
  const fromTop = relative(realPathOf(top) ?? top, join(withLinksResolved(dirname(path)), basename(path)));
  const name = oneLine(withForwardSlashes(fromTop));
  // A name that only ever holds one user's settings is excluded at any depth, and so also after a move.
  const isAnywhere = isLocalSettings(path) || basename(path).includes(ROUTER_NAME);
  const pattern = isAnywhere
    ? `**/${name.split('/').slice(-2).join('/')}`
    : `/${name.replace(/[\\*?[]/g, '\\$&')}`;
  const copies = (): string[] =>
    (git(top, 'worktree', 'list', '--porcelain')?.match(/(?<=^worktree ).*/gm) ?? []).flatMap((tree) =>
      (git(tree, 'ls-files', '-z', '--others', '--', `:(glob)${pattern.replace(/^\//, '')}`) ?? '')
        .split('\0')
        .filter(Boolean)
        .map((file) => join(tree, file))
        .filter((file) => file !== path),
    );

  // The list may be in any encoding, so it is edited byte by byte.
  const asBytes = (text: string): string => Buffer.from(text).toString('latin1');
  const file = resolve(withLinksResolved(nearestExisting(dirname(path))), listPath);
  const before = quietly(() => readFileSync(file, 'latin1')) ?? '';
  const after = change(before, { name: asBytes(name), pattern: asBytes(pattern), copies });
  if (after !== before) writeAtomically(file, Buffer.from(after, 'latin1'));
}

function isPersonal(path: string): boolean {
  const hasEntries = isLocalSettings(path) || basename(path).includes(ROUTER_NAME);
  return (
    existsSync(listingRecordPathOf(path)) ||
    (hasEntries && namesRouter(quietly(() => readFileSync(path, 'utf8')) ?? ''))
  );
}

function git(folder: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync('git', args, { cwd: nearestExisting(folder), encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}
