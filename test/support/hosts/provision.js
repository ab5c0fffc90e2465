// `node test/support/hosts/provision.js`: installs the real hosts that the tests run.
import { mustRun } from '../../../scripts/programs.js';
import { missingHosts } from './installation.js';

for (const { spec, folder } of missingHosts())
  mustRun('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', spec]);
