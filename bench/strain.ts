// Puts the product under strain, and fails if anything is lost or grows. Usage: npm run strain -- [NAME...]
import { buildProduct } from './process/node';
import { badDisk } from './strain/badDisk';
import { crowd } from './strain/crowd';
import { kills } from './strain/kills';
import { limits } from './strain/limits';
import { readOnly } from './strain/readOnly';
import { turns } from './strain/turns';

const STRAINS = new Map(
  Object.entries({ turns, crowd, kills, limits, 'read-only': readOnly, 'bad-disk': badDisk }),
);

const names = process.argv.length > 2 ? process.argv.slice(2) : [...STRAINS.keys()];
if (!names.every((name) => STRAINS.has(name))) {
  console.error(`Usage: npm run strain -- [${[...STRAINS.keys()].join('] [')}]`);
  process.exit(2);
}

buildProduct();
for (const name of names) {
  console.log(`\n${name}`);
  await STRAINS.get(name)?.();
}
