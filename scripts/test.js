// `npm test [-- check…]`: runs the checks and ends with one line, "N passed, N failed".
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { missingPrograms } from '../test/support/editor/installation.js';
import { missingHosts } from '../test/support/hosts/installation.js';
import { installDependencies, onPath, ROOT, run } from './programs.js';

const PASSED = { passed: 1, failed: 0 };
const FAILED = { passed: 0, failed: 1 };
const SKIPPED = { passed: 0, failed: 0 };
const VSIX = join(ROOT, 'out', 'context-router.vsix');
const MOCHA = 'node_modules/mocha/bin/mocha.js';

const CHECKS = {
  lint: () => npmScript('lint'),
  types: () => npmScript('typecheck'),
  build: () => npmScript('package', VSIX),
  unit: () => suite([MOCHA], { isHeldBack: isAsked('hosts') }),
  hosts: () => inRealHosts(mochaOn('test/hosts/*.test.ts')),
  editor: () => inCodeServer(mochaOn('test/editor/*.test.ts')),
  'extension-host': () => {
    const launch = ['--import=tsx', 'test/extensionHost/launch.ts'];
    return missing.length > 0 && onPath('code') ? suite([...launch, '--desktop']) : inCodeServer(launch);
  },
};
const NEED_BUILD = ['unit', 'hosts', 'editor', 'extension-host'];

function npmScript(name, ...args) {
  return run('npm', ['run', '--silent', name, '--', ...args]) ? PASSED : FAILED;
}

function mochaOn(files) {
  return [MOCHA, '--no-config', '--import=tsx', '--timeout=180000', '--slow=180000', '--exit', files];
}

/** Runs Node, shows its output and reads Mocha's totals from it. A crash counts as a failure. */
async function suite(args, { isHeldBack = false } = {}) {
  const env = { CONTEXT_ROUTER_VSIX: VSIX, ...process.env };
  const child = spawn(process.execPath, args, { cwd: ROOT, env, stdio: ['ignore', 'pipe', 'inherit'] });
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  if (!isHeldBack) child.stdout.pipe(process.stdout);
  const [status] = await once(child, 'close');
  if (isHeldBack) process.stdout.write(output);
  const total = (word) =>
    Number(new RegExp(`^ +(\\d+) ${word}`, 'm').exec(stripVTControlCharacters(output))?.[1] ?? 0);
  const passed = total('passing');
  return { passed, failed: total('failing') || (status === 0 && passed > 0 ? 0 : 1) };
}

/** The tests of a host that is not installed skip themselves. */
function inRealHosts(args) {
  return absentHosts.length > 0 && process.env.CI === 'true' ? FAILED : suite(args);
}

function inCodeServer(args) {
  if (missing.length === 0) return suite(args);
  console.log(['Not run. These tests need:', ...missing].join('\n- '));
  return process.env.CI === 'true' ? FAILED : SKIPPED;
}

const missing = missingPrograms();
const absentHosts = missingHosts().map(({ title }) => title);
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(CHECKS, name));
if (unknown) {
  console.error(`There is no check called "${unknown}". Choose from: ${Object.keys(CHECKS).join(', ')}.`);
  process.exit(2);
}
if (asked.some((name) => NEED_BUILD.includes(name))) asked.push('build');

const isAsked = (name) => asked.length === 0 || asked.includes(name);

installDependencies();
const started = [];
for (const [name, check] of Object.entries(CHECKS)) {
  if (!isAsked(name)) continue;
  console.log(`\n== ${name}`);
  started.push(Promise.resolve(check()).then((result) => ({ name, ...result })));
  // The unit and host tests each use one core, so they run side by side.
  if (name !== 'unit') await Promise.all(started);
}
const results = await Promise.all(started);

const sum = (key) => results.reduce((total, result) => total + result[key], 0);
const list = (label, chosen) =>
  chosen.length > 0 && console.log(`${label}: ${chosen.map(({ name }) => name).join(', ')}`);
console.log();
if (absentHosts.length > 0 && results.some(({ name }) => name === 'hosts'))
  console.log(
    `Skipped: the tests in ${absentHosts.join(', ')}. To install: node test/support/hosts/provision.js`,
  );
list(
  'Not run (see above for what to install)',
  results.filter(({ passed, failed }) => passed + failed === 0),
);
list(
  'Failed',
  results.filter(({ failed }) => failed > 0),
);
console.log(`${sum('passed')} passed, ${sum('failed')} failed`);
process.exitCode = sum('failed') > 0 ? 1 : 0;
