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
  /** What an administrator installs for Claude Code. */
  claudeManaged: string;
  copilot: string;
  /** The skill folders that Copilot's environment adds. */
  copilotSkills: string[];
  codex: string;
  gemini: string;
  /** The file of an administrator's settings for Gemini CLI. */
  geminiManaged: string;
  opencode: string;
  /** The config folder that OpenCode's environment adds, and the names of other hosts' folders that it rules out. */
  opencodeExtra: string[];
  opencodeIgnores: string[];
  /** The config that its environment names, and the one that it spells out. */
  opencodeConfig: { path?: string; text?: string };
  /** The folders of VS Code's own settings, for its stable and Insiders builds. */
  editors: string[];
}

const MANAGED_CLAUDE_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

const MANAGED_GEMINI_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};

/** Where set-up notes the places that it has changed. */
export function setupRecordPathIn(dataFolder: string): string {
  return join(dataFolder, 'setup.json');
}

export function userFolders(): UserFolders {
  const home = homedir();
  const own = envPaths('context-router', { suffix: '' });
  const named = (variable: string, usual: string): string => resolve(process.env[variable] || usual);
  const isOn = (variable: string): boolean => /^(1|true)$/i.test(process.env[variable] ?? '');
  const claude = named('CLAUDE_CONFIG_DIR', join(home, '.claude'));
  const applications =
    process.platform === 'darwin'
      ? join(home, 'Library', 'Application Support')
      : named(process.platform === 'win32' ? 'APPDATA' : 'XDG_CONFIG_HOME', join(home, '.config'));
  return {
    home,
    cache: own.cache,
    // On Linux `log` is the XDG state folder. Elsewhere it is a folder that cleaners empty.
    state: process.platform === 'linux' ? own.log : join(own.data, 'state'),
    data: own.data,
    model: named('CONTEXT_ROUTER_MODEL_DIR', join(own.data, 'model')),
    claude,
    claudePlugins: named('CLAUDE_CODE_PLUGIN_CACHE_DIR', join(claude, 'plugins')),
    claudeManaged: MANAGED_CLAUDE_FOLDERS[process.platform] ?? '/etc/claude-code',
    copilot: named('COPILOT_HOME', join(home, '.copilot')),
    copilotSkills: process.env.COPILOT_SKILLS_DIRS?.match(/[^,\s][^,]*/g)?.map((path) => path.trim()) ?? [],
    codex: named('CODEX_HOME', join(home, '.codex')),
    gemini: join(named('GEMINI_CLI_HOME', home), '.gemini'),
    geminiManaged: named(
      'GEMINI_CLI_SYSTEM_SETTINGS_PATH',
      join(MANAGED_GEMINI_FOLDERS[process.platform] ?? '/etc/gemini-cli', 'settings.json'),
    ),
    opencode: join(named('XDG_CONFIG_HOME', join(home, '.config')), 'opencode'),
    opencodeExtra: process.env.OPENCODE_CONFIG_DIR ? [resolve(process.env.OPENCODE_CONFIG_DIR)] : [],
    opencodeIgnores: isOn('OPENCODE_DISABLE_EXTERNAL_SKILLS')
      ? ['.claude', '.agents']
      : ['.claude'].filter(
          () => isOn('OPENCODE_DISABLE_CLAUDE_CODE') || isOn('OPENCODE_DISABLE_CLAUDE_CODE_SKILLS'),
        ),
    opencodeConfig: {
      path: process.env.OPENCODE_CONFIG && resolve(process.env.OPENCODE_CONFIG),
      text: process.env.OPENCODE_CONFIG_CONTENT,
    },
    editors: ['Code', 'Code - Insiders'].map((name) => join(applications, name, 'User')),
  };
}
