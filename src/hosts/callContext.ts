import type { UserFolders } from '../base/userFolders';
import type { WorkspacePool } from '../workspace/pool';

/** Whom an answer is for, and with what. */
export interface CallContext {
  folders: UserFolders;
  /** By the clock. */
  startedAt: number;
  deadline: number;
  workspaces: Pick<WorkspacePool, 'use'>;
  /** Whether the caller has stopped waiting. */
  isAbandoned?: () => boolean;
}
