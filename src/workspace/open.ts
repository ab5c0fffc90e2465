import { Refusal } from '../base/errors';
import type { UserFolders } from '../base/userFolders';
import type { Router } from './router';
import type { Caller } from '../library/hostRules/rules';
import type { Catalog } from '../routing/catalog';

/** What a job needs of a workspace. Both stand for the files as they were when the job first asked. */
export interface Engine {
  catalog: () => Promise<Catalog>;
  router: Router;
}

export interface Need {
  /** The workspace's root, then the projects around it. */
  roots: string[];
  folders: UserFolders;
  caller?: Caller;
  /** By the clock. */
  deadline: number;
  /** Whether to fail rather than go by words while vectors are missing. */
  needsVectors?: boolean;
}

/** The resident's warm ones, or one that a process builds for itself. */
export interface Engines {
  use: <T>(need: Need, work: (engine: Engine) => Promise<T>) => Promise<T>;
}

/** The job cannot wait for what is still being prepared. */
export class NotReady extends Refusal {}

/** Whether `work` ends by the deadline. It goes on either way. */
export function endsBy(deadline: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, deadline - Date.now(), false);
    void Promise.allSettled([work]).then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}
