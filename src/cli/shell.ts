import type { OnProgress } from '../base/deadline';
import { jsonLineOf } from '../base/json';
import type { UserFolders } from '../base/userFolders';
import { oneLine } from '../base/wording';
import { ROOTS } from '../hosts/rules';
import { HOST_NAMES } from '../hosts/table';
import type { Write } from '../resident/protocol';
import { isTyped, turnsIn } from '../state/history';
import { type Status, statusOf } from '../state/status';
import { SessionStore } from '../state/store';
import type { PooledWorkspace, WorkspacePool, WorkspaceRequest } from '../workspace/pool';

export interface CommonOptions {
  cwd?: string;
  json?: boolean;
}

/** The folder of `cli.js`, which holds the embedding runtime too. */
export function runtimeFolder(): string {
  return __dirname;
}

/** All that a command has of the process that the user started. The command itself may run in the resident. */
export class Shell {
  exitCode = 0;

  constructor(
    readonly folders: UserFolders,
    private readonly workspaces: Pick<WorkspacePool, 'use'>,
    readonly write: Write,
    private readonly isTerminal: boolean,
  ) {}

  print(text: string): void {
    this.write('stdout', text);
  }

  printJson(value: unknown, indent = 2): void {
    this.print(jsonLineOf(value, indent));
  }

  /** Messages for the user. Standard output is kept for data. */
  say(...messages: string[]): void {
    for (const message of messages) this.write('stderr', `${oneLine(message)}\n`);
  }

  /** Counts up in place on a terminal, and says one line anywhere else. */
  progressOf(what: string): OnProgress {
    let isAnnounced = false;
    return (done, total) => {
      if (this.isTerminal)
        this.write('stderr', done < total ? `\r${what}: ${Math.floor((100 * done) / total)}%` : '\r\x1b[K');
      else if (!isAnnounced) this.say(`${what}…`);
      isAnnounced = true;
    };
  }

  rootsOf({ cwd }: CommonOptions): [string, ...string[]] {
    return ROOTS.rootsOf(cwd, this.folders);
  }

  withWorkspace<T>(
    options: CommonOptions & Pick<WorkspaceRequest, 'caller' | 'store'>,
    work: (workspace: PooledWorkspace) => T | Promise<T>,
  ): Promise<T> {
    const { caller, store } = options;
    const onProgress = this.progressOf('Working out what each entry means');
    const request = { roots: this.rootsOf(options), folders: this.folders, caller, store, onProgress };
    return this.workspaces.use(request, work);
  }

  /** With the skills as the host of the latest turn has them, since that is what the user has just seen. */
  withStatus<T>(
    options: CommonOptions,
    work: (status: Status, workspace: PooledWorkspace) => T | Promise<T>,
  ): Promise<T> {
    const store = new SessionStore(this.folders.state, this.rootsOf(options));
    const host = turnsIn(store.records()).findLast(isTyped)?.host;
    const caller = host && HOST_NAMES.includes(host) ? { host } : undefined;
    return this.withWorkspace({ ...options, caller, store }, async (workspace) =>
      work(statusOf(await workspace.catalog(), store), workspace),
    );
  }
}
