import { existsSync, lstatSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import * as z from 'zod';
import { Refusal } from '../base/errors';
import { isInside, realPathOf, withForwardSlashes } from '../base/paths';
import { clipped, counted, quoted } from '../base/wording';
import { defineTool, type Tool } from '../delivery/tool';
import type { Ability } from '../routing/abilities';
import { EDIT_TOOL_NAME } from '../routing/ownTools';

/** The host's view of the workspace. Paths are absolute. */
export interface WorkspaceFiles {
  roots: readonly string[];
  /** With any unsaved changes. */
  read: (path: string) => Promise<string>;
  find: (glob: string, most: number) => Promise<string[]>;
  create: (path: string, text: string) => Promise<void>;
  /** Replaces the span that `locate` finds in the file's text as it then stands. */
  change: (
    path: string,
    locate: (text: string) => { start: number; end: number; text: string },
  ) => Promise<void>;
}

const MOST_LINES = 2_000;
const MOST_SEARCHED_FILES = 5_000;
const MOST_HITS = 100;
const LONGEST_HIT = 200;

const path = z.string().min(1).describe('From the workspace root');

const readFile = defineTool({
  name: 'router_read_file',
  title: 'Read a file',
  description: 'Read a text file in the workspace.',
  input: z.object({ path, startLine: z.int().min(1).optional() }),
  run: async (files: WorkspaceFiles, { path: typed, startLine = 1 }) => {
    const text = await files.read(existing(files, typed));
    if (text.includes('\0')) throw new Refusal(`${quoted(typed)} is not a text file.`);
    const lines = text.split('\n').slice(startLine - 1);
    const rest = lines.length > MOST_LINES ? `\n[It goes on at line ${startLine + MOST_LINES}.]` : '';
    return lines.slice(0, MOST_LINES).join('\n') + rest;
  },
});

const search = defineTool({
  name: 'router_search',
  title: 'Search the workspace',
  description: 'Find the lines that hold some text, in any letter case. With no text, list the files.',
  input: z.object({
    text: z.string().optional(),
    glob: z.string().optional().describe('Such as src/**/*.ts'),
  }),
  run: async (files: WorkspaceFiles, { text, glob }) => {
    const found = await files.find(glob || '**/*', MOST_SEARCHED_FILES);
    const hits: string[] = [];
    for (const file of found.sort()) {
      if (hits.length > MOST_HITS) break;
      if (!isInWorkspace(files, file)) continue;
      const name = withForwardSlashes(relative(files.roots[0] ?? '', file));
      // A file that is too large or has gone is no reason to end the search.
      hits.push(...(text ? linesHolding(text, await files.read(file).catch(() => ''), name) : [name]));
    }
    const isPartial = hits.length > MOST_HITS || found.length === MOST_SEARCHED_FILES;
    return (
      [...hits.slice(0, MOST_HITS), ...(isPartial ? ['[There may be more. Narrow the search.]'] : [])].join(
        '\n',
      ) || 'Nothing found.'
    );
  },
});

export const editInput = z.object({
  path,
  oldText: z
    .string()
    .optional()
    .describe('The exact text to replace, which must occur once. Omit it to create the file'),
  newText: z.string(),
});

export const editFile = defineTool({
  name: EDIT_TOOL_NAME,
  title: 'Edit a file',
  description: 'Replace some text in a workspace file, or create a file.',
  input: editInput,
  run: async (files: WorkspaceFiles, { path: typed, oldText = '', newText }) => {
    const file = oldText === '' ? locate(files, typed) : existing(files, typed);
    if (!existsSync(file)) {
      await files.create(file, newText);
      return `Created ${typed}.`;
    }
    await files.change(file, (text) => {
      if (oldText === '' && text !== '')
        throw new Refusal(`${quoted(typed)} exists. Give the oldText to replace.`);
      const wanted = oldText.replace(/\r?\n/g, text.includes('\r\n') ? '\r\n' : '\n');
      const start = text.indexOf(wanted);
      if (start < 0 || start !== text.lastIndexOf(wanted)) {
        throw new Refusal(
          `oldText must occur once in ${typed}, and occurs ${counted(text.split(wanted).length - 1, 'time')}.`,
        );
      }
      return { start, end: start + wanted.length, text: newText };
    });
    return `Edited ${typed}.`;
  },
});

export const WORKSPACE_TOOLS: readonly { tool: Tool<WorkspaceFiles>; ability: Ability }[] = [
  { tool: readFile, ability: 'read' },
  { tool: search, ability: 'search' },
  { tool: editFile, ability: 'edit' },
];

function linesHolding(wanted: string, text: string, name: string): string[] {
  if (text.includes('\0')) return [];
  const lower = wanted.toLowerCase();
  const hits = text
    .split('\n')
    .flatMap((line, at) =>
      line.toLowerCase().includes(lower) ? `${name}:${at + 1}: ${clipped(line.trim(), LONGEST_HIT)}` : [],
    );
  return hits.slice(0, MOST_HITS + 1);
}

function existing(files: WorkspaceFiles, typed: string): string {
  const file = locate(files, typed);
  if (!existsSync(file)) throw new Refusal(`${quoted(typed)} does not exist.`);
  return file;
}

/** With several folders open, a path may start with a folder's name or lie in any of them. */
function locate(files: WorkspaceFiles, typed: string): string {
  const bases = [...files.roots, ...(files.roots.length > 1 ? files.roots.map((root) => dirname(root)) : [])];
  const inside = bases
    .map((base) => resolve(base, withForwardSlashes(typed)))
    .filter((file) => isInWorkspace(files, file));
  const file =
    inside.find((candidate) => existsSync(candidate)) ??
    inside.find((candidate) => existsSync(dirname(candidate))) ??
    inside[0];
  if (file === undefined)
    throw new Refusal(
      files.roots.length === 0 ? 'No folder is open.' : `${quoted(typed)} is outside the workspace.`,
    );
  return file;
}

function isInWorkspace({ roots }: WorkspaceFiles, file: string): boolean {
  const target = targetOf(file);
  return target !== undefined && roots.some((root) => isInside(realPathOf(root) ?? root, target));
}

/** Where a path leads, even one that does not exist yet. Undefined through a dead link, which could lead anywhere. */
function targetOf(file: string): string | undefined {
  const real = realPathOf(file);
  if (real !== undefined || dirname(file) === file) return real;
  const parent = targetOf(dirname(file));
  return parent === undefined || lstatSync(file, { throwIfNoEntry: false })
    ? undefined
    : join(parent, basename(file));
}
