import { SKILL_TOOL_NAMES } from '../../turn/toolNames';
import { HOOK_TIMEOUT_SECONDS, ROUTER_NAME } from '../setup/launch';

// These modules run inside OpenCode, and may be committed or outlive an update. So they import nothing of the
// router's and decide nothing: they pass events on, and apply the answers.

/** `launch` is an expression for the router's program and its first arguments. */
export function pluginSource(launch: string): string {
  return `// Passes OpenCode's events to \`${ROUTER_NAME} hook opencode\`. Without the router it does nothing.
import { execFile } from 'node:child_process';

const [name, ...args] = ${launch};
const program = Bun.which(name);

export const ContextRouter = async ({ client, directory }) => {
  if (!program) return {};
  const commands = new Map();
  const hiddenTools = new Map();
  let servers = [];

  // Anything thrown would fail the user's turn.
  const ask = (event, session, fields) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: ${HOOK_TIMEOUT_SECONDS * 1000}, windowsHide: true };
      const child = execFile(program, [...args, 'hook', 'opencode'], options, (_, answer) => resolve(answer));
      child.stdin.on('error', () => {}).end(JSON.stringify({ event, session, cwd: directory, ...fields }));
    })
      .then(JSON.parse)
      .catch(() => ({}));
  const keyOf = (name) => name.toLowerCase().replace(/[^a-z0-9]+/g, '_');
  const isOfServer = (tool) => servers.some((server) => keyOf(tool).startsWith(keyOf(server + '_')));
  const isLoad = (tool) => tool === 'skill' || tool.endsWith('${SKILL_TOOL_NAMES.load}');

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
      config.mcp['${ROUTER_NAME}'] ??= { type: 'local', command: [program, ...args, 'mcp'] };
      servers = Object.keys(config.mcp);
    },
    async 'command.execute.before'({ sessionID, command }) {
      commands.set(sessionID, command);
    },
    async 'chat.message'({ sessionID }, { message, parts }) {
      const command = commands.get(sessionID);
      commands.delete(sessionID);
      hiddenTools.delete(sessionID);
      const typed = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic);
      if (typed.length === 0) return;
      const prompt = typed.map(({ text }) => text).join('\\n');
      const recalled = await recall(sessionID).catch(() => []);
      const { context, line } = await ask('prompt', sessionID, { prompt, message: message.id, command, recalled });
      const part = { id: parts.at(-1).id + 'r', sessionID, messageID: message.id, type: 'text', synthetic: true };
      if (context) parts.push({ ...part, text: context });
      if (line) client.tui.showToast({ body: { title: 'Context Router', message: line, variant: 'info' } }).catch(() => {});
    },
    // No plugin is told the names of MCP tools, but OpenCode looks each one up in the message's own table.
    async 'chat.params'({ sessionID, message }) {
      if (!hiddenTools.has(sessionID)) hiddenTools.set(sessionID, (await ask('offer', sessionID)).hidden);
      const hidden = hiddenTools.get(sessionID);
      if (!hidden) return;
      const isHidden = (tool) => typeof tool === 'string' && isOfServer(tool) && new RegExp(hidden).test(keyOf(tool));
      message.tools = new Proxy(message.tools ?? {}, { get: (own, tool) => (isHidden(tool) ? false : own[tool]) });
    },
    async 'tool.execute.before'({ tool, sessionID, callID }, { args: input }) {
      if (!isLoad(tool) && !isOfServer(tool)) return;
      const { refusal } = await ask('before-tool', sessionID, { tool, call: callID, input });
      if (refusal) throw new Error(refusal);
    },
    async 'tool.execute.after'({ tool, sessionID, callID, args: input }) {
      if (!isLoad(tool)) return;
      await ask('after-tool', sessionID, { tool, call: callID, input });
      hiddenTools.delete(sessionID);
    },
  };
};
`;
}

/** In a config file, the same setting would look like the user's own switch, which the router obeys. */
export const LISTING_PLUGIN = `// Drops OpenCode's listing of skills. To undo that: ${ROUTER_NAME} setup opencode --listing on
export const ContextRouterListing = async () => ({
  async config(config) {
    const { permission = {} } = config;
    const { skill, ...others } = typeof permission === 'string' ? { '*': permission } : permission;
    config.permission = { ...others, skill: 'deny' };
  },
});
`;
