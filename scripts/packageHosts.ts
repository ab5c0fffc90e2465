// Writes the packages that hosts install with their own command, from `dist`: `tsx scripts/packageHosts.ts FOLDER`.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { groupBy } from '../src/base/collections';
import { printed } from '../src/features/setup/editing/settingsFile';
import { PACKAGED_RUNTIME } from '../src/features/setup/portable';
import { RUNTIME_FILES } from '../src/features/setup/runtime';
import { ADAPTERS } from '../src/hosts/table';
import { ROOT } from './programs.js';

const [destination] = process.argv.slice(2);
if (!destination) throw new Error('Name the folder to write the packages in.');

for (const [name, adapters] of groupBy(ADAPTERS, (adapter) => adapter.package.name)) {
  const folder = join(destination, name);
  rmSync(folder, { recursive: true, force: true });
  for (const file of [...RUNTIME_FILES, 'package.json'])
    cpSync(join(ROOT, 'dist', file), join(folder, PACKAGED_RUNTIME, file));
  cpSync(join(ROOT, 'LICENSE'), join(folder, 'LICENSE'));
  for (const [file, content] of adapters.flatMap((adapter) => Object.entries(adapter.package.files))) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), `${printed(file, content)}\n`);
  }
  console.log(`Packaged: ${folder}, for ${adapters.map(({ title }) => title).join(', ')}`);
}
