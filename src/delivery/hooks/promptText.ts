import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { uniq } from 'es-toolkit';
import { LIMITS } from '../../base/limits';
import { resolveTyped, withLinksResolved } from '../../base/paths';

const MOST_FILES = 50;
const LONGEST_PATH = 260;
const WORD = /(?:\b[a-z]:(?=[\\/]))?[\p{L}\p{N}_.~/\\@+-]+/giu;

/** The name in `/name …`. */
export function commandIn(prompt: string): string | undefined {
  return /^\s*\/([^\s/]+|[^\s:]+:\S+)(?!\S)/.exec(prompt)?.[1];
}

/** As in "/tmp is full". Alone, the same word is more likely one of the host's own commands. */
export function opensWithFolder(prompt: string): boolean {
  const name = commandIn(prompt);
  return name !== undefined && /\s/.test(prompt.trim()) && existsSync(resolve('/', name));
}

/** The paths that a prompt names, from each of the folders that they may be meant from. They need not exist yet. */
export function filesNamedIn(prompt: string, bases: readonly string[], home: string): string[] {
  const words = prompt.slice(0, LIMITS.requestCharacters).match(WORD) ?? [];
  const paths = uniq(words.map((word) => word.replace(/^@|\.+$/g, '')))
    .filter((word) => word.length <= LONGEST_PATH && /[./\\]/.test(word) && !/^[/\\]{2}/.test(word))
    .slice(0, MOST_FILES);
  return uniq(
    paths.flatMap((path) => bases.map((base) => withLinksResolved(resolveTyped(path, base, home)))),
  );
}
