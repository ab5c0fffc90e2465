import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { CHAT_COMPLETIONS, type ChatRequest } from './chatCompletions';
import { type RealHost, runProgram, type Site, withModel } from './host';
import { OPENCODE, OPENCODE_2 } from './installation.js';

export const opencode: RealHost<ChatRequest> = {
  name: 'opencode',
  title: OPENCODE.title,
  hidesTools: true,
  turn: turnOf(OPENCODE),
  installCommands: (folder) => [['plugin', folder, '--global']],
  async command(site, args) {
    const printed = await run(OPENCODE, site, args);
    // It may end in the middle of installing a package of its own, and its next start would wait a minute for the lock.
    rmSync(join(site.env.XDG_STATE_HOME!, 'opencode', 'locks'), { recursive: true, force: true });
    return printed;
  },
  hook: {
    event: (prompt, session) => ({ event: 'prompt', session, prompt }),
    contextIn: ({ context }) => context,
  },
  mcpStep: (server, tool, input) => ({ name: `${server}_${tool}`, input }),
};

/** It has no command that installs a package from a folder. An MCP server's tools are called from a script. */
export const opencode2: RealHost<ChatRequest> = {
  ...opencode,
  title: OPENCODE_2.title,
  hidesTools: false,
  turn: turnOf(OPENCODE_2, '--standalone'),
  installCommands: undefined,
  command: (site, args) => run(OPENCODE_2, site, args),
  mcpStep: (server, tool, input = {}) =>
    server === 'context-router'
      ? opencode.mcpStep(server, tool, input)
      : {
          name: 'execute',
          input: { code: `return await tools.${server}.${tool}(${JSON.stringify(input)})` },
        },
  // It does not wait for its MCP servers before the first request.
  firstStep: { name: 'shell', input: { command: 'sleep 3', description: 'Wait' } },
};

function turnOf(version: typeof OPENCODE, ...options: string[]): RealHost<ChatRequest>['turn'] {
  return (site, prompt, { steps, args = [], resume } = {}) =>
    withModel(CHAT_COMPLETIONS, steps, (url) => {
      const provider = {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
      };
      const config = {
        model: 'mock/model',
        enabled_providers: ['mock'],
        share: 'disabled',
        provider: { mock: { ...provider, models: { model: {} } } },
      };
      // It would put an argument that holds a space in quotation marks.
      const words = prompt.split(' ');
      const all = [
        'run',
        ...options,
        '--title',
        'test',
        ...(resume ? ['--continue'] : []),
        ...args,
        ...words,
      ];
      return run(version, site, all, { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) });
    });
}

function run({ script }: typeof OPENCODE, site: Site, args: string[], variables = {}) {
  return runProgram(site, [script, ...args], {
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
