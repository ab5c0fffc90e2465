// The hook alone, on events as Claude Code sends them. `realClaude.test.ts` runs Claude Code itself.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { readFaults } from '../../src/state/faults';
import { GATED_FILES, runCli, storeOf, turnsOf } from '../support/hooks';
import { type Files, scratch, skill } from '../support/scratch';

function conversationIn(files: Files = {}) {
  const place = scratch({ ...GATED_FILES, ...files });
  const send = (hook_event_name: string, fields: object) => {
    const event = { hook_event_name, session_id: 'one', cwd: place.path('src/deep'), ...fields };
    const { status, stdout, stderr } = runCli(place, ['hook', 'claude'], event);
    assert.deepEqual([status, stderr], [0, '']);
    return JSON.parse(stdout);
  };
  return {
    place,
    send,
    prompt: (prompt: string): string =>
      send('UserPromptSubmit', { prompt }).hookSpecificOutput?.additionalContext ?? '',
    tool: (tool_name: string, tool_input = {}) => send('PreToolUse', { tool_name, tool_input }),
  };
}

describe('the Claude Code hook', () => {
  it('adds a skill once, and again after an edit or a compaction', () => {
    const { place, send, prompt } = conversationIn();
    assert.deepEqual(send('UserPromptSubmit', { prompt: 'good morning' }), {});
    assert.match(prompt('review this'), /Read the whole diff/);
    assert.match(prompt('review that'), /pr-review, given earlier, applies/);
    place.write({
      '.github/skills/pr-review/SKILL.md': skill('pr-review', 'Reviews.', { body: 'Be kind.' }),
    });
    assert.match(prompt('review more'), /Be kind/);
    send('SessionStart', { source: 'compact' });
    assert.match(prompt('review again'), /Be kind/);
    assert.doesNotMatch(prompt('/triage the inbox'), /Label each issue/);
  });

  it('sends a skill again for new arguments, but not for a follow-up or a slash call', () => {
    const { prompt } = conversationIn({
      '.github/skills/triage/SKILL.md': skill('triage', 'Sorts issues.', { body: 'Label: $ARGUMENTS' }),
    });
    assert.match(prompt('triage issue 12'), /Label: triage issue 12/);
    assert.match(prompt('yes, do it'), /given earlier/);
    assert.match(prompt('triage issue 13'), /Label: triage issue 13/);
    assert.equal(prompt('/triage issue 14'), '');
  });

  it('counts a skill that the model loads as given only once the call has run', () => {
    const { send, prompt, tool } = conversationIn();
    tool('Skill', { skill: 'pr-review' });
    assert.deepEqual(send('PostToolUse', { tool_name: 'Skill', tool_input: { skill: 'triage' } }), {});
    assert.match(prompt('review this'), /Read the whole diff/);
    assert.match(prompt('triage the inbox'), /triage, given earlier/);
  });

  it('opens no tool for a load that a conflict bars, and does not advise that load', () => {
    const config = `${GATED_FILES['.context-router.yml']}always_on: pr-review\nconflicts: [pr-review, triage]`;
    const { prompt, tool } = conversationIn({ '.context-router.yml': config });
    prompt('good morning');
    tool('mcp__context-router__router_load_skill', { name: 'triage' });
    const reason = tool('mcp__github__list_issues').hookSpecificOutput?.permissionDecisionReason;
    assert.match(reason, /The user can assign it/);
  });

  it('falls back to the core and the path, and journals what it really gave', () => {
    const body = `## Rules\n\nBe brief.\n\n## Detail\n\n${'A long sentence about diffs.\n\n'.repeat(900)}`;
    const { place, prompt } = conversationIn({
      '.github/skills/pr-review/SKILL.md': skill('pr-review', 'Reviews.', { body }),
    });
    const context = prompt('review this');
    assert.ok(context.length <= 10_000);
    assert.ok(
      context.includes('Be brief.') && context.includes(place.path('.github/skills/pr-review/SKILL.md')),
    );
    const { skills, budget } = turnsOf(place)[0]!.decision;
    assert.deepEqual([skills[0]?.level, budget.used], [1, skills[0]?.tokens]);
    assert.doesNotMatch(prompt('review that'), /Be brief/);
  });

  it('gives a short list in place of a question, and leaves no question open', () => {
    const rules = ['pr-review', 'triage']
      .map((name) => `  - { name: ${name}, triggers: [inbox] }\n`)
      .join('');
    const { place, prompt } = conversationIn({
      '.context-router.yml': `routing: { mode: ask }\nskills:\n${rules}`,
    });
    const context = prompt('inbox');
    assert.match(context, /- pr-review \(/);
    assert.match(context, /- triage \(/);
    assert.equal(prompt('A'), '');
    assert.equal(turnsOf(place).at(-1)?.request, 'A');
  });

  it('applies pins, and tells the user of a broken config', async () => {
    const { place, send } = conversationIn({ '.context-router.yml': 'skills: [' });
    await storeOf(place).changePins(() => [{ name: 'triage', level: 2 }]);
    const answer = send('UserPromptSubmit', { prompt: 'good morning' });
    assert.match(answer.hookSpecificOutput.additionalContext, /Label each issue/);
    assert.match(answer.systemMessage, /context-router\.yml/);
  });

  it('refuses only unassigned MCP tools, and closes the gate when the subject changes', () => {
    const { place, prompt, tool } = conversationIn({ '.mcp.json': { mcpServers: { github: {} } } });
    const verdictOn = (name: string) => tool(name).hookSpecificOutput?.permissionDecision;
    prompt('review this');
    assert.deepEqual(turnsOf(place)[0]?.decision.gating.stoppedServers, []);
    for (const name of ['mcp__github__pull_request_read', 'Bash', 'mcp__ide__getDiagnostics'])
      assert.deepEqual(tool(name), {});
    assert.equal(verdictOn('mcp__github__list_issues'), 'deny');
    assert.deepEqual(tool('mcp__context-router__router_load_skill', { name: 'Triage' }), {});
    prompt('yes, do it');
    assert.equal(verdictOn('mcp__github__list_issues'), undefined);
    prompt('what is the capital of Peru?');
    assert.deepEqual(
      ['list_issues', 'pull_request_read'].map((name) => verdictOn(`mcp__github__${name}`)),
      ['deny', 'deny'],
    );
  });

  it('gates nothing unless the config says strict outright', () => {
    const config = GATED_FILES['.context-router.yml'].replace('tools: { gating: strict }', '');
    const { prompt, tool } = conversationIn({ '.context-router.yml': config });
    prompt('review this');
    assert.deepEqual(tool('mcp__github__delete_repository'), {});
  });

  it('has no opinion on a fault, and records it', () => {
    const place = scratch();
    const runs = [
      runCli(place, ['hook', 'claude'], '{"prompt": "a secret'),
      runCli(place, ['hook', 'claude'], { hook_event_name: 'UserPromptSubmit', session_id: 'one' }),
      runCli(place, ['hook', 'cursor'], {}),
      runCli(place, ['hook', 'copilot', '--fast'], {}),
    ];
    assert.deepEqual(
      runs.map(({ status, stdout }) => [status, stdout]),
      Array(4).fill([0, '{}\n']),
    );
    const faults = readFaults(place.folders.state);
    assert.equal(faults.length, 4);
    assert.doesNotMatch(JSON.stringify(faults), /secret/);
  });

  it('runs as set-up writes it, from an awkward folder and with no node on the path', function () {
    if (process.platform !== 'linux') this.skip();
    const place = scratch(GATED_FILES);
    place.env.XDG_DATA_HOME = place.path('~/it\'s "my" $data');
    runCli(place, ['setup', '--yes', 'claude']);
    const { hooks } = JSON.parse(readFileSync(place.path('.claude/settings.local.json'), 'utf8'));
    const input = JSON.stringify({
      hook_event_name: 'UserPromptSubmit',
      session_id: 'one',
      cwd: place.workspace,
      prompt: 'review this',
    });
    const run = () =>
      spawnSync('/bin/sh', ['-c', hooks.UserPromptSubmit[0].hooks[0].command], {
        env: { ...place.env, PATH: place.home },
        input,
        encoding: 'utf8',
      });
    assert.match(run().stdout, /Read the whole diff/);
    place.remove(place.env.XDG_DATA_HOME);
    assert.equal(run().status, 0);
  });
});
