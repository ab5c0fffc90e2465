import { join } from 'node:path';
import { CHAT_COMPLETIONS, type ChatRequest } from './chatCompletions';
import { type RealHost, runProgram, type Site, withModel } from './host';

const LOADER = join(import.meta.dirname, '../../../node_modules/@github/copilot/npm-loader.js');

export const copilot: RealHost<ChatRequest> = {
  name: 'copilot',
  title: 'Copilot',
  turn: (site, prompt, { steps, args = [], resume } = {}) =>
    withModel(CHAT_COMPLETIONS, steps, (url) =>
      run(site, [`--prompt=${prompt}`, ...(resume ? ['--continue'] : []), ...args], {
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      }),
    ),
  installCommands: (folder) => [
    ['plugin', 'marketplace', 'add', folder],
    ['plugin', 'install', 'context-router@context-router'],
  ],
  command: run,
  mcpStep: (server, tool, input) => ({ name: `${server}-${tool}`, input }),
};

function run(site: Site, args: string[], variables = {}) {
  return runProgram(site, [process.execPath, LOADER, ...args], {
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_ALLOW_ALL: 'true',
    COPILOT_MODEL: 'gpt-4.1',
    ...variables,
  });
}
