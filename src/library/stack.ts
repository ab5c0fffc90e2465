import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isEqual, uniq } from 'es-toolkit';
import { groupBy } from '../base/collections';
import { quietly } from '../base/errors';
import { readText } from '../base/files';
import { technologiesOfFile, technologiesOfPackage, withFoundations } from '../language/lexicon/technologies';
import { wordList } from '../language/wordLists';
import { wordsOf } from '../language/words';
import { dependencyReaderFor } from './manifests';
import { ScanLog } from './scanLog';
import type { Stack } from './types';

/** Every hook reads the stack, and the top of a tree is a fair sample of it. */
const MOST = { folders: 120, manifests: 20 };
/** Of the files of the commonest technology. One script does not make a project's language. */
const LEAST_SHARE = 0.05;
const NOT_THE_PROJECT = new Set(
  wordList('node_modules vendor third_party dist build out target obj venv env __pycache__ coverage skills'),
);

export interface ProjectFile {
  name: string;
  isAtTop: boolean;
  read: () => string;
}

export function readStack(roots: readonly string[], log: ScanLog): Stack {
  const { folders, files } = filesUnder(roots, log);
  const stack = stackOf(files);
  // Work on a project adds files all the time, and few of them change its stack or its manifests.
  const isSame = (): boolean => {
    const now = filesUnder(roots, new ScanLog());
    const found = [stackOf(now.files), now.folders, manifestsIn(now.files).length];
    return isEqual(found, [stack, folders, manifestsIn(files).length]);
  };
  for (const folder of folders) log.consultFor(folder, isSame);
  return stack;
}

export function stackOf(files: readonly ProjectFile[]): Stack {
  const manifests = manifestsIn(files);
  const packages = uniq(
    manifests.flatMap(({ name, read }) => quietly(() => dependencyReaderFor(name)!(read())) ?? []),
  );
  const used = files.flatMap(({ name }) => technologiesOfFile(name));
  const counts = [...groupBy(used, (technology) => technology)];
  const commonest = Math.max(...counts.map(([, uses]) => uses.length));
  const technologies = [
    ...counts.filter(([, uses]) => uses.length >= LEAST_SHARE * commonest).map(([technology]) => technology),
    ...files.filter(({ isAtTop }) => isAtTop).flatMap(({ name }) => technologiesOfFile(name)),
    ...manifests.flatMap(({ name }) => technologiesOfFile(name)),
    ...packages.flatMap(technologiesOfPackage),
  ];
  return {
    technologies: withFoundations(technologies).sort(),
    dependencies: uniq(wordsOf(packages.join(' ')).map(({ stem }) => stem)).sort(),
  };
}

function manifestsIn(files: readonly ProjectFile[]): ProjectFile[] {
  return files.filter(({ name }) => dependencyReaderFor(name)).slice(0, MOST.manifests);
}

/** Level by level, without following links. */
function filesUnder(roots: readonly string[], log: ScanLog): { folders: string[]; files: ProjectFile[] } {
  const folders = [...roots];
  const files: ProjectFile[] = [];
  for (const folder of folders) {
    const children: Dirent[] = quietly(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    // A skill's scripts say nothing about the project that holds it.
    if (children.some(({ name }) => name.toLowerCase() === 'skill.md')) continue;
    for (const child of children) {
      const { name } = child;
      if (child.isFile())
        files.push({
          name,
          isAtTop: roots.includes(folder),
          read: () => readText(log.consult(join(folder, name))),
        });
      const isOwn = child.isDirectory() && !name.startsWith('.') && !NOT_THE_PROJECT.has(name.toLowerCase());
      if (isOwn && folders.length < MOST.folders) folders.push(join(folder, name));
    }
  }
  return { folders, files };
}
