import { basename, dirname, join, sep } from 'node:path';
import * as z from 'zod';
import { quietly } from '../../base/errors';
import { readText } from '../../base/files';
import { nameMatcher } from '../../base/globs';
import { isInside, resolveTyped, withLinksResolved } from '../../base/paths';
import type { Location } from '../../library/discovery/locations';
import { serverKeysOf } from '../../library/discovery/mcpServers';
import { readJson } from '../../library/documents';
import { readFrontMatter } from '../../library/entries/frontMatter';
import type { FoldersByKind, HostRules, Surroundings, Switch } from '../../library/hostRules/rules';
import { readSettingsFiles } from '../../library/hostRules/settingsFiles';
import { flag, texts } from '../../library/lenient';
import type { ScanLog } from '../../library/scanLog';
import type { EntryKind } from '../../library/types';
import { opencodeFolders } from './folders';

/** One action, or a table of them by pattern. */
const byPattern = <T>(value: z.ZodType<T>): z.ZodType<Record<string, T>> =>
  z.preprocess((typed) => (typeof typed === 'string' ? { '*': typed } : typed), z.record(z.string(), value));

const permissionsSchema = z.object({
  tools: z.record(z.string(), flag).default({}),
  permission: byPattern(byPattern(z.string())).default({}),
  /** Version 2's form. */
  permissions: z
    .array(z.object({ action: z.string(), resource: z.string(), effect: z.string() }))
    .default([]),
});
const configSchema = permissionsSchema.extend({
  mcp: z.unknown().optional().transform(serverKeysOf),
  skills: z
    .union([z.array(z.string()).transform((paths) => ({ paths })), z.object({ paths: texts.default([]) })])
    .optional(),
  agent: z.record(z.string(), permissionsSchema).default({}),
  agents: z.record(z.string(), permissionsSchema).default({}),
});

type Permissions = z.infer<typeof permissionsSchema>;
type ConfigFile = z.infer<typeof configSchema> & { path: string };

/** The tool through which its model reaches each kind of entry. */
const TOOLS: Record<EntryKind, string> = { skill: 'skill', command: 'skill', agent: 'task' };

export const opencodeRules: HostRules = {
  name: 'opencode',
  foldersOf: opencodeFolders,
  projectFolders: foldersOf(['.opencode'], ['.claude', '.agents']),
  personalFolders: (own, folders) =>
    foldersOf(
      [...opencodeFolders(folders).extra, own, join(folders.home, '.opencode')],
      [join(folders.home, '.claude'), join(folders.home, '.agents')],
    ),
  alsoFinds: { nestedSkills: true, flatSkills: true },
  readSettings(surroundings) {
    const { roots, folders, own, caller, log } = surroundings;
    const bases = [
      ...opencodeFolders(folders).extra,
      ...roots.flatMap((root) => [join(root, '.opencode'), root]),
      own,
    ];
    const paths = bases.flatMap((folder) =>
      ['opencode.jsonc', 'opencode.json'].map((name) => join(folder, name)),
    );
    // The file that its environment names ranks just above the user's own, and a config that it spells out above all.
    const { path: named, text } = opencodeFolders(folders).config;
    const spelled = configSchema.safeParse(readJson(text || '{}').value).data;
    const files = [
      ...(spelled ? [{ ...spelled, path: join(own, 'opencode.json') }] : []),
      ...readSettingsFiles(named ? paths.toSpliced(-2, 0, named) : paths, configSchema, log),
    ];
    const { agent } = caller ?? {};
    const agents =
      agent === undefined
        ? []
        : [
            ...agentFiles(agent, bases, log),
            ...files.flatMap((file) => file.agent[agent] ?? file.agents[agent] ?? []),
          ];
    return {
      locations: files.flatMap((file) => addedFolders(file, surroundings)),
      plugins: [],
      serverNames: files.flatMap(({ mcp }) => mcp),
      switches: [...permissions([...agents, ...files]), ignoredFolders(surroundings)],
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
  { roots, folders, own }: Surroundings,
): Location[] {
  const isPersonal = [own, ...opencodeFolders(folders).extra].some((folder) => isInside(folder, configPath));
  return (skills?.paths ?? [])
    .map((typed) => resolveTyped(typed, roots[0] ?? folders.home, folders.home))
    .filter((path) => isPersonal || roots.some((root) => isInside(root, withLinksResolved(path))))
    .map((path) => ({ path, kind: 'skill', scope: isPersonal ? 'personal' : 'workspace' }));
}

/** An agent may also be a Markdown file, with its permissions in the front matter. */
function agentFiles(agent: string, bases: readonly string[], log: ScanLog): Permissions[] {
  return bases
    .flatMap((base) => ['agents', 'agent'].map((folder) => log.consult(join(base, folder, `${agent}.md`))))
    .flatMap((path) => quietly(() => permissionsSchema.parse(readFrontMatter(readText(path)).fields)) ?? []);
}

/** Its environment can keep it out of the folders that it shares with other hosts. */
function ignoredFolders({ folders }: Surroundings): Switch {
  const isIgnored = (path: string): boolean =>
    opencodeFolders(folders).ignores.some((name) => path.includes(`${sep}${name}${sep}skills${sep}`));
  return {
    effect: 'off',
    reach: 'host',
    covers: (_entry, _names, foundAt) => foundAt.length > 0 && foundAt.every(isIgnored),
  };
}

/** The last rule to match wins. A hook cannot ask, so what OpenCode would ask about waits for the user's word. */
function permissions(files: readonly Permissions[]): Switch[] {
  const rules = files.toReversed().flatMap(({ tools, permission, permissions: listed }) => {
    const older = Object.entries(tools).map(
      ([tool, isOn]) => [tool, { '*': isOn ? 'allow' : 'deny' }] as const,
    );
    const newer = listed.map(({ action, resource, effect }) => [action, { [resource]: effect }] as const);
    return [...older, ...Object.entries(permission), ...newer].flatMap(([tool, actions]) =>
      Object.entries(actions).map(([pattern, action]) => ({
        isFor: nameMatcher(tool),
        matches: nameMatcher(pattern),
        action,
      })),
    );
  });
  const isSetTo =
    (action: string): Switch['covers'] =>
    ({ kind }, names, foundAt) => {
      // Version 2 knows a skill by its folder.
      const ids = [
        ...names,
        ...foundAt.filter((path) => basename(path) === 'SKILL.md').map((path) => basename(dirname(path))),
      ];
      return (
        rules.findLast(({ isFor, matches }) => isFor(TOOLS[kind]) && ids.some(matches))?.action === action
      );
    };
  return [
    { effect: 'off', reach: 'host', covers: isSetTo('deny') },
    { effect: 'manual-only', reach: 'host', covers: isSetTo('ask') },
  ];
}
