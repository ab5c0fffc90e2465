import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { Diagnostic } from '../../src/library/types';
import { SessionStore } from '../../src/state/store';
import { type Scratch, skill } from './scratch';

export const CLI = join(import.meta.dirname, '../../dist/cli.js');

/** Two skills that own a tool each, under strict gating. */
export const GATED_FILES = {
  '.github/skills/pr-review/SKILL.md': skill('pr-review', 'Reviews a pull request.', {
    body: 'Read the whole diff.',
  }),
  '.github/skills/triage/SKILL.md': skill('triage', 'Sorts new issues by urgency.', {
    body: 'Label each issue.',
  }),
  '.context-router.yml': `skills:
  - { name: pr-review, triggers: [review], mcp_tools: [mcp_github_pull_request_read] }
  - { name: triage, triggers: [triage], mcp_tools: ['github/list_*'] }
tools: { gating: strict }
`,
};

export function runCli(place: Scratch, args: string[], input?: string | object) {
  const text = typeof input === 'object' ? JSON.stringify(input) : input;
  return spawnSync(process.execPath, [CLI, ...args], {
    cwd: place.workspace,
    env: place.env,
    input: text,
    encoding: 'utf8',
  });
}

/** A skill that "ship it" calls for. Its text is `Text of <label>.` */
export function deploy(label = 'deploy', frontMatter: object = {}, more = '') {
  return skill('deploy', 'Deploys the service.', {
    frontMatter: { triggers: ['ship it'], ...frontMatter },
    body: `Text of ${label}.${more}`,
  });
}

/** Copilot's answer follows any line for the user. */
export function lastAnswerIn(stdout: string) {
  return JSON.parse(stdout.trimEnd().split('\n').at(-1)!);
}

/** What each host's prompt hook adds, in one conversation. */
export function hooksIn(place: Scratch, cwd = place.workspace) {
  const answer = (host: string, event: object) => {
    const { status, stdout, stderr } = runCli(place, ['hook', host], { cwd, ...event });
    assert.deepEqual([status, stderr], [0, '']);
    return lastAnswerIn(stdout);
  };
  const session = crypto.randomUUID();
  const send = (hook_event_name: string, fields: object) =>
    answer('claude', { hook_event_name, session_id: session, ...fields });
  return {
    send,
    claude: (prompt: string, fields = {}): string =>
      send('UserPromptSubmit', { prompt, ...fields }).hookSpecificOutput?.additionalContext ?? '',
    copilot: (prompt: string): string =>
      answer('copilot', { sessionId: session, prompt, transformedPrompt: '' }).modifiedTransformedPrompt ??
      '',
    codex: (prompt: string): string =>
      answer('codex', { hook_event_name: 'UserPromptSubmit', session_id: session, prompt }).hookSpecificOutput
        ?.additionalContext ?? '',
    gemini: (prompt: string, fields = {}): string =>
      answer('gemini', { hook_event_name: 'BeforeAgent', session_id: session, prompt, ...fields })
        .hookSpecificOutput?.additionalContext ?? '',
    opencode: (prompt: string, fields = {}): string =>
      answer('opencode', { event: 'prompt', session, prompt, ...fields }).context ?? '',
    isRefused: (tool_name: string) =>
      send('PreToolUse', { tool_name }).hookSpecificOutput?.permissionDecision === 'deny',
  };
}

export function git({ workspace, env }: Scratch, ...args: string[]) {
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  return execFileSync('git', [...author, ...args], { cwd: workspace, env, encoding: 'utf8', stdio: 'pipe' });
}

export function findingsOf(place: Scratch, ...args: string[]): string {
  const found: Diagnostic[] = JSON.parse(runCli(place, ['doctor', '--json', ...args]).stdout);
  return found.map(({ severity, path, message }) => `${severity} ${basename(path)} ${message}`).join('\n');
}

export function storeOf(place: Scratch) {
  return new SessionStore(place.folders.state, [place.workspace]);
}

export function turnsOf(place: Scratch) {
  return storeOf(place)
    .records()
    .filter((record) => record.type === 'turn');
}

/** Every file's bytes and every folder, bar the router's own folders. */
export function snapshotOf({ root, folders }: Scratch) {
  const own = [folders.cache, folders.state, folders.data];
  const isOwn = (path: string) => own.some((folder) => path.startsWith(folder) || folder.startsWith(path));
  return Object.fromEntries(
    readdirSync(root, { recursive: true, withFileTypes: true })
      .map((item) => ({ item, path: join(item.parentPath, item.name) }))
      .filter(({ path }) => !isOwn(path))
      .map(({ item, path }) => [relative(root, path), item.isFile() ? readFileSync(path, 'latin1') : null]),
  );
}

/** Runs `setup` to its end, and returns what it said. */
export function setUp(place: Scratch, ...args: string[]) {
  const { status, stderr } = runCli(place, ['setup', '--yes', ...args]);
  assert.equal(status, 0, stderr);
  return stderr;
}

/** The snapshot without its folders. */
export function filesOf(place: Scratch) {
  return Object.fromEntries(Object.entries(snapshotOf(place)).filter(([, bytes]) => bytes !== null));
}
