import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { type Protocol, type RealHost, runProgram, type Site, withModel } from './host';
import { CODEX } from './installation.js';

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
    const item = step
      ? { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(step.input ?? {}) }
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
  turn: (site, prompt, { steps, args = [], resume } = {}) =>
    withModel(RESPONSES, steps, (url) => {
      const settings = [
        'model="gpt-5.5"',
        'model_provider="mock"',
        `model_providers.mock={name="mock",base_url="${url}/v1",wire_api="responses"}`,
      ].flatMap((setting) => ['-c', setting]);
      return run(site, [...settings, 'exec', ...args, ...(resume ? ['resume', '--last'] : []), prompt], url);
    }),
  command: async (site, args) => (await withModel(RESPONSES, [], (url) => run(site, args, url))).printed,
  mcpStep: (server, tool, input) => ({ name: `mcp__${server.replaceAll('-', '_')}/${tool}`, input }),
};

/** What a user does when Codex asks, at its start, about the project and then about its hooks. */
async function trust(site: Site) {
  addTable(site, `projects.${JSON.stringify(site.workspace)}`, 'trust_level = "trusted"');
  await withModel(RESPONSES, [], async (url) => {
    for (const { key, currentHash } of await hooksIn(site, url))
      addTable(site, `hooks.state.${JSON.stringify(key)}`, `trusted_hash = "${currentHash}"`);
    return '';
  });
}

function run(site: Site, args: string[], url: string) {
  return runProgram(site, [...PROGRAM, ...args], proxiedBy(url));
}

/** With plugins on, Codex looks for its vendor's own. The scripted model's server turns that away. */
function proxiedBy(url: string) {
  return { HTTPS_PROXY: url, https_proxy: url, NO_PROXY: '127.0.0.1' };
}

function addTable({ env }: Site, name: string, line: string) {
  const path = join(env.HOME!, '.codex', 'config.toml');
  mkdirSync(dirname(path), { recursive: true });
  if (!existsSync(path) || !readFileSync(path, 'utf8').includes(`[${name}]`))
    appendFileSync(path, `\n[${name}]\n${line}\n`);
}

async function hooksIn(site: Site, url: string): Promise<{ key: string; currentHash: string }[]> {
  const [program, ...args] = [...PROGRAM, 'app-server'];
  const server = spawn(program!, args, {
    cwd: site.workspace,
    env: { ...site.env, ...proxiedBy(url) },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const send = (id: number, method: string, params: object) =>
    server.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
  const closed = once(server, 'close');
  try {
    send(1, 'initialize', { clientInfo: { name: 'test', version: '1' } });
    for await (const line of createInterface(server.stdout)) {
      const { id, result } = JSON.parse(line);
      if (id === 1) send(2, 'hooks/list', { cwds: [site.workspace] });
      if (id === 2) return result.data[0].hooks;
    }
    throw new Error('Codex did not list its hooks.');
  } finally {
    server.stdin.end();
    server.stdout.resume();
    await closed;
  }
}
