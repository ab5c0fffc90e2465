// `node test/support/hosts/provision.js`: installs the real hosts that the tests run, and PowerShell.
import { existsSync } from 'node:fs';
import { mustRun, onPath } from '../../../scripts/programs.js';
import { missingHosts, POWERSHELL, POWERSHELL_FOLDER } from './installation.js';

for (const { spec, folder } of missingHosts())
  mustRun('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', spec]);
if (!existsSync(POWERSHELL) && onPath('micromamba'))
  mustRun('micromamba', [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    POWERSHELL_FOLDER,
    '-c',
    'conda-forge',
    'powershell',
  ]);
