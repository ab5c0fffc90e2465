import { existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import * as z from 'zod';
import { isInside } from '../../base/paths';
import { serverKeysOf } from '../../library/discovery/mcpServers';
import { type PluginInstall, subfolders } from '../../library/discovery/plugins';
import type { HostRules, Surroundings, Switch } from '../../library/hostRules/rules';
import { insertedBySetup, readSettingsFiles } from '../../library/hostRules/settingsFiles';
import { flag, texts } from '../../library/lenient';
import { geminiFolders } from './folders';

const settingsSchema = z.object({
  skills: z.object({ enabled: flag, disabled: texts }).partial().default({}),
  admin: z.object({ skills: z.object({ enabled: flag }).partial().optional() }).optional(),
  hooksConfig: z.object({ enabled: flag, disabled: texts }).partial().default({}),
  mcpServers: z.unknown().optional().transform(serverKeysOf),
});
const manifestSchema = z.object({ name: z.string() });
const linkSchema = z.object({ type: z.string(), source: z.string() }).partial();
const enablementSchema = z.record(z.string(), z.object({ overrides: z.array(z.string()).default([]) }));

type SettingsFile = z.infer<typeof settingsSchema> & { path: string };

export const geminiRules: HostRules = {
  name: 'gemini',
  foldersOf: geminiFolders,
  projectFolders: { skill: ['.agents/skills', '.gemini/skills'], agent: ['.gemini/agents'], command: [] },
  personalFolders: (own, folders) => ({
    skill: [join(folders.home, '.agents', 'skills'), join(own, 'skills')],
    agent: [join(own, 'agents')],
    command: [],
  }),
  readSettings(surroundings) {
    const files = settingsFilesOf(surroundings);
    return {
      locations: [],
      plugins: extensionsOf(surroundings),
      serverNames: files.flatMap(({ mcpServers }) => mcpServers),
      switches: [disabledSkills(files), allSkills(files, surroundings)],
    };
  },
  hooksSwitchedOff(surroundings) {
    const files = settingsFilesOf(surroundings);
    const deciding = files.find(({ hooksConfig }) => hooksConfig.enabled !== undefined);
    if (deciding && !deciding.hooksConfig.enabled) return `hooksConfig.enabled is false in ${deciding.path}.`;
    const naming = files.find(({ hooksConfig }) => hooksConfig.disabled?.includes('context-router'));
    return naming && `hooksConfig.disabled names the router in ${naming.path}.`;
  },
  // It does not look into folders of skills.
  nameOf: (path, { path: folder, kind }, ownName) =>
    kind === 'skill' && relative(folder, path).split(sep).length > 2 ? undefined : ownName,
};

function settingsFilesOf({ roots, folders, own, log }: Surroundings): SettingsFile[] {
  const paths = [...roots.map((root) => join(root, '.gemini')), own].map((folder) =>
    join(folder, 'settings.json'),
  );
  return readSettingsFiles([geminiFolders(folders).managed, ...paths], settingsSchema, log);
}

function disabledSkills(files: readonly SettingsFile[]): Switch {
  const disabled = new Set(
    files.flatMap(({ skills }) => skills.disabled ?? []).map((name) => name.toLowerCase()),
  );
  return {
    effect: 'off',
    reach: 'own-folders',
    note: 'Left out by skills.disabled in Gemini CLI’s settings.',
    covers: ({ kind }, names) => kind === 'skill' && names.some((name) => disabled.has(name.toLowerCase())),
  };
}

/** `setup --listing off` writes `skills.enabled: false` so that the router alone offers skills. */
function allSkills(files: readonly SettingsFile[], surroundings: Surroundings): Switch {
  const isUsers = (file: SettingsFile): boolean =>
    file.skills.enabled !== undefined && !insertedBySetup(file, 'skills', surroundings).has('enabled');
  const deciding = files.find(isUsers);
  const off =
    files.find(({ admin }) => admin?.skills?.enabled === false) ??
    (deciding?.skills.enabled === false ? deciding : undefined);
  if (off)
    surroundings.log.report(off.path, {
      severity: 'info',
      message:
        'Skills are switched off here, so the router gives Gemini CLI none. To drop only its listing, take that setting out and run: context-router setup gemini --listing off',
    });
  return { effect: 'off', reach: 'host', covers: ({ kind }) => kind !== 'agent' && off !== undefined };
}

function extensionsOf({ roots: [root], folders, own, log }: Surroundings): PluginInstall[] {
  const store = log.consult(join(own, 'extensions'));
  if (!existsSync(store)) return [];
  const enablement = log.readHostFile(join(store, 'extension-enablement.json'), enablementSchema) ?? {};
  // A rule is a folder, with `!` before it to disable and `*` after it to take in what lies below. The last one wins.
  const isHere = (rule: string): boolean => {
    const [folder, here] = [rule.replace(/^!|\*$/g, '').replace(/^\/(?=\w:)/, ''), root ?? folders.home];
    return isInside(folder, here) && (rule.endsWith('*') || isInside(here, folder));
  };
  return subfolders(store).flatMap((folder) => {
    const link = log.readHostFile(join(folder, '.gemini-extension-install.json'), linkSchema);
    const source = (link?.type === 'link' && link.source) || folder;
    const name = log.readHostFile(join(source, 'gemini-extension.json'), manifestSchema)?.name;
    if (name === undefined) return [];
    return { root: source, name, enabled: !enablement[name]?.overrides.findLast(isHere)?.startsWith('!') };
  });
}
