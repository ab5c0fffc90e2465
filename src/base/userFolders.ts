import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { quietly } from './errors';

/** Where things are for one process. The resident answers each caller by that caller's. */
export interface UserFolders {
  home: string;
  /** The current folder. */
  current: string;
  /** What can be worked out again: the index and the vectors. */
  cache: string;
  /** What cannot: the journal, pins and conversations. */
  state: string;
  /** What is installed: the command line's copy and its plugins. */
  data: string;
  model: string;
  /** Each host works out its own folders from these variables. */
  env: Readonly<Record<string, string | undefined>>;
  /** By host, folders that stand in for those, such as the one that it had when it was set up. */
  hosts?: Record<string, Record<string, string>>;
}

/** Where set-up notes the places that it has changed. */
export function setupRecordPathIn(dataFolder: string): string {
  return join(dataFolder, 'setup.json');
}

/** The path in a variable, if it is set. */
export function pathIn(
  { env, current }: Pick<UserFolders, 'env' | 'current'>,
  variable: string,
): string | undefined {
  const value = env[variable];
  return value ? resolve(current, value) : undefined;
}

export function userFolders(): UserFolders {
  const home = homedir();
  const own = envPaths('context-router', { suffix: '' });
  const [cache, data, log] = [resolve(own.cache), resolve(own.data), resolve(own.log)];
  const [env, current] = [{ ...process.env }, quietly(() => process.cwd()) ?? home];
  // On Linux `log` is the XDG state folder. Elsewhere it is a folder that cleaners empty.
  const state = process.platform === 'linux' ? log : join(data, 'state');
  const model = pathIn({ env, current }, 'CONTEXT_ROUTER_MODEL_DIR') ?? join(data, 'model');
  return { home, current, cache, state, data, model, env };
}
