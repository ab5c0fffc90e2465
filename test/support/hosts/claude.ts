import { type Protocol, type RealHost, runProgram, type Site, withModel } from './host';
import { CLAUDE_CODE } from './installation.js';

export interface MessagesRequest {
  messages: { role: string; content: unknown }[];
  tools?: { name: string }[];
}

const MESSAGES: Protocol = {
  path: /^\/v1\/messages(\?|$)/,
  events(step, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [block, delta] = step
      ? [
          { type: 'tool_use', id: `toolu_${id}`, name: step.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(step.input ?? {}) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Done' },
        ];
    const message = {
      id: `msg_${id}`,
      type: 'message',
      role: 'assistant',
      model: 'mock',
      content: [],
      usage,
    };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: step ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

export const claude: RealHost<MessagesRequest> = {
  name: 'claude',
  title: CLAUDE_CODE.title,
  turn(site, prompt, { steps, args = [], resume } = {}) {
    const servers = new Set(steps?.flatMap(({ name }) => /^mcp__.+?(?=__)/.exec(name) ?? []));
    const options = [
      ...['--output-format', 'stream-json', '--verbose'],
      ...(resume ? ['--continue'] : []),
      ...[...servers].flatMap((server) => ['--allowedTools', server]),
    ];
    return withModel(MESSAGES, steps, (url) =>
      run(site, ['-p', prompt, ...options, ...args], { ANTHROPIC_BASE_URL: url }),
    );
  },
  installCommands: (folder) => [['plugin', 'install', 'context-router', '--marketplace', folder]],
  packagedServer: 'plugin_context-router_context-router',
  command: run,
  mcpStep: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
};

function run(site: Site, args: string[], variables = {}) {
  return runProgram(site, [process.execPath, CLAUDE_CODE.script, ...args], {
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    TMPDIR: site.env.HOME!,
    ...variables,
  });
}
