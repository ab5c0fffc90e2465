// Running other programs. Only Node's own modules: this runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..');
const WINDOWS = process.platform === 'win32';

/** @param {string} name */
export function onPath(name) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => join(folder, WINDOWS ? `${name}.cmd` : name)).find(existsSync);
}

/** Runs a program in the repository, on this terminal, and says whether it succeeded. */
export function run(program, args, options = {}) {
  const settings = { cwd: ROOT, stdio: 'inherit', ...options };
  // On Windows `npm` and `code` are batch files, which only a shell runs.
  const { status, error } =
    WINDOWS && program !== process.execPath
      ? spawnSync([program, ...args.map((arg) => `"${arg}"`)].join(' '), { ...settings, shell: true })
      : spawnSync(program, args, settings);
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  return status === 0;
}

export function mustRun(program, args, options) {
  if (!run(program, args, options)) process.exit(1);
}

/** Installs the dependencies unless every one is already there. */
export function installDependencies() {
  const { devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  if (Object.keys(devDependencies).every((name) => existsSync(join(ROOT, 'node_modules', name)))) return;
  console.error('Installing dependencies…');
  // Under `npm install --global .`, the outer npm hands its flag down in the environment.
  mustRun('npm', [
    'ci',
    '--global=false',
    '--location=project',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
  ]);
}
