import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json, text } from 'node:stream/consumers';
import type { Step } from './copilot';
import { CLAUDE_CODE, missingHosts } from './hosts/installation.js';

export interface MessagesRequest {
  messages: { role: string; content: unknown }[];
  tools?: { name: string }[];
}

interface Options {
  steps?: Step[];
  args?: string[];
  /** Where Claude Code starts, if not in the workspace. */
  cwd?: string;
}

/** Skips the enclosing `describe` where Claude Code is not installed. `npm test` says so. */
export function needsClaudeCode() {
  before(function () {
    if (missingHosts().includes(CLAUDE_CODE)) this.skip();
  });
}

/**
 * One turn of the real Claude Code. Its model makes the scripted calls, one a round, and then says "Done".
 * Returns what the model was sent.
 */
export async function runClaude(
  { workspace, env }: { workspace: string; env: Record<string, string> },
  prompt: string,
  { steps = [], args = [], cwd = workspace }: Options = {},
): Promise<MessagesRequest[]> {
  const requests: MessagesRequest[] = [];
  const server = createServer(async (request, response) => {
    if (!/^\/v1\/messages(\?|$)/.test(request.url!)) return void response.writeHead(404).end();
    const round = requests.push((await json(request)) as MessagesRequest);
    reply(response, steps[round - 1]);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const offline = {
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    TMPDIR: env.HOME,
  };
  try {
    const child = spawn(process.execPath, [CLAUDE_CODE.script, '-p', prompt, ...args], {
      cwd,
      env: { ...env, ...offline },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const [output, errors] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    if (child.exitCode !== 0) throw new Error(`Claude Code failed: ${output}${errors}`);
    return requests;
  } finally {
    server.close();
  }
}

/** Every string in a request's messages. */
export function textOf(request: MessagesRequest | undefined): string {
  const stringsIn = (value: unknown): string[] =>
    typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn);
  return stringsIn(request?.messages).join('\n');
}

function reply(response: ServerResponse, step: Step | undefined): void {
  const id = crypto.randomUUID();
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
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'mock', content: [], usage };
  const events = [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: step ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}
