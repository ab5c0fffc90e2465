import type { UserFolders } from '../../base/userFolders';
import type { HostRules } from '../../library/hostRules/rules';
import type { Settings } from '../../library/hostRules/setupRecord';
import type { Entry } from '../../library/types';

/** By the path of a settings file. */
export type SettingsByPath = Record<string, Settings>;

/** Where a host is set up. */
export interface Place {
  /** Undefined for all of the user's workspaces. */
  root?: string;
  folders: UserFolders;
}

/** What set-up needs to know of a host. */
export interface SetupHost {
  name: string;
  title: string;
  rules: HostRules;
  hooksPath: (place: Place) => string;
  /** The settings that make it run the router. */
  routingSettings: (place: Place) => SettingsByPath;
  /** The same for a repository to commit. They name no path, and do nothing where the router is not installed. */
  teamSettings: (place: Required<Place>) => SettingsByPath;
  /** Where else the `wanted` settings may stand, since set-up chooses by what files there are. */
  otherPlacesFor?: (place: Place, wanted: SettingsByPath) => SettingsByPath;
  /** What the user must still do before it runs the hooks in these files, if anything. */
  pendingStep?: (place: Place, hookFiles: readonly string[]) => string | undefined;
  /** What the user must know of a change that set-up has made to a file. */
  noteOn?: (change: { path: string; before?: string; after?: string }) => string | undefined;
  /** The settings that stop it from listing these skills and commands on every request. The router still finds them. */
  listingSettings: (place: Place, skills: readonly Entry[]) => { path: string; settings: Settings };
  listingCaveat?: (place: Place) => string;
  /** The plugin that VS Code must be told of. */
  editorPlugin?: (folders: UserFolders) => string;
  /** Those that its set-ups for all places share. */
  sharedFolders?: (folders: UserFolders) => string[];
  /** What a git worktree lacks of a set-up in its main checkout. */
  worktreeLacks: string;
}
