import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { offline, type Protocol, type RealHost, runProgram, type Site, withModel } from './host';
import { CODEX } from './installation.js';

interface HookList {
  data: [{ hooks: { key: string; currentHash: string }[] }];
}

const OFFLINE = [
  'analytics.enabled',
  'feedback.enabled',
  'check_for_update_on_startup',
  'features.apps',
  'features.daemon_auto_start',
  'features.remote_plugin',
].flatMap((key) => ['-c', `${key}=false`]);
const PROGRAM = [process.execPath, CODEX.script, ...OFFLINE];

const RESPONSES: Protocol = {
  path: /^\/v1\/responses$/,
  events(step, id) {
    // An MCP server is a namespace of tools.
    const [name, namespace] = step?.name.split('/').reverse() ?? [];
    const call =
      name === 'exec'
        ? { type: 'custom_tool_call', ...step?.input }
        : { type: 'function_call', namespace, arguments: JSON.stringify(step?.input ?? {}) };
    const item = step
      ? { ...call, call_id: id, name }
      : { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: 'Done' }] };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id } },
    ];
  },
};

export const codex: RealHost = {
  name: 'codex',
  title: CODEX.title,
  trust,
  turn: turnOn(),
  installCommands: (folder) => [
    ['plugin', 'marketplace', 'add', folder],
    ['plugin', 'add', 'context-router@context-router'],
  ],
  command: run,
  hook: {
    event: (prompt, session_id) => ({ hook_event_name: 'UserPromptSubmit', session_id, prompt }),
    contextIn: ({ hookSpecificOutput }) => hookSpecificOutput?.additionalContext,
  },
  // Its default model calls tools from a script.
  mcpStep: (server, tool, input = {}) => ({
    name: 'exec',
    input: {
      input: `text(await tools.mcp__${server.replaceAll('-', '_')}__${tool}(${JSON.stringify(input)}))`,
    },
  }),
};

export const olderCodex: RealHost = {
  ...codex,
  title: `${CODEX.title} on an older model`,
  turn: turnOn('model="gpt-5.5"'),
  mcpStep: (server, tool, input) => ({ name: `mcp__${server.replaceAll('-', '_')}/${tool}`, input }),
};

function turnOn(...model: string[]): RealHost['turn'] {
  return (site, prompt, { steps, args = [], resume } = {}) =>
    withModel(RESPONSES, steps, (url) => {
      const settings = [
        ...model,
        'model_provider="mock"',
        `model_providers.mock={name="mock",base_url="${url}/v1",wire_api="responses"}`,
      ].flatMap((setting) => ['-c', setting]);
      return run(site, [...settings, 'exec', ...args, ...(resume ? ['resume', '--last'] : []), prompt]);
    });
}

function run(site: Site, args: string[]) {
  return runProgram(site, [...PROGRAM, ...args]);
}

/** What its terminal does when the user, at its start, accepts the project and then its hooks. */
function trust(site: Site) {
  return withAppServer(site, async (call) => {
    const write = (keyPath: string, value: object) =>
      call('config/batchWrite', {
        edits: [{ keyPath, value, mergeStrategy: 'upsert' }],
        reloadUserConfig: true,
      });
    await call('initialize', { clientInfo: { name: 'test', version: '1' } });
    await write('projects', { [site.workspace]: { trust_level: 'trusted' } });
    const { data } = (await call('hooks/list', { cwds: [site.workspace] })) as HookList;
    const states = data[0].hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]);
    await write('hooks.state', Object.fromEntries(states));
  });
}

function withAppServer(
  site: Site,
  work: (call: (method: string, params: object) => Promise<unknown>) => Promise<void>,
) {
  return offline(async (proxy) => {
    const server = spawn(process.execPath, [...PROGRAM.slice(1), 'app-server'], {
      cwd: site.workspace,
      env: { ...site.env, ...proxy },
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    const closed = once(server, 'close');
    const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
    const call = async (method: string, params: object) => {
      server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
      for (;;) {
        const { id, result, error } = JSON.parse((await lines.next()).value);
        if (error) throw new Error(`${method} failed: ${error.message}`);
        if (id === method) return result;
      }
    };
    await work(call).finally(() => server.stdin.end());
    await closed;
  });
}
