import { join } from 'node:path';
import type { UserFolders } from '../../base/userFolders';
import type { EntryKind, Origin } from '../types';

/** A folder of entries of one kind, or a single entry's file. */
export interface Location extends Origin {
  path: string;
  kind: EntryKind;
  /** Only Codex writes its agents in TOML. */
  holdsToml?: boolean;
}

export const CONFIG_NAMES = ['.context-router.yml', '.context-router.yaml'] as const;

const PROJECT_FOLDERS: Record<EntryKind, string[]> = {
  skill: ['skills', '.github/skills', '.agents/skills', '.claude/skills', '.cursor/skills', '.codex/skills'],
  agent: ['.github/agents', '.claude/agents', '.cursor/agents', '.codex/agents'],
  command: ['.github/prompts', '.claude/commands', '.cursor/commands'],
};

export function projectLocations(root: string): Location[] {
  return toLocations('workspace', PROJECT_FOLDERS, '.codex/agents', (folder) => join(root, folder));
}

export function personalLocations({ home, claude, copilot, codex }: UserFolders): Location[] {
  const cursor = join(home, '.cursor');
  const under = (name: string, hosts: string[]): string[] => hosts.map((host) => join(host, name));
  const machineWide = process.platform === 'win32' ? [] : ['/etc/codex'];
  const folders = {
    skill: under('skills', [copilot, join(home, '.agents'), claude, cursor, codex, ...machineWide]),
    agent: under('agents', [copilot, claude, cursor, codex]),
    command: [...under('commands', [claude, cursor]), join(codex, 'prompts')],
  };
  return toLocations('personal', folders, join(codex, 'agents'));
}

function toLocations(
  scope: Origin['scope'],
  folders: Record<EntryKind, string[]>,
  codexAgents: string,
  locate: (folder: string) => string = (folder) => folder,
): Location[] {
  return (['skill', 'agent', 'command'] as const).flatMap((kind) =>
    folders[kind].map((folder) => ({ path: locate(folder), kind, scope, holdsToml: folder === codexAgents })),
  );
}
