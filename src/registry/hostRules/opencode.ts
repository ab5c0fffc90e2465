import { join, sep } from 'node:path';
import * as z from 'zod';
import { nameMatcher } from '../../base/globs';
import { isInside, resolveTyped, withLinksResolved } from '../../base/paths';
import type { Location } from '../discovery/locations';
import { serverKeysOf } from '../discovery/mcpServers';
import { texts } from '../lenient';
import type { EntryKind } from '../types';
import type { FoldersByKind, HostRules, Surroundings, Switch } from './rules';
import { readSettingsFiles } from './settingsFiles';

/** One action, or a table of them by pattern. */
const byPattern = <T>(value: z.ZodType<T>): z.ZodType<Record<string, T>> =>
  z.preprocess((typed) => (typeof typed === 'string' ? { '*': typed } : typed), z.record(z.string(), value));

const configSchema = z.object({
  mcp: z.unknown().optional().transform(serverKeysOf),
  skills: z.object({ paths: texts.default([]) }).optional(),
  tools: z.record(z.string(), z.boolean()).default({}),
  permission: byPattern(byPattern(z.string())).default({}),
});

type ConfigFile = z.infer<typeof configSchema> & { path: string };

/** The tool through which its model reaches each kind of entry. */
const TOOLS: Record<EntryKind, string> = { skill: 'skill', command: 'skill', agent: 'task' };

export const opencodeRules: HostRules = {
  name: 'opencode',
  projectFolders: foldersOf(['.opencode'], ['.claude', '.agents']),
  personalFolders: ({ home, opencode }) =>
    foldersOf([opencode, join(home, '.opencode')], [join(home, '.claude'), join(home, '.agents')]),
  readSettings(surroundings) {
    const { roots, folders, log } = surroundings;
    const paths = [...roots.flatMap((root) => [join(root, '.opencode'), root]), folders.opencode].flatMap(
      (folder) => ['opencode.jsonc', 'opencode.json'].map((name) => join(folder, name)),
    );
    const files = readSettingsFiles(paths, configSchema, log);
    return {
      locations: files.flatMap((file) => addedFolders(file, surroundings)),
      plugins: [],
      serverNames: files.flatMap(({ mcp }) => mcp),
      switches: permissions(files),
    };
  },
  // Its own folders beat those that it shares with other hosts.
  rankOf: ({ path }) => (path.split(sep).slice(-2, -1).join().endsWith('opencode') ? 0 : 1),
};

function foldersOf(own: readonly string[], shared: readonly string[]): FoldersByKind {
  const under = (name: string): string[] => own.flatMap((base) => [join(base, `${name}s`), join(base, name)]);
  return {
    skill: [...under('skill'), ...shared.map((base) => join(base, 'skills'))],
    agent: under('agent'),
    command: under('command'),
  };
}

/** A repository's config must not bring in the skills of another project. */
function addedFolders(
  { path: configPath, skills }: ConfigFile,
  { roots, folders }: Surroundings,
): Location[] {
  const isPersonal = isInside(folders.opencode, configPath);
  return (skills?.paths ?? [])
    .map((typed) => resolveTyped(typed, roots[0] ?? folders.home, folders.home))
    .filter((path) => isPersonal || roots.some((root) => isInside(root, withLinksResolved(path))))
    .map((path) => ({ path, kind: 'skill', scope: isPersonal ? 'personal' : 'workspace' }));
}

/** The last rule to match wins. A hook cannot ask, so what OpenCode would ask about waits for the user's word. */
function permissions(files: readonly ConfigFile[]): Switch[] {
  const rules = files.toReversed().flatMap(({ tools, permission }) => {
    const older = Object.entries(tools).map(
      ([tool, isOn]) => [tool, { '*': isOn ? 'allow' : 'deny' }] as const,
    );
    return [...older, ...Object.entries(permission)].flatMap(([tool, actions]) =>
      Object.entries(actions).map(([pattern, action]) => ({
        isFor: nameMatcher(tool),
        matches: nameMatcher(pattern),
        action,
      })),
    );
  });
  const isSetTo =
    (action: string): Switch['covers'] =>
    ({ kind }, names) =>
      rules.findLast(({ isFor, matches }) => isFor(TOOLS[kind]) && names.some(matches))?.action === action;
  return [
    { effect: 'off', reach: 'host', covers: isSetTo('deny') },
    { effect: 'manual-only', reach: 'host', covers: isSetTo('ask') },
  ];
}
