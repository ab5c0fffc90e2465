import assert from 'node:assert/strict';
import { deploy, findingsOf, GATED_FILES, hooksIn, runCli, turnsOf } from '../support/hooks';
import { type Files, scratch, skill } from '../support/scratch';

const DEPLOY = '.claude/skills/deploy/SKILL.md';
const PASTED = /Text of deploy/;
const over = (files: Files) => hooksIn(scratch(files));

describe('a skill that only Claude Code can run', () => {
  for (const path of [DEPLOY, '.claude/commands/deploy.md', `~/${DEPLOY}`])
    it(`is named for the Skill tool, from ${path}`, () => {
      const context = over({ [path]: deploy('deploy', {}, ' !`git branch`') }).claude('ship it');
      assert.match(context, /Run the skill deploy with the Skill tool/);
      assert.doesNotMatch(context, PASTED);
    });

  it('is pasted in Copilot, and where Claude Code would not find it', () => {
    const forked = deploy('deploy', { context: 'fork' });
    assert.match(over({ [DEPLOY]: forked }).copilot('ship it'), PASTED);
    assert.match(over({ '.github/skills/deploy/SKILL.md': forked }).claude('ship it'), PASTED);
  });

  it('goes by its folder’s name, and is named again for each new request', () => {
    const { claude, send } = over({ '.claude/skills/ship/SKILL.md': deploy('deploy', { model: 'opus' }) });
    assert.match(claude('ship it'), /Run the skill ship with/);
    send('PostToolUse', { tool_name: 'Skill', tool_input: { skill: 'ship' } });
    assert.match(claude('yes, do it'), /given earlier/);
    assert.match(claude('ship it to staging'), /Run the skill ship with/);
  });
});

describe('a host’s switch', () => {
  it('binds that host alone', () => {
    const ofCopilot = over({
      [DEPLOY]: deploy(),
      '~/.copilot/settings.json': { disabledSkills: ['deploy'] },
    });
    assert.match(ofCopilot.claude('ship it'), PASTED);
    assert.equal(ofCopilot.copilot('ship it'), '');
    for (const settings of [
      { skillOverrides: { deploy: 'off' } },
      { permissions: { deny: ['Skill(deploy)'] } },
    ]) {
      const ofClaude = over({
        [DEPLOY]: deploy(),
        '.claude/settings.json': settings,
        '.context-router.yml': 'always_on: deploy',
      });
      assert.equal(ofClaude.claude('ship it'), '');
      assert.match(ofClaude.copilot('ship it'), PASTED);
    }
  });

  it('withholds a skill with paths in Claude Code until a matching file is named, and then keeps it', () => {
    const { claude, copilot } = over({ [DEPLOY]: deploy('deploy', { paths: 'charts/**' }) });
    assert.equal(claude('ship it with src/a.ts'), '');
    assert.match(copilot('ship it with src/a.ts'), PASTED);
    assert.match(claude('ship it with @charts/api/values.yaml.'), PASTED);
    assert.match(claude('yes, do it'), /given earlier/);
  });
});

describe('what no person typed as a request', () => {
  const files = {
    ...GATED_FILES,
    [DEPLOY]: deploy(),
    '.claude/skills/review-pr/SKILL.md': skill('review-pr', 'Checks one change.', {
      frontMatter: { 'disable-model-invocation': true, mcp_tools: ['github/create_*'] },
      body: 'Text of review-pr.',
    }),
  };

  it('a notification is not routed, and leaves the gate', () => {
    const place = scratch(files);
    const { claude, isRefused } = hooksIn(place);
    claude('review this');
    assert.equal(
      claude(
        '<task-notification>\n<summary>Background command "ship it" completed</summary></task-notification>',
      ),
      '',
    );
    assert.deepEqual(
      ['pull_request_read', 'list_issues'].map((tool) => isRefused(`mcp__github__${tool}`)),
      [false, true],
    );
    assert.equal(turnsOf(place).length, 1);
  });

  it('a slash command gets no rival, and adds only its own tools to the gate', () => {
    const { claude, copilot, isRefused } = over(files);
    claude('triage the inbox');
    assert.equal(claude('/review-pr 12'), '');
    assert.equal(claude('/init ship it'), '');
    assert.deepEqual(
      ['list_issues', 'create_pull_request', 'pull_request_read'].map((tool) =>
        isRefused(`mcp__github__${tool}`),
      ),
      [false, false, true],
    );
    assert.deepEqual(copilot('/review-pr 12').match(/<skill name="[^"]+"/g), ['<skill name="review-pr"']);
    assert.match(claude('/srv/app is ready, ship it'), PASTED);
  });
});

describe('the project of a hook', () => {
  const monorepo = {
    '.git/HEAD': '',
    '.context-router.yml': 'skills: [{ name: lint, triggers: [tidy] }]',
    [DEPLOY]: deploy(),
    'packages/x/.claude/skills/lint/SKILL.md': skill('lint', 'Lints styles.', { body: 'Text of lint.' }),
  };

  it('has every level from the start up to the top of the repository', () => {
    const place = scratch({ ...monorepo, '../.claude/skills/outer/SKILL.md': skill('outer', 'Outside.') });
    const hooks = hooksIn(place, place.path('packages/x'));
    for (const prompt of [hooks.claude, hooks.copilot]) {
      assert.match(prompt('ship it'), PASTED);
      assert.match(prompt('tidy the styles'), /Text of lint/);
    }
    assert.doesNotMatch(runCli(place, ['list', '--cwd', 'packages/x']).stdout, /outer/);
  });

  it('gains a nested folder’s skills in Claude Code once a file there is named', () => {
    const { claude } = over(monorepo);
    assert.equal(claude('tidy src/a.css'), '');
    assert.match(claude('tidy packages/x/a.css'), /Text of lint/);
    assert.match(claude('yes, do it'), /lint, given earlier/);
  });

  it('stays where Claude Code started', () => {
    const place = scratch({ ...monorepo, 'vendor/lib/.git/HEAD': '' });
    place.env.CLAUDE_PROJECT_DIR = place.workspace;
    assert.match(hooksIn(place, place.path('vendor/lib')).claude('ship it'), PASTED);
  });

  it('has the skill folders that Copilot’s environment names', () => {
    const place = scratch({ '~/more/deploy/SKILL.md': deploy() });
    place.env.COPILOT_SKILLS_DIRS = `${place.path('~/none')}, ${place.path('~/more')}`;
    assert.match(hooksIn(place).copilot('ship it'), PASTED);
  });
});

describe('a plugin’s agent', () => {
  it('is advised by the name that Claude Code takes', () => {
    const place = scratch({
      '~/.claude/plugins/installed_plugins.json': { plugins: { 'kit@market': [{ installPath: '~/kit' }] } },
      '~/kit/agents/security-reviewer.md': skill('security-reviewer', 'Audits code for vulnerabilities.'),
      '.context-router.yml':
        'dispatch: { routes: { audit: { triggers: [security audit], agent: security-reviewer } } }',
    });
    assert.match(hooksIn(place).claude('run a security audit of src/login.ts'), /- kit:security-reviewer \(/);
    assert.doesNotMatch(findingsOf(place), /warning/);
  });
});

describe('the record of given text, by Claude Code’s transcript', () => {
  function session() {
    const place = scratch({ [DEPLOY]: deploy() });
    const transcript_path = place.path('~/.claude/projects/one/session.jsonl');
    const lines: object[] = [];
    const add = (line: object, parent = lines.length - 1) => {
      lines.push({
        ...line,
        uuid: `line-${lines.length}.`,
        parentUuid: parent < 0 ? null : `line-${parent}.`,
      });
      place.write({ [transcript_path]: lines.map((each) => JSON.stringify(each)).join('\n') });
    };
    const { claude } = hooksIn(place);
    const ask = (prompt: string) => claude(prompt, { transcript_path });
    const turn = (prompt: string, parent?: number) => {
      const context = ask(prompt);
      add({ type: 'user', entrypoint: 'cli', message: { content: prompt } }, parent);
      add({ type: 'attachment', attachment: { type: 'hook_additional_context', content: [context] } });
      return context;
    };
    return { add, ask, turn };
  }

  it('sends again what an interrupt kept from arriving', () => {
    const { ask, turn } = session();
    ask('ship it');
    assert.match(ask('ship it now'), PASTED);
    turn('hello');
    assert.match(turn('ship it'), PASTED);
    assert.match(turn('ship it again'), /given earlier/);
  });

  it('sends again after a rewind', () => {
    const { turn } = session();
    turn('hello');
    turn('ship it');
    assert.match(turn('ship it', 1), PASTED);
    turn('good morning', 1);
    assert.match(turn('ship it now'), PASTED);
  });

  it('does not for a prompt whose answer was interrupted', () => {
    const { add, turn } = session();
    turn('ship it');
    add({ type: 'user', message: { content: [{ type: 'text', text: '[Request interrupted by user]' }] } });
    assert.match(turn('ship it'), /given earlier/);
  });
});

describe('the record of given text, by Gemini CLI’s transcript', () => {
  for (const [cause, line] of Object.entries({
    'a compression': { $patch: { removeIds: ['first'] } },
    'a new history': { $set: { messages: [] } },
    'a rewind': { $rewindTo: 'first' },
  }))
    it(`sends again after ${cause}`, () => {
      const place = scratch({ [DEPLOY]: deploy() });
      const transcript_path = place.path('~/chat.jsonl');
      const ask = (...lines: object[]): string => {
        place.write({ [transcript_path]: lines.map((each) => JSON.stringify(each)).join('\n') });
        const event = {
          hook_event_name: 'BeforeAgent',
          session_id: 'one',
          prompt: 'ship it',
          transcript_path,
        };
        return JSON.parse(runCli(place, ['hook', 'gemini'], event).stdout).hookSpecificOutput
          .additionalContext;
      };
      const message = {
        id: 'first',
        content: [{ text: ask().replaceAll('<', '&lt;').replaceAll('>', '&gt;') }],
      };
      assert.match(ask(message, { $set: { lastUpdated: '' } }), /given earlier/);
      assert.match(ask(message, line), PASTED);
    });
});
