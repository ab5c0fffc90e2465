import { SKILL_TOOL_NAMES } from '../../routing/ownTools';
import { HOOK_TIMEOUT_SECONDS, ROUTER_NAME } from '../../features/setup/launch';

// These modules run inside OpenCode, and may be committed or outlive an update. So they import nothing of the
// router's and decide nothing: they pass events on, and apply the answers. Version 1 calls `server`, and 2 `setup`.

/** `launch` is an expression for the router's program and its first arguments. */
export function pluginSource(launch: string): string {
  return `// Passes OpenCode's events to \`${ROUTER_NAME} hook opencode\`. Set-up rewrites this file. Without the router it does nothing.
import { execFile } from 'node:child_process';

const [name, ...args] = ${launch};
const program = Bun.which(name);
const ownServer = { type: 'local', command: [program, ...args, 'mcp'] };

const keyOf = (name) => name.toLowerCase().replace(/[^a-z0-9]+/g, '_');
const isLoad = (tool) => tool === 'skill' || tool.endsWith('${SKILL_TOOL_NAMES.load}');

function routerIn(directory) {
  const hiddenTools = new Map();
  // Anything thrown would fail the user's turn.
  const ask = (event, session, fields) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: ${HOOK_TIMEOUT_SECONDS * 1000}, windowsHide: true };
      const child = execFile(program, [...args, 'hook', 'opencode'], options, (_, answer) => resolve(answer));
      child.stdin.on('error', () => {}).end(JSON.stringify({ event, session, cwd: directory, ...fields }));
    })
      .then(JSON.parse)
      .catch(() => ({}));
  const isOfServer = (tool) => router.servers.some((server) => keyOf(tool).startsWith(keyOf(server + '_')));
  const router = {
    servers: [],
    prompt(session, fields) {
      hiddenTools.delete(session);
      return ask('prompt', session, fields);
    },
    async hidingIn(session) {
      if (!hiddenTools.has(session)) hiddenTools.set(session, (await ask('offer', session)).hidden);
      const hidden = hiddenTools.get(session);
      return hidden && ((tool) => typeof tool === 'string' && isOfServer(tool) && new RegExp(hidden).test(keyOf(tool)));
    },
    async beforeTool(session, fields) {
      if (!isLoad(fields.tool) && !isOfServer(fields.tool)) return;
      const { refusal } = await ask('before-tool', session, fields);
      if (refusal) throw new Error(refusal);
    },
    async afterTool(session, fields) {
      if (!isLoad(fields.tool)) return;
      await ask('after-tool', session, fields);
      hiddenTools.delete(session);
    },
  };
  return router;
}

${VERSION_1}

${VERSION_2}

export default { id: '${ROUTER_NAME}:' + import.meta.url, server, setup };
`;
}

const VERSION_1 = `async function server({ client, directory }) {
  if (!program) return {};
  const router = routerIn(directory);
  const commands = new Map();

  // What the conversation still holds, after any compaction or undo.
  const recall = async (id) => {
    const parts = (await client.session.messages({ path: { id } })).data.flatMap(({ parts }) => parts);
    return parts.slice(parts.findLastIndex(({ type }) => type === 'compaction') + 1).flatMap((part) => {
      if (part.type === 'tool') return part.state.time?.compacted ? [] : part.callID;
      return part.text?.startsWith('<${ROUTER_NAME}>') ? part.text : [];
    });
  };

  return {
    async config(config) {
      config.mcp ??= {};
      config.mcp['${ROUTER_NAME}'] ??= ownServer;
      router.servers = Object.keys(config.mcp);
    },
    async 'command.execute.before'({ sessionID, command }) {
      commands.set(sessionID, command);
    },
    async 'chat.message'({ sessionID }, { message, parts }) {
      const command = commands.get(sessionID);
      commands.delete(sessionID);
      const typed = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic);
      if (typed.length === 0) return;
      const prompt = typed.map(({ text }) => text).join('\\n');
      const recalled = await recall(sessionID).catch(() => []);
      const fields = { prompt, message: message.id, agent: message.agent, command, recalled };
      const { context, line } = await router.prompt(sessionID, fields);
      const part = { id: parts.at(-1).id + 'r', sessionID, messageID: message.id, type: 'text', synthetic: true };
      if (context) parts.push({ ...part, text: context });
      if (line) client.tui.showToast({ body: { title: 'Context Router', message: line, variant: 'info' } }).catch(() => {});
    },
    // No plugin is told the names of MCP tools, but OpenCode looks each one up in the message's own table.
    async 'chat.params'({ sessionID, message }) {
      const isHidden = await router.hidingIn(sessionID);
      if (isHidden) message.tools = new Proxy(message.tools ?? {}, { get: (own, tool) => (isHidden(tool) ? false : own[tool]) });
    },
    'tool.execute.before': ({ tool, sessionID, callID }, { args }) => router.beforeTool(sessionID, { tool, call: callID, input: args }),
    'tool.execute.after': ({ tool, sessionID, callID, args }) => router.afterTool(sessionID, { tool, call: callID, input: args }),
  };
}`;

const VERSION_2 = `async function setup({ location, mcp, session, tool }) {
  if (!program || !session?.hook) return;
  const router = routerIn(location.directory);
  const addedTo = (message) => message.metadata?.['${ROUTER_NAME}'];

  const recall = async (sessionID) => {
    const messages = await session.context({ sessionID });
    return messages.flatMap((message) => addedTo(message) ?? message.content?.flatMap?.(({ id }) => id ?? []) ?? []);
  };

  await mcp.transform((servers) => {
    if (!servers.get('${ROUTER_NAME}')) servers.set('${ROUTER_NAME}', { ...ownServer, codemode: false });
    router.servers = servers.list().map(([name]) => name);
  });
  // What is added is stored with its message, out of the user's sight, and joins that message in each request.
  await session.hook('prompt', async (event) => {
    const { sessionID, messageID, prompt } = event;
    const [recalled, info] = await Promise.all([recall(sessionID).catch(() => []), session.get({ sessionID }).catch(() => ({}))]);
    const fields = { prompt: prompt.text, message: messageID, agent: info.agent ?? 'build', command: prompt.skills?.[0]?.id, recalled };
    const { context } = await router.prompt(sessionID, fields);
    if (context) event.metadata = { ...event.metadata, '${ROUTER_NAME}': context };
  });
  await session.hook('context', async (event) => {
    event.messages = event.messages.map((message) => {
      const text = addedTo(message);
      // Another copy of this plugin may have been here first.
      if (!text || message.content.some((part) => part.text === text)) return message;
      return { ...message, content: [...message.content, { type: 'text', text }] };
    });
    const isHidden = await router.hidingIn(event.sessionID);
    if (isHidden) for (const name of Object.keys(event.tools).filter(isHidden)) delete event.tools[name];
  });
  await tool.hook('execute.before', ({ tool, sessionID, id, input }) => router.beforeTool(sessionID, { tool, call: id, input }));
  await tool.hook('execute.after', async ({ tool, sessionID, id, input, status }) => {
    if (status === 'completed') await router.afterTool(sessionID, { tool, call: id, input });
  });
}`;

/** In a config file, the same setting would look like the user's own switch, which the router obeys. */
export const LISTING_PLUGIN = `// Drops OpenCode's listing of skills. To undo that: ${ROUTER_NAME} setup opencode --listing on
export default {
  id: '${ROUTER_NAME}:' + import.meta.url,
  server: async () => ({
    async config(config) {
      const { permission = {} } = config;
      const { skill, ...others } = typeof permission === 'string' ? { '*': permission } : permission;
      config.permission = { ...others, skill: 'deny' };
    },
  }),
  async setup({ agent }) {
    const denial = { action: 'skill', resource: '*', effect: 'deny' };
    await agent?.transform((agents) => {
      for (const { id } of agents.list()) agents.update(id, (each) => void each.permissions.push(denial));
    });
  },
};
`;
