import { readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { Refusal } from '../../base/errors';
import { readText } from '../../base/files';
import { LIMITS } from '../../base/limits';
import { isInside, realPathOf, withForwardSlashes } from '../../base/paths';
import { quoted } from '../../base/wording';
import type { Entry } from '../types';
import { coreOf } from './levels';
import { readEntryFile } from './parse';

const MOST_LISTED_FILES = 100;

/** An entry's text at a level, with its variables filled in. Shell snippets in it stay text. */
export function readContent(entry: Entry, level: number, request: string): string {
  const body = readBody(entry.path);
  const values: Record<string, string | undefined> = {
    $ARGUMENTS: request,
    '${CLAUDE_SKILL_DIR}': dirname(entry.path),
    '${CLAUDE_PLUGIN_ROOT}': entry.pluginRoot,
  };
  const text = level === 1 ? coreOf(entry.description, body) : body;
  return text.replace(/\$ARGUMENTS\b(?!\[)|\$\{CLAUDE_\w+\}/g, (variable) => values[variable] ?? variable);
}

/** The text after the front matter. */
export function readBody(path: string): string {
  return readEntryFile(readScanned(path), path).body;
}

export function descriptionLineOf({ path }: Entry): number {
  return readEntryFile(readScanned(path), path).lineOf(['description']);
}

export function listBundledFiles(entry: Entry): string[] {
  const folder = bundleFolderOf(entry);
  if (folder === undefined) return [];
  const files: string[] = [];
  const visit = (current: string, depth: number): void => {
    for (const child of readdirSync(current, { withFileTypes: true })) {
      const path = join(current, child.name);
      if (files.length >= MOST_LISTED_FILES || isPrivate(child.name) || path === entry.path) continue;
      if (!child.isDirectory()) files.push(withForwardSlashes(relative(folder, path)));
      else if (depth < LIMITS.folderLevels) visit(path, depth + 1);
    }
  };
  visit(folder, 1);
  return files.sort();
}

export function readBundledFile(entry: Entry, file: string): string {
  const folder = bundleFolderOf(entry);
  if (folder === undefined) throw new Refusal(`${entry.name} has no bundled files.`);
  const path = realPathOf(resolve(folder, withForwardSlashes(file)));
  if (
    path === undefined ||
    !isInside(folder, path) ||
    relative(folder, path).split(/[\\/]/).some(isPrivate)
  ) {
    const files = listBundledFiles(entry).join(', ') || 'none';
    throw new Refusal(`${quoted(file)} is not a file in the folder of ${entry.name}. Its files: ${files}.`);
  }
  const text = readText(path);
  if (text.includes('\0')) throw new Refusal(`${quoted(file)} is not a text file.`);
  return text;
}

/** The scan checked the real path. A link that has been put there since would lead past that check. */
function readScanned(path: string): string {
  if (realPathOf(path) !== path) throw new Refusal('Its file was moved or removed.');
  return readText(path);
}

/** Only a SKILL.md has a folder of its own. Any other file shares one with things that are not the skill's. */
export function bundleFolderOf({ path }: Entry): string | undefined {
  return basename(path).toLowerCase() === 'skill.md' ? dirname(path) : undefined;
}

function isPrivate(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}
