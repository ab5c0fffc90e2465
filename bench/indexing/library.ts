import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Files } from '../../test/support/scratch';

/** The first skills of the suites, each under a name of its own. When they run out they are used again, with each sentence of the front matter marked so that no two share a passage. */
export function libraryOf(suites: readonly string[], size: number): Files {
  const sources = suites.flatMap((suite) =>
    readdirSync(join(suite, 'skills'))
      .sort()
      .map((name) => ({ name, path: join(suite, 'skills', name, 'SKILL.md') })),
  );
  const files = Array.from({ length: size }, (_, at) => {
    const { name, path } = sources[at % sources.length]!;
    const text = readFileSync(path, 'utf8').replace(/^name:.*/m, `name: ${name}-${at}`);
    const round = Math.floor(at / sources.length);
    const marked = (head: string): string => head.replace(/(?<=[a-z)])(?=\.(\s|["']$))/gm, ` v${round}`);
    return [`skills/${name}-${at}/SKILL.md`, round === 0 ? text : text.replace(/^---[^]*?\n---/, marked)];
  });
  return Object.fromEntries(files);
}
