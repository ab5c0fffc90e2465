import envPaths from 'env-paths';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export interface UserFolders {
  home: string;
  /** What can be worked out again: the index and the vectors. */
  cache: string;
  /** What cannot: the journal, pins and conversations. */
  state: string;
  /** What is installed: the command line's copy and its plugins. */
  data: string;
  model: string;
  claude: string;
  claudePlugins: string;
  copilot: string;
  codex: string;
}

/** Where set-up records what it has put into other programs' settings. */
export function receiptsPathIn(dataFolder: string): string {
  return join(dataFolder, 'setup.json');
}

export function userFolders(): UserFolders {
  const home = homedir();
  const own = envPaths('context-router', { suffix: '' });
  const named = (variable: string, usual: string): string => resolve(process.env[variable] || usual);
  const claude = named('CLAUDE_CONFIG_DIR', join(home, '.claude'));
  return {
    home,
    cache: own.cache,
    // On Linux `log` is the XDG state folder. Elsewhere it is a folder that cleaners empty.
    state: process.platform === 'linux' ? own.log : join(own.data, 'state'),
    data: own.data,
    model: named('CONTEXT_ROUTER_MODEL_DIR', join(own.data, 'model')),
    claude,
    claudePlugins: named('CLAUDE_CODE_PLUGIN_CACHE_DIR', join(claude, 'plugins')),
    copilot: named('COPILOT_HOME', join(home, '.copilot')),
    codex: named('CODEX_HOME', join(home, '.codex')),
  };
}
