import { spawnSync } from 'node:child_process';
import { basename, dirname, resolve } from 'node:path';
import { readTextIfPresent, writeAtomically } from '../../base/files';
import { nearestExisting } from '../../base/paths';
import { oneLine } from '../../base/wording';
import type { Change } from './changes';

/** Hosts have git ignore a file of this name only when they create it themselves. */
const LOCAL_SETTINGS = 'settings.local.json';

/** Keeps local settings out of commits, by the repository's own list, which is never committed either. */
export function updateGitExcludes({ path, receipt, isTakenOver }: Change): void {
  if (basename(path) !== LOCAL_SETTINGS) return;
  const cwd = nearestExisting(dirname(path));
  const git = spawnSync('git', ['rev-parse', '--git-path', 'info/exclude'], { cwd, encoding: 'utf8' });
  if (git.status !== 0) return;
  const listPath = resolve(cwd, git.stdout.trim());
  const list = readTextIfPresent(listPath) ?? '';
  // Worktrees and packages share the list, so each has lines of its own to take out.
  const lines = `\n# Context Router, for ${oneLine(path)}\n**/${basename(dirname(path))}/${LOCAL_SETTINGS}\n`;
  const isInUse = Object.keys(receipt.patches).length > 0;
  if (isInUse && !list.includes(lines)) writeAtomically(listPath, list + lines);
  if (!isInUse && !isTakenOver && list.includes(lines)) writeAtomically(listPath, list.replace(lines, ''));
}
