import assert from 'node:assert/strict';
import { GATED_FILES, runCli } from '../../support/hooks';
import { type Files, scratch } from '../../support/scratch';

const linesOf = (...lines: object[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');
let clock = 0;
const codexLine = (type: string, payload: object) => ({ timestamp: String(clock++), type, payload });
const meta = (id: string, more = {}) => codexLine('session_meta', { id, ...more });
const typed = (message: string) => codexLine('event_msg', { type: 'user_message', message });

function replayed(files: Files) {
  const place = scratch({ ...GATED_FILES, ...files });
  const { stdout, stderr } = runCli(place, ['replay', '--json', '--export', 'out.jsonl']);
  const samples = /Wrote/.test(stderr)
    ? place
        .read('out.jsonl')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    : [];
  return {
    prompts: JSON.parse(stdout).prompts,
    samples: samples.map(({ query, expect }) => `${query}: ${expect}`),
    stderr,
  };
}

/** A Zstandard frame of one block that is stored as it is. */
function zstdOf(text: string) {
  const content = Buffer.from(text);
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0]);
  header.writeUIntLE((content.length << 3) | 1, 6, 3);
  return Buffer.concat([header, content]);
}

describe('a transcript', () => {
  it('of Claude Code has a prompt that was typed mid-turn', () => {
    const queued = (prompt: string, commandMode: string) => ({
      type: 'attachment',
      uuid: prompt,
      attachment: { type: 'queued_command', prompt, commandMode },
    });
    const lines = linesOf(
      { type: 'user', uuid: 'a', message: { content: 'rename the variable' } },
      queued('then sort the new bug reports', 'prompt'),
      queued('The build has ended', 'task-notification'),
      {
        type: 'assistant',
        message: { content: [{ type: 'tool_use', name: 'Skill', input: { skill: 'triage' } }] },
      },
    );
    assert.deepEqual(replayed({ '~/.claude/projects/a/a.jsonl': lines }).samples, [
      'then sort the new bug reports: triage',
    ]);
  });

  for (const input of [
    'await tools.exec_command({cmd: "cat .github/skills/triage/SKILL.md"})',
    'await tools.mcp__context_router__router_load_skill({ name: "triage" })',
  ])
    it(`of Codex has a skill that a script loads: ${input.slice(12, 30)}`, () => {
      const lines = linesOf(
        meta('a'),
        typed('sort the inbox'),
        codexLine('response_item', { type: 'custom_tool_call', name: 'exec', input }),
      );
      assert.deepEqual(replayed({ '~/.codex/sessions/a.jsonl': lines }).samples, ['sort the inbox: triage']);
    });

  it('of Codex counts once what a fork repeats, and again what was typed again', () => {
    const { prompts } = replayed({
      '~/.codex/archived_sessions/a.jsonl': linesOf(meta('a'), typed('one'), typed('one')),
      '~/.codex/sessions/b.jsonl': linesOf(
        meta('b', { forked_from_id: 'a' }),
        meta('a'),
        typed('one'),
        typed('one'),
        typed('two'),
      ),
      '~/.codex/sessions/c.jsonl': linesOf(meta('c', { forked_from_id: 'b' }), typed('one'), typed('three')),
      '~/.codex/sessions/d.jsonl': linesOf(
        meta('d', { forked_from_id: 'a', history_base: { thread_id: 'a' } }),
        typed('one'),
      ),
    });
    assert.equal(prompts, 5);
  });

  it('of Codex is read when it is compressed, or else counted', () => {
    const lines = linesOf(meta('a'), typed('one'), typed('two'), typed('three'));
    const { prompts, stderr } = replayed({
      '~/.codex/sessions/a.jsonl.zst': zstdOf(lines),
      '~/.codex/sessions/b.jsonl.zst': 'not compressed at all',
      '~/.codex/sessions/c.jsonl.zst': Buffer.concat([zstdOf(lines), Buffer.alloc(70_000, 1)]),
    });
    assert.equal(prompts, 3);
    assert.match(stderr, /Skipped .*b\.jsonl\.zst/);
  });
});
