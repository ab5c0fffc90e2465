import type { EntryKind, EntrySource } from '../types';

/** A folder of entries of one kind, or a single entry's file. */
export interface Location extends EntrySource {
  path: string;
  kind: EntryKind;
  /** The hosts that read it. */
  hosts?: string[];
  holdsToml?: boolean;
  /** For a plugin that a project holds, which may reach no further than that project may. */
  isInProject?: boolean;
  /** An administrator's, rather than the user's. */
  isManaged?: boolean;
  /** For a folder deep in a project: what its host puts before the names that others have taken. */
  qualifier?: { prefix: string; contested: string[] };
}

export const CONFIG_NAMES = ['.context-router.yml', '.context-router.yaml'] as const;
export const KINDS: readonly EntryKind[] = ['skill', 'agent', 'command'];
