import { basename, relative, sep } from 'node:path';
import { groupBy } from '../../base/collections';
import type { Location } from './locations';
import type { FoundFile } from './walk';

/**
 * By path, the names of a location's commands. Hosts name one by its file, bar a `.prompt.md`, which may name itself.
 * Files of one name are told apart by their folders, as `frontend:test`.
 */
export function commandNames(location: Location, files: readonly FoundFile[]): Map<string, string> {
  const commands =
    location.kind === 'command' ? files.filter(({ path }) => !/\.prompt\.md$/i.test(path)) : [];
  const namesakes = [...groupBy(commands, ({ path }) => basename(path).toLowerCase()).values()];
  return new Map(
    namesakes.flatMap((group) =>
      group.map(({ path }) => {
        const file = group.length > 1 ? relative(location.path, path) : basename(path);
        return [path, file.replace(/\.md$/i, '').replaceAll(sep, ':')];
      }),
    ),
  );
}
