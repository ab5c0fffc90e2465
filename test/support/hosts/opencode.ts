import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { CHAT_COMPLETIONS, type ChatRequest } from './chatCompletions';
import { type RealHost, runProgram, type Site, withModel } from './host';
import { OPENCODE } from './installation.js';

export const opencode: RealHost<ChatRequest> = {
  name: 'opencode',
  title: OPENCODE.title,
  hidesTools: true,
  turn: (site, prompt, { steps, args = [], resume } = {}) =>
    withModel(CHAT_COMPLETIONS, steps, (url) => {
      const options = { baseURL: `${url}/v1`, apiKey: 'dummy' };
      const config = {
        model: 'mock/model',
        enabled_providers: ['mock'],
        share: 'disabled',
        provider: { mock: { npm: '@ai-sdk/openai-compatible', options, models: { model: {} } } },
      };
      // It would put an argument that holds a space in quotation marks.
      const words = prompt.split(' ');
      return run(site, ['run', '--title', 'test', ...(resume ? ['--continue'] : []), ...args, ...words], {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      });
    }),
  installCommands: (folder) => [['plugin', folder, '--global']],
  async command(site, args) {
    const printed = await run(site, args);
    // It may end in the middle of installing a package of its own, and its next start would wait a minute for the lock.
    rmSync(join(site.env.XDG_STATE_HOME!, 'opencode', 'locks'), { recursive: true, force: true });
    return printed;
  },
  mcpStep: (server, tool, input) => ({ name: `${server}_${tool}`, input }),
};

function run(site: Site, args: string[], variables = {}) {
  return runProgram(site, [OPENCODE.script, ...args], {
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    // At its start it tries to install a package in each of its config folders.
    npm_config_offline: 'true',
    TMPDIR: site.env.HOME!,
    ...variables,
  });
}
