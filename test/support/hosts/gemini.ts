import { type Protocol, type RealHost, runProgram, type Site, withModel } from './host';
import { GEMINI_CLI } from './installation.js';

const OFFLINE = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

const GENERATE_CONTENT: Protocol = {
  path: /:streamGenerateContent/,
  events(step) {
    const part = step ? { functionCall: { name: step.name, args: step.input ?? {} } } : { text: 'Done' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

export const gemini: RealHost = {
  name: 'gemini',
  title: GEMINI_CLI.title,
  files: { '~/.gemini/settings.json': OFFLINE },
  turn(site, prompt, { steps, args = [], resume } = {}) {
    const options = [...(resume ? ['--resume', 'latest'] : []), ...(steps ? ['--yolo'] : []), ...args];
    return withModel(GENERATE_CONTENT, steps, (url) =>
      run(site, ['-m', 'gemini-2.5-pro', '-p', prompt, ...options], { GOOGLE_GEMINI_BASE_URL: url }),
    );
  },
  installCommands: (folder) => [['extensions', 'install', folder, '--consent']],
  command: run,
  mcpStep: (server, tool, input) => ({ name: `mcp_${server}_${tool}`, input }),
};

function run(site: Site, args: string[], variables = {}) {
  return runProgram(site, [process.execPath, GEMINI_CLI.script, ...args], {
    GEMINI_API_KEY: 'dummy',
    GEMINI_CLI_NO_RELAUNCH: 'true',
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    TMPDIR: site.env.HOME!,
    ...variables,
  });
}
