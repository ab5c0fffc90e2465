// `npm run package [-- path.vsix]`: builds the extension and packs it, and writes the other hosts' packages.
import { createVSIX } from '@vscode/vsce';
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { mustRun, ROOT } from './programs.js';

const MAX_BYTES = 10_000_000;
const packagePath = resolve(process.argv[2] ?? 'context-router.vsix');

mustRun(process.execPath, ['scripts/build.js']);
mkdirSync(dirname(packagePath), { recursive: true });
// The editor's page for an extension shows pictures only from the web. Its walkthrough can show a packed one.
const README = 'dist/README.md';
const pointer = 'For a picture, run **Welcome: Open Walkthrough…** and pick Context Router.';
writeFileSync(
  resolve(ROOT, README),
  readFileSync(resolve(ROOT, 'README.md'), 'utf8').replace(/^!\[.*$/gm, pointer),
);
await createVSIX({
  readmePath: README,
  cwd: ROOT,
  packagePath,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});

rmSync(resolve(ROOT, README));

mustRun(process.execPath, ['--import=tsx', 'scripts/packageHosts.ts', 'out/packages']);

const { size } = statSync(packagePath);
if (size > MAX_BYTES) {
  console.error(`The package has ${size} bytes, and the limit is ${MAX_BYTES}. See .vscodeignore.`);
  process.exit(1);
}
