import type { UserFolders } from '../base/userFolders';
import type { Entry } from '../library/types';
import type { TurnRecord } from '../state/records';
import type { HookEvent } from '../delivery/hooks/events';
import type { Settings } from '../library/hostRules/setupRecord';
import type { TranscriptFormat } from '../features/replay/format';

/** By the path of a settings file. */
export type SettingsByPath = Record<string, Settings>;

/** The host's variables. The resident's own are those of whichever host started it. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** Where a host is set up. */
export interface Place {
  /** Undefined for all of the user's workspaces. */
  root?: string;
  folders: UserFolders;
}

/** How the router runs inside one host. Where that host finds skills is in `registry/hostRules`, under the same name. */
export interface Adapter {
  name: TurnRecord['host'] & keyof UserFolders;
  title: string;
  /** What it calls itself to an MCP server. */
  clientName: RegExp;
  /** The variable that keeps naming the project while the session's folder changes. */
  projectVariable?: string;
  /** The project that an MCP call's `_meta` names, for a server that the host starts elsewhere. */
  projectOfCall?: (meta: unknown) => string | undefined;
  /** Its tool for running a skill, if that applies more than the skill's text. */
  skillTool?: string;
  /** Whether its tool for reading files refuses any outside the workspace. */
  readsOnlyWorkspace?: boolean;
  /** Where it cuts its own listing of skills, as measured with 505 of them. */
  mostListingTokens?: number;
  /** How `replay` reads its past conversations. */
  transcripts?: TranscriptFormat;
  /** Undefined for an event that is none of the router's business. */
  eventOf: (fields: Record<string, unknown>, folders: UserFolders, env: Environment) => HookEvent | undefined;

  hooksPath: (place: Place) => string;
  /** The settings that make it run the router. */
  routingSettings: (place: Place) => SettingsByPath;
  /** The same for a repository to commit. They name no path, and do nothing where the router is not installed. */
  teamSettings: (place: Required<Place>) => SettingsByPath;
  /** Where else the `wanted` settings may stand, since set-up chooses by what files there are. */
  otherPlacesFor?: (place: Place, wanted: SettingsByPath) => SettingsByPath;
  /** Its part of a package that it installs by itself, by paths inside that. Several hosts may share one. */
  package: { name: string; files: SettingsByPath };
  /** What the user must still do before it runs the hooks in these files, if anything. */
  pendingStep?: (place: Place, hookFiles: readonly string[]) => string | undefined;
  /** What the user must know of a change that set-up has made to a file. */
  noteOn?: (change: { path: string; before?: string; after?: string }) => string | undefined;
  /** The settings that stop it from listing these skills and commands on every request. The router still finds them. */
  listingSettings: (place: Place, skills: readonly Entry[]) => { path: string; settings: Settings };
  listingCaveat?: (place: Place) => string;
  /** The plugin that VS Code must be told of. */
  editorPlugin?: (folders: UserFolders) => string;
  /** What a git worktree lacks of a set-up in its main checkout. */
  worktreeLacks: string;
}
