import { type Dirent, lstatSync, readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { compareText } from '../../base/collections';
import { messageOf, quietly } from '../../base/errors';
import { LIMITS } from '../../base/limits';
import { realPathOf } from '../../base/paths';
import { figure } from '../../base/wording';
import type { ScanLog } from '../scanLog';
import type { EntryKind } from '../types';
import type { Location } from './locations';

export interface FoundFile {
  /** Where it was found. */
  path: string;
  realPath: string;
}

interface Child extends FoundFile {
  name: string;
  isFolder: boolean;
}

export const SKIPPED_FOLDERS: ReadonlySet<string> = new Set(['.git', 'node_modules']);
/** Other dot folders hold skills that are in use. `.system` is Codex's own, which its rules add for it alone. */
const SET_ASIDE = /^\.(system|disabled|trash(es|-\d+)?|archived?|backups?|old)$/i;
const HOST_INSTRUCTIONS = /^(CLAUDE|AGENTS|GEMINI)(\.local|\.override)?\.md$/;
const BUNDLE_FOLDERS = new Set(['references', 'scripts', 'assets', 'templates', 'examples']);
const DEAD_LINK = 'This link leads nowhere, or only to itself.';

const ENTRY_FILE: Record<EntryKind, RegExp> = {
  skill: /^skill\.md$/i,
  agent: /^(?!readme\.|\.).*(?<!\.prompt|\.instructions)\.md$/i,
  command: /^(?!readme\.|\.).*(?<!\.agent|\.instructions|\.chatmode)\.md$/i,
};

export interface WalkOptions {
  /** Whether a skill's folder may hold other skills, besides its bundle. */
  nestedSkills?: boolean;
  /** Whether a `name.md` at the top of a location is a skill. */
  flatSkills?: boolean;
  /** Folders whose content a host reads as a plugin, and not as more of this location. */
  pluginRoots?: ReadonlySet<string>;
}

export function isSetAside(folderName: string): boolean {
  return SET_ASIDE.test(folderName);
}

/** The entry files of a location, in an order that does not depend on the file system. Links are followed. */
export function walk(
  { path, kind, holdsToml }: Location,
  log: ScanLog,
  options: WalkOptions = {},
): FoundFile[] {
  const warn = (at: string, message: string): void => log.warn(at, message);
  const realPath = realPathOf(path);
  if (realPath === undefined) {
    if (quietly(() => lstatSync(path, { throwIfNoEntry: false }))) warn(path, DEAD_LINK);
    return [];
  }
  if (!statSync(realPath).isDirectory()) return /\.(md|toml)$/i.test(path) ? [{ path, realPath }] : [];

  const isEntry = (name: string): boolean =>
    !HOST_INSTRUCTIONS.test(name) &&
    ENTRY_FILE[kind].test(holdsToml ? name.replace(/\.toml$/i, '.md') : name);
  const found: FoundFile[] = [];
  const visited = new Set<string>();
  let emptyFolders = 0;
  const visit = (folder: FoundFile, depth: number, isInSkill = false): void => {
    if (visited.has(folder.realPath) || emptyFolders > LIMITS.emptyFolders || found.length > LIMITS.entries)
      return;
    if (depth > LIMITS.folderLevels) {
      if (isInSkill) return;
      return warn(folder.path, `Not searched: it is past the limit of ${LIMITS.folderLevels} folder levels.`);
    }
    visited.add(folder.realPath);
    const children = childrenOf(folder, log);
    const files = children.filter(({ name, isFolder }) => !isFolder && isEntry(name));
    const isSkill = kind === 'skill' && files.length > 0;
    for (const file of isSkill ? files.slice(0, 1) : files) found.push(file);
    if (kind === 'skill' && depth === 0 && options.flatSkills && !isSkill)
      found.push(...children.filter(({ name, isFolder }) => !isFolder && isFlatSkill(name)));
    if (files.length === 0 && !isInSkill && ++emptyFolders > LIMITS.emptyFolders) {
      warn(
        path,
        `The search stopped at the limit of ${figure(LIMITS.emptyFolders)} folders that hold no entry.`,
      );
    }
    const isBundle = isInSkill || (isSkill && depth > 0);
    if ((isBundle && !options.nestedSkills) || options.pluginRoots?.has(folder.path)) return;
    if (!isBundle) log.consult(folder.path);
    else if (!isSkill) log.consultEntryFolder(folder);
    if (kind === 'skill' && !isSkill && !isBundle) noteNearMisses(children, depth, log);
    const isSkipped = ({ name }: Child): boolean => isSkill && !isBundle && BUNDLE_FOLDERS.has(name);
    for (const child of children) if (child.isFolder && !isSkipped(child)) visit(child, depth + 1, isBundle);
  };
  visit({ path, realPath }, 0);
  return found;
}

function isFlatSkill(name: string): boolean {
  return /^[a-z\d-]+\.md$/.test(name) && name !== 'readme.md';
}

/** Files that were surely meant as skills, which no host would find. */
function noteNearMisses(children: readonly Child[], depth: number, log: ScanLog): void {
  for (const { name, path } of children.filter(({ isFolder }) => !isFolder)) {
    if (/^skills?(\.(md|markdown|txt))+$/i.test(name)) {
      log.warn(path, 'Not read: a skill’s file must be called SKILL.md.');
    } else if (depth === 0 && isFlatSkill(name)) {
      const message = `Not read. To make it a skill, move it to ${name.slice(0, -3)}/SKILL.md.`;
      log.report(path, { severity: 'info', message });
    }
  }
}

function childrenOf(folder: FoundFile, log: ScanLog): Child[] {
  const toChild = (item: Dirent): Child[] => {
    const { name } = item;
    const path = folder.path + sep + name;
    if (!item.isSymbolicLink())
      return [{ name, path, realPath: folder.realPath + sep + name, isFolder: item.isDirectory() }];
    const realPath = realPathOf(join(folder.realPath, name));
    if (realPath === undefined) log.warn(log.consult(path), DEAD_LINK);
    return realPath === undefined
      ? []
      : [{ name, path, realPath, isFolder: statSync(realPath).isDirectory() }];
  };
  try {
    return readdirSync(folder.realPath, { withFileTypes: true })
      .filter(({ name }) => !SKIPPED_FOLDERS.has(name) && !isSetAside(name))
      .sort((a, b) => compareText(a.name, b.name))
      .flatMap(toChild);
  } catch (error) {
    log.warn(folder.path, `The folder cannot be read: ${messageOf(error)}`);
    return [];
  }
}
