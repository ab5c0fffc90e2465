import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { quietly } from '../../base/errors';
import { readText, readTextIfPresent } from '../../base/files';
import { realPathOf, resolveTyped } from '../../base/paths';
import type { Location } from '../../library/discovery/locations';
import { serverKeysOf } from '../../library/discovery/mcpServers';
import { type PluginInstall, subfolders } from '../../library/discovery/plugins';
import { readYaml } from '../../library/documents';
import type { HostRules, Switch } from '../../library/hostRules/rules';
import { flag } from '../../library/lenient';
import type { ScanLog } from '../../library/scanLog';
import type { Entry } from '../../library/types';
import { codexFolders } from './folders';

const skillRuleSchema = z.object({ path: z.string(), name: z.string(), enabled: z.boolean() }).partial();
const configSchema = z.object({
  mcp_servers: z.unknown().optional().transform(serverKeysOf),
  plugins: z.record(z.string(), z.object({ enabled: z.boolean().catch(true) })).catch({}),
  skills: z
    .object({
      config: z.array(skillRuleSchema.catch({})).catch([]),
      bundled: z.object({ enabled: z.boolean() }).optional().catch(undefined),
    })
    .catch({ config: [] }),
  features: z.object({ hooks: z.boolean(), codex_hooks: z.boolean() }).partial().catch({}),
});
const policySchema = z.object({ policy: z.object({ allow_implicit_invocation: flag }) });

const SYSTEM_FOLDERS = process.platform === 'win32' ? [] : ['/etc/codex'];

type CodexConfig = z.infer<typeof configSchema>;

export const codexRules: HostRules = {
  name: 'codex',
  foldersOf: codexFolders,
  projectFolders: { skill: ['.agents/skills', '.codex/skills'], agent: ['.codex/agents'], command: [] },
  personalFolders: (own, folders) => ({
    skill: [join(folders.home, '.agents'), own, ...SYSTEM_FOLDERS].map((base) => join(base, 'skills')),
    agent: [join(own, 'agents')],
    command: [join(own, 'prompts')],
  }),
  agentsAreToml: true,
  alsoFinds: { nestedSkills: true },
  readSettings({ roots, folders, own, caller, log }) {
    const projects = roots.map((root) => readConfig(join(root, '.codex'), log));
    const personal = readConfig(own, log);
    const hasBundled =
      [...projects, personal].find(({ skills }) => skills.bundled)?.skills.bundled?.enabled ?? true;
    const bundled: Location = {
      path: join(own, 'skills', '.system'),
      kind: 'skill',
      scope: 'extension',
      owner: 'codex',
    };
    return {
      // Its built-in skills are written for its own tools.
      locations: caller && hasBundled ? [bundled] : [],
      plugins: pluginsOf(personal, own, log),
      serverNames: [...projects, personal].flatMap((config) => config.mcp_servers),
      switches: [
        disabledSkills(personal, own, folders.home),
        { effect: 'manual-only', reach: 'everywhere', covers: (entry) => forbidsAutomaticUse(entry, log) },
      ],
    };
  },
  hooksSwitchedOff({ roots, own, log }) {
    for (const folder of [...roots.map((root) => join(root, '.codex')), own]) {
      const { features } = readConfig(folder, log);
      const key = (['hooks', 'codex_hooks'] as const).find((name) => name in features);
      if (key)
        return features[key] ? undefined : `features.${key} is false in ${join(folder, 'config.toml')}.`;
    }
    return undefined;
  },
  nameOf: (_path, { scope, owner }, ownName) => (scope === 'plugin' ? `${owner}:${ownName}` : ownName),
};

function readConfig(folder: string, log: ScanLog): CodexConfig {
  const path = log.consult(join(folder, 'config.toml'));
  const config = quietly(() => configSchema.parse(parseToml(readTextIfPresent(path) ?? '')));
  // The parser's own message would quote the file.
  if (!config) log.warn(path, 'Cannot be read as TOML.');
  return config ?? configSchema.parse({});
}

/** The last rule to name a skill wins. Codex passes over a rule that gives both a path and a name. */
function disabledSkills({ skills }: CodexConfig, own: string, home: string): Switch {
  const rules = skills.config
    .filter(({ path, name }) => (path === undefined) !== (name === undefined))
    .map(({ path, name, enabled }) => ({
      path: path && realPathOf(resolveTyped(path, own, home)),
      name: name?.trim(),
      enabled,
    }));
  return {
    effect: 'off',
    reach: 'own-folders',
    note: 'Left out by skills.config in Codex’s config.',
    covers: ({ kind, path }, names) =>
      kind === 'skill' &&
      rules.findLast((rule) => rule.path === path || names.some((name) => name === rule.name))?.enabled ===
        false,
  };
}

function forbidsAutomaticUse({ kind, path }: Entry, log: ScanLog): boolean {
  const policyPath = join(dirname(path), 'agents', 'openai.yaml');
  if (kind !== 'skill' || !existsSync(dirname(policyPath)) || !existsSync(log.consult(policyPath)))
    return false;
  const file = quietly(() => policySchema.parse(readYaml(readText(policyPath)).value));
  return file?.policy.allow_implicit_invocation === false;
}

/** Several versions may be cached. `local` counts if it is there, and otherwise the highest. */
function pluginsOf({ plugins }: CodexConfig, own: string, log: ScanLog): PluginInstall[] {
  return Object.entries(plugins).flatMap(([id, { enabled }]) => {
    const [name = '', marketplace = ''] = id.split('@');
    const versions = subfolders(log.consult(join(own, 'plugins', 'cache', marketplace, name)));
    const root =
      versions.find((folder) => basename(folder) === 'local') ??
      versions.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1);
    return root === undefined ? [] : [{ root, name, enabled }];
  });
}
