import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json, text } from 'node:stream/consumers';
import type { Files } from '../scratch';
import { missingHosts } from './installation.js';

export interface Site {
  workspace: string;
  env: Record<string, string>;
}

/** A tool for the model to call. */
export interface Step {
  name: string;
  input?: object;
}

export interface TurnOptions {
  /** The model makes these calls, one a round, and then says "Done". */
  steps?: Step[];
  args?: string[];
  /** Go on with the latest conversation. */
  resume?: boolean;
}

/** What the model was sent, and what the host printed. */
export type Requests<Request = object> = Request[] & { printed: string };

type HookAnswer = Partial<{
  hookSpecificOutput: { additionalContext: string };
  modifiedTransformedPrompt: string;
  context: string;
}>;

/** A real host, offline. Only its model is scripted. */
export interface RealHost<Request = object> {
  /** As `setup` takes it. */
  name: string;
  title: string;
  /** What it needs in order to start. */
  files?: Files;
  /** What a user must agree to before it runs a new hook. */
  trust?(site: Site): Promise<void>;
  hidesTools?: boolean;
  /** What its model must do before it can call an MCP server. */
  firstStep?: Step;
  /** What it calls the server of the router's package, if not by that server's own name. */
  packagedServer?: string;
  turn(site: Site, prompt: string, options?: TurnOptions): Promise<Requests<Request>>;
  /** The commands that install the package in a folder. */
  installCommands?(folder: string): string[][];
  /** Any other command of the host's. Returns what it printed. */
  command(site: Site, args: string[]): Promise<string>;
  /** For asking the router's prompt hook without the host. */
  hook: {
    event(prompt: string, session: string): object;
    /** What the model would get of an answer. */
    contextIn(answer: HookAnswer): string | undefined;
  };
  /** A call of an MCP server's tool. */
  mcpStep(server: string, tool: string, input?: object): Step;
}

/** How one vendor's API streams an answer. */
export interface Protocol {
  path: RegExp;
  events(step: Step | undefined, id: string): (object | string)[];
}

/** Skips the enclosing `describe` where the host is not installed. `npm test` says so. */
export function needsHost({ title }: Pick<RealHost, 'title'>) {
  before(function () {
    if (missingHosts().some((missing) => title === missing.title || title.startsWith(`${missing.title} on `)))
      this.skip();
  });
}

/** Serves a scripted model for as long as `run` takes, which is given its address. */
export async function withModel<Request>(
  { path, events }: Protocol,
  steps: readonly Step[] = [],
  run: (url: string) => Promise<string>,
): Promise<Requests<Request>> {
  const requests: Request[] = [];
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST' || !path.test(request.url!)) return void response.writeHead(404).end();
    const round = requests.push((await json(request)) as Request);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(
      events(steps[round - 1], crypto.randomUUID())
        .map(frameOf)
        .join(''),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    const printed = await run(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    return Object.assign(requests, { printed });
  } finally {
    server.close();
  }
}

/** Hosts look for updates and their vendors' plugins. `run` is given the variables of a proxy that turns them away. */
export async function offline<T>(run: (variables: Record<string, string>) => Promise<T>): Promise<T> {
  const proxy = createServer().listen(0, '127.0.0.1');
  proxy.on('connect', (_, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(proxy, 'listening');
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  try {
    return await run({ HTTPS_PROXY: url, https_proxy: url, NO_PROXY: '127.0.0.1' });
  } finally {
    proxy.close();
  }
}

/** Returns what the program printed, and throws if it fails. */
export function runProgram(
  { workspace, env }: Site,
  [program, ...args]: string[],
  variables = {},
): Promise<string> {
  return offline(async (proxy) => {
    const child = spawn(program!, args, {
      cwd: workspace,
      env: { ...env, ...proxy, ...variables },
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: 120_000,
    });
    const [output, errors] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    if (child.exitCode !== 0) throw new Error(`${[program, ...args].join(' ')} failed: ${output}${errors}`);
    return output + errors;
  });
}

/** Every string in a request, or in a part of one. */
export function stringsIn(value: unknown): string {
  return typeof value === 'string'
    ? value
    : Object.values(value ?? {})
        .map(stringsIn)
        .filter(Boolean)
        .join('\n');
}

/** How often the last request holds a text. */
export function copiesIn(requests: readonly object[], text: string): number {
  return stringsIn(requests.at(-1)).split(text).length - 1;
}

function frameOf(event: object | string): string {
  if (typeof event === 'string') return `data: ${event}\n\n`;
  return `${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}
