import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { check } from '../process/results';

/** A small disk of its own for the home folder needs a mount, so the checks run in a private mount namespace. */
export function badDisk(): void {
  const asRoot = ['--map-root-user', '--mount'];
  if (spawnSync('unshare', [...asRoot, 'true']).status !== 0)
    return check(false, 'not run: this needs Linux, with user namespaces');
  const args = [...asRoot, process.execPath, '--import=tsx', join(import.meta.dirname, 'badDiskChecks.ts')];
  if (spawnSync('unshare', args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
