import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { sourceOf } from '../../../src/library/names';
import { type Files, scratch, skill } from '../../support/scratch';
import { namesIn, problemsIn } from './outline';

const SECRET = 'hunter2-s3cr3t';
const server = { command: 'run', args: [SECRET], env: { TOKEN: SECRET }, headers: { Authorization: SECRET } };
const CACHE = '~/.claude/plugins/cache/market';

/** Each entry is named after its folder or file. */
function entries(...paths: string[]): Files {
  const nameOf = (path: string) => parse(path.replace(/(\/SKILL|\.agent|\.prompt)\.md$/, '')).name;
  return Object.fromEntries(paths.map((path) => [path, skill(nameOf(path), `From ${path}.`)]));
}

function homeWithEveryHost() {
  const place = scratch();
  const install = (folder: string, more = {}) => ({ installPath: place.path(`${CACHE}/${folder}`), ...more });
  return place.write({
    ...entries(
      'skills/plain/SKILL.md',
      '.github/skills/github/SKILL.md',
      '.github/agents/planner.agent.md',
      '.github/prompts/explain.prompt.md',
      '.agents/skills/shared/SKILL.md',
      '.claude/skills/claude/SKILL.md',
      '.claude/skills/switched-off/SKILL.md',
      '.claude/agents/team/reviewer.md',
      '.claude/commands/commit.md',
      '.cursor/skills/cursor/SKILL.md',
      '.cursor/commands/tidy.md',
      '~/.copilot/skills/my-copilot/SKILL.md',
      '~/.copilot/agents/my-planner.agent.md',
      '~/.agents/skills/my-shared/SKILL.md',
      '~/.claude/skills/my-claude/SKILL.md',
      '~/.cursor/skills/my-cursor/SKILL.md',
      '~/.codex/skills/my-codex/SKILL.md',
      '~/.codex/prompts/my-prompt.md',
      `${CACHE}/kit/1.0.0/skills/oldest/SKILL.md`,
      `${CACHE}/kit/2.0.0/skills/installed/SKILL.md`,
      `${CACHE}/kit/2.0.0/extra/added/SKILL.md`,
      `${CACHE}/kit/2.0.0/commands/replaced.md`,
      `${CACHE}/kit/2.0.0/custom/replacing.md`,
      `${CACHE}/kit/3.0.0/skills/newest/SKILL.md`,
      `${CACHE}/off/1/skills/disabled/SKILL.md`,
      `${CACHE}/optional/1/skills/not-by-default/SKILL.md`,
      `${CACHE}/local/here/agents/for-this-project.md`,
      `${CACHE}/local/user/agents/for-the-user.md`,
      `${CACHE}/other/1/agents/for-another-project.md`,
      '~/.copilot/installed-plugins/market/pilot/skills/piloted/SKILL.md',
      '~/.copilot/installed-plugins/market/grounded/skills/grounded/SKILL.md',
    ),
    '~/.codex/agents/scout.toml': 'name = "scout"\ndescription = "Scouts."\ndeveloper_instructions = "Look."',
    '~/.claude/plugins/installed_plugins.json': {
      version: 2,
      plugins: {
        'kit@market': [install('kit/2.0.0')],
        'off@market': [install('off/1')],
        'optional@market': [install('optional/1')],
        'local@market': [install('local/user'), install('local/here', { projectPath: place.workspace })],
        'other@market': [install('other/1', { projectPath: place.path('../other') })],
      },
    },
    [`${CACHE}/kit/2.0.0/.claude-plugin/plugin.json`]: {
      skills: './extra',
      commands: ['.\\custom'],
      mcpServers: { inline: server },
    },
    [`${CACHE}/kit/2.0.0/.mcp.json`]: { unwrapped: server },
    [`${CACHE}/off/1/.mcp.json`]: { disabled: server },
    [`${CACHE}/optional/1/.claude-plugin/plugin.json`]: { defaultEnabled: false },
    '~/.claude/settings.json': {
      enabledPlugins: { 'kit@market': false, 'off@market': false },
      env: { KEY: SECRET },
    },
    '.claude/settings.local.json': {
      enabledPlugins: { 'kit@market': true },
      skillOverrides: { 'switched-off': 'off' },
    },
    '~/.copilot/settings.json': { enabledPlugins: { 'grounded@market': false } },
    '.vscode/mcp.json': `// Ours\n{"servers": {"vscode": ${JSON.stringify(server)},}, "inputs": []}`,
    '.mcp.json': { mcpServers: { project: server } },
    '~/.copilot/mcp-config.json': { mcpServers: { copilot: server } },
    '~/.cursor/mcp.json': { mcpServers: { cursor: server } },
    '~/.claude.json': {
      mcpServers: { claude: server },
      projects: {
        [place.workspace]: { mcpServers: { here: server } },
        '/other': { mcpServers: { there: server } },
      },
    },
    '~/.codex/config.toml': `[mcp_servers.codex]\nargs = ["${SECRET}"]`,
  });
}

describe('a home with every host’s layout', () => {
  it('gives exactly what is installed and enabled', async () => {
    const registry = await homeWithEveryHost().scan();
    assert.deepEqual(
      registry.entries.map((entry) => `${sourceOf(entry)} ${entry.kind} ${entry.name}`).sort(),
      [
        'personal agent my-planner',
        'personal agent scout',
        'personal command my-prompt',
        ...['claude', 'codex', 'copilot', 'cursor', 'shared'].map((host) => `personal skill my-${host}`),
        'plugin:kit command replacing',
        'plugin:kit skill added',
        'plugin:kit skill installed',
        'plugin:local agent for-this-project',
        'plugin:pilot skill piloted',
        'workspace agent planner',
        'workspace agent reviewer',
        ...['commit', 'explain', 'tidy'].map((name) => `workspace command ${name}`),
        ...['claude', 'cursor', 'github', 'plain', 'shared'].map((name) => `workspace skill ${name}`),
      ],
    );
    assert.deepEqual(registry.servers, [
      ...['vscode', 'project', 'copilot', 'claude', 'here', 'cursor', 'codex'].map((name) => ({ name })),
      ...['unwrapped', 'inline'].map((name) => ({ name, plugin: 'kit' })),
    ]);
    assert.deepEqual(registry.diagnostics, []);
  });

  it('keeps no secret in the registry or on disk, even from a file that does not parse', async () => {
    const place = homeWithEveryHost().write({
      '.github/mcp.json': `{"servers": {"a": {"key": ${SECRET}}}}`,
      '.codex/config.toml': `key = ${SECRET}`,
      '.context-router.yml': 'tools: {always: [nowhere/tool]}',
    });
    const registry = await place.scan();
    const written = [place.folders.cache, place.folders.state]
      .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
      .filter((item) => item.isFile())
      .map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'));
    assert.deepEqual([registry.diagnostics.length, written.length], [3, 3]);
    for (const output of [JSON.stringify(registry), ...written]) assert.ok(!output.includes('hunter2'));
  });
});

describe('a host’s settings', () => {
  it('switch off skills, but no agent of the same name', async () => {
    const place = scratch({
      ...entries(
        ...['a', 'b', 'c'].flatMap((name) => [`skills/${name}/SKILL.md`, `.claude/agents/${name}.md`]),
      ),
      '~/.claude/settings.json': { skillOverrides: { a: 'off' } },
      '~/.copilot/settings.json': { disabledSkills: ['b'] },
    });
    const registry = await place.scan();
    assert.deepEqual(
      registry.entries.map(({ kind, name }) => `${kind} ${name}`),
      ['agent a', 'agent b', 'skill c', 'agent c'],
    );
    assert.deepEqual(problemsIn(registry, place), [
      'info skills/b/SKILL.md Left out by disabledSkills in Copilot’s settings.',
    ]);
  });

  it('are named on every turn while they cannot be read', async () => {
    const { notices } = await scratch({ '~/.claude/settings.json': '{"enabledPlugins": {' }).scan();
    assert.match(notices.join(), /settings\.json cannot be read/);
  });
});

describe('a plugin', () => {
  const STORE = '~/.copilot/installed-plugins/market';

  it('keeps its entry usable beside another plugin’s of the same name', async () => {
    const place = scratch(entries(`${STORE}/a/skills/review/SKILL.md`, `${STORE}/b/skills/review/SKILL.md`));
    assert.deepEqual(namesIn(await place.scan()), ['b:review', 'review']);
    assert.deepEqual(namesIn(await place.write({ '.context-router.yml': 'exclude: a@market' }).scan()), [
      'review',
    ]);
  });

  it('may be a lone SKILL.md', async () => {
    assert.deepEqual(namesIn(await scratch(entries(`${STORE}/solo/SKILL.md`)).scan()), ['solo']);
  });

  it('loses only the record or the field that is not of the expected form', async () => {
    const place = scratch({
      ...entries(`${CACHE}/a/skills/one/SKILL.md`, `${CACHE}/b/skills/two/SKILL.md`),
      '~/.claude/plugins/installed_plugins.json': {
        plugins: {
          'a@market': [{ scope: 'user' }, { installPath: `${CACHE}/a` }],
          'b@market': [{ installPath: `${CACHE}/b` }],
        },
      },
      [`${CACHE}/b/plugin.json`]: { defaultEnabled: false, commands: { run: { source: './run.md' } } },
    });
    const registry = await place.scan();
    assert.deepEqual(namesIn(registry), ['one']);
    assert.deepEqual(
      registry.diagnostics.map(({ line, message }) => `${line} ${message.split(' is not')[0]}`),
      ['4 plugins.a@market.0', '3 commands'],
    );
  });

  it('keeps its usual folders when its manifest is broken or points outside it', async () => {
    const place = scratch({
      ...entries(`${STORE}/a/skills/one/SKILL.md`, `${STORE}/b/skills/two/SKILL.md`, '~/private/SKILL.md'),
      [`${STORE}/a/plugin.json`]: '{\n"name": }',
      [`${STORE}/b/plugin.json`]: { skills: '../../../../private' },
    });
    const registry = await place.scan();
    assert.deepEqual(namesIn(registry), ['one', 'two']);
    assert.deepEqual(
      problemsIn(registry, place).map((problem) => problem.replace(/ .*market\//, ' ')),
      [
        'warning a/plugin.json:2 Not valid JSON: value expected.',
        'warning b/plugin.json “../../../../private” is not a path in this plugin.',
      ],
    );
  });
});
