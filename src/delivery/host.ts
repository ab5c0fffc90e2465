import type { UserFolders } from '../base/userFolders';
import type { TurnRecord } from '../state/records';
import type { HookEvent } from './hooks/events';

/** What delivery needs to know of a host. */
export interface HookHost {
  name: TurnRecord['host'];
  title: string;
  /** The variable that keeps naming the project while the session's folder changes. */
  projectVariable?: string;
  /** Its tool for running a skill, if that applies more than the skill's text. */
  skillTool?: string;
  /** Whether its tool for reading files refuses any outside the workspace. */
  readsOnlyWorkspace?: boolean;
  /** Where it cuts its own listing of skills, as measured with 505 of them. */
  mostListingTokens?: number;
  /** Undefined for an event that is none of the router's business. */
  eventOf: (fields: Record<string, unknown>, folders: UserFolders) => HookEvent | undefined;
}

/** The folder that a host was started in, if it says so. */
export function projectFolderOf({ projectVariable }: HookHost, { env }: UserFolders): string | undefined {
  return (projectVariable && env[projectVariable]) || undefined;
}
