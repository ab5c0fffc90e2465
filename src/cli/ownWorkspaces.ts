import type { WorkspacePool } from '../workspace/pool';

/** Opens a workspace for one piece of work, and closes it again. A tool hook needs none, so it imports on use. */
export const OWN_WORKSPACES: Pick<WorkspacePool, 'use'> = {
  async use(request, work) {
    const [{ WorkspacePool }, { HOST_RULES }, v8] = await Promise.all([
      import('../workspace/pool'),
      import('../hosts/rules'),
      import('node:v8'),
    ]);
    // By default V8 starts to optimise the model's runtime on the first request, and a process cannot exit until
    // that is done, seconds later. With this budget only a long job reaches that point.
    v8.setFlagsFromString('--wasm-tiering-budget=500000000');
    const pool = new WorkspacePool({ hostRules: HOST_RULES, runtimeFolder: __dirname, isResident: false });
    return pool.use(request, work).finally(() => pool.close());
  },
};
