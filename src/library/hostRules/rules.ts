import { join } from 'node:path';
import type { UserFolders } from '../../base/userFolders';
import type { Location } from '../discovery/locations';
import type { PluginInstall } from '../discovery/plugins';
import type { WalkOptions } from '../discovery/walk';
import type { ScanLog } from '../scanLog';
import type { Entry, EntryKind } from '../types';

export type FoldersByKind = Record<EntryKind, string[]>;

/** Claude Code's layout, which Cursor has taken up. */
export function foldersUnder(base: string): FoldersByKind {
  return { skill: [join(base, 'skills')], agent: [join(base, 'agents')], command: [join(base, 'commands')] };
}

/** The host that the router is answering. */
export interface Caller {
  host: string;
  /** The files in play in its conversation, where those are known. */
  files?: readonly string[];
  /** The host's agent that has the conversation. */
  agent?: string;
}

export interface Surroundings {
  /** The nearest first. */
  roots: readonly string[];
  folders: UserFolders;
  /** The host's folder among the user's. */
  own: string;
  /** Only if this host is the caller. Read its files only through `log.askOf`. */
  caller?: Caller;
  log: ScanLog;
}

/** A way for a user or an author to keep entries from a host's model. */
export interface Switch {
  effect: 'off' | 'manual-only';
  /**
   * Where it binds, besides in its own host: nowhere; in `@router` and on the command line; wherever an entry comes
   * from that host's folders alone; or everywhere.
   */
  reach: 'host' | 'router' | 'own-folders' | 'everywhere';
  /** `names` are those that the host's settings may know the entry by, and `foundAt` the paths that lead to it. */
  covers: (entry: Entry, names: readonly string[], foundAt: readonly string[]) => boolean;
  /** For `doctor`. */
  note?: string;
}

/** What a host's settings add and take away. */
export interface HostSettings {
  locations: Location[];
  plugins: PluginInstall[];
  serverNames: string[];
  switches: Switch[];
}

/** Where a host finds entries, what it calls them, which wins a clash, and which are switched off. */
export interface HostRules {
  name: string;
  /** What it makes of the environment. `own` is its folder among the user's. */
  foldersOf: (folders: UserFolders) => { own: string };
  /** From a project's root. */
  projectFolders: FoldersByKind;
  personalFolders: (own: string, folders: UserFolders) => FoldersByKind;
  agentsAreToml?: boolean;
  /** The skills that it finds and other hosts do not. */
  alsoFinds?: Pick<WalkOptions, 'nestedSkills' | 'flatSkills'>;
  readSettings: (surroundings: Surroundings) => HostSettings;
  /** The setting that keeps the user's hooks from running, if any, as a sentence. */
  hooksSwitchedOff?: (surroundings: Surroundings) => string | undefined;
  /** Its name for a file in one of its locations, or undefined if it would not find it. By default, the entry's own. */
  nameOf?: (path: string, location: Location, ownName: string) => string | undefined;
  /** Among its own locations, the lowest wins a clash. By default a workspace's beat personal ones, then plugins'. */
  rankOf?: (location: Location) => number;
}
