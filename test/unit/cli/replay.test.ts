// On transcripts in the hosts' forms. `test/hosts/newcomer.test.ts` replays ones that the real hosts wrote.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { GATED_FILES, runCli, turnsOf } from '../../support/hooks';
import { holdsWord, scratch, skill } from '../../support/scratch';

const MISSED = 'tidy the zebrafish pile';
const lines = (...items: unknown[]) =>
  items.map((item) => (typeof item === 'string' ? item : JSON.stringify(item))).join('\n');
const user = (content: unknown, more = {}) => ({
  type: 'user',
  uuid: crypto.randomUUID(),
  message: { role: 'user', content },
  ...more,
});
const invoking = (name: string) => ({
  type: 'assistant',
  message: { content: [{ type: 'tool_use', name: 'Skill', input: { skill: name } }] },
});
const event = (message: string) => ({ type: 'event_msg', payload: { type: 'user_message', message } });

const REVIEW = user('review\u2028this');
const CLAUDE = lines(
  REVIEW,
  invoking('pr-review'),
  user([{ type: 'tool_result', tool_use_id: '1', content: 'triage' }]),
  user('triage', { isMeta: true }),
  user('triage', { isSidechain: true }),
  user('<task-notification>triage</task-notification>'),
  user('<command-name>/model</command-name><command-args>triage</command-args>'),
  '{"type":"user","message":{"content":"tria',
  user([
    { type: 'text', text: '<ide_selection>triage</ide_selection>' },
    { type: 'text', text: MISSED },
  ]),
  invoking('triage'),
);

function newcomer(files = {}) {
  const place = scratch({
    ...GATED_FILES,
    'skills/ferns/SKILL.md': skill('ferns', 'Keeps ferns alive.'),
    '~/.claude/projects/app/one.jsonl': CLAUDE,
    '~/.claude/projects/app/fork.jsonl': lines(REVIEW, invoking('pr-review')),
    '~/.codex/sessions/2026/one.jsonl': lines({ type: 'session_meta', payload: {} }, event('good morning')),
    '~/.codex/sessions/2026/child.jsonl': lines(
      { type: 'session_meta', payload: { source: { subagent: 'review' } } },
      event('triage'),
    ),
    ...files,
  });
  return { place, run: (...args: string[]) => runCli(place, args) };
}

describe('replay', () => {
  it('counts each typed prompt once, against what was invoked, and keeps nothing', () => {
    const { place, run } = newcomer();
    const { prompts, hosts, skills, agreement, neverUsed, tornLines } = JSON.parse(
      run('replay', '--json').stdout,
    );
    assert.deepEqual(
      { prompts, hosts, skills, agreement, neverUsed, tornLines },
      {
        prompts: 3,
        hosts: { 'Claude Code': 2, Codex: 1 },
        skills: [{ name: 'pr-review', prompts: 1 }],
        agreement: { loaded: 1, shortlisted: 0, missed: 1 },
        neverUsed: ['ferns'],
        tornLines: 1,
      },
    );
    const summary = run('replay').stdout.split('\n');
    assert.ok(summary.length <= 24 && summary.every((line) => line.length <= 100));
    assert.match(summary.join(), /what was invoked, not what was right/);
    rmSync(place.path('~/.claude/projects'), { recursive: true });
    assert.deepEqual([turnsOf(place), holdsWord(place, 'zebrafish')], [[], false]);
  });

  it('reads a transcript with a byte order mark and Windows line ends as any other', () => {
    const { run } = newcomer({
      'saved.jsonl': `\uFEFF${CLAUDE.replaceAll('\n', '\r\n')}`,
      'plain.jsonl': CLAUDE,
    });
    assert.equal(run('replay', 'saved.jsonl').stdout, run('replay', 'plain.jsonl').stdout);
  });

  it('names a file whose format it does not know, and one that is not there', () => {
    const { run } = newcomer({ 'other.jsonl': '{"role":"human"}' });
    const unknown = run('replay', 'other.jsonl');
    assert.deepEqual(
      [unknown.status, /other.jsonl: Its format is not known/.test(unknown.stderr)],
      [1, true],
    );
    assert.match(run('replay', 'absent').stderr, /absent cannot be read. It does not exist/);
  });

  it('exports what eval reads, but not over a transcript', () => {
    const { place, run } = newcomer({ 'plain.jsonl': CLAUDE });
    assert.equal(run('replay', 'plain.jsonl', '--export', 'plain.jsonl').status, 1);
    assert.equal(readFileSync(place.path('plain.jsonl'), 'utf8'), CLAUDE);
    run('replay', '--export', 'labelled.jsonl');
    assert.match(run('eval', 'labelled.jsonl').stdout, /zebrafish.*expected triage[^]*50% of 2 prompts/);
  });

  it('takes a prompt that starts with a tag for typed, and learns neither thanks nor another project’s prompts', () => {
    const { place, run } = newcomer({
      'odd/one.jsonl': lines(user('<my-button> has no label'), user('thanks'), invoking('triage')),
      'odd/two.jsonl': lines(user(MISSED, { cwd: '/no/such/project' }), invoking('triage')),
      'kept.jsonl': 'mine',
    });
    const { stdout, stderr } = run('replay', 'odd', '--learn', '--yes');
    assert.match(stdout + stderr, /^3 prompts[^]*1 transcript whose project is gone[^]*nothing new to learn/);
    run('replay', 'odd/one.jsonl', '--export', 'kept.jsonl');
    assert.equal(readFileSync(place.path('kept.jsonl'), 'utf8'), 'mine');
  });

  it('learns only on the user’s word, and can undo that', () => {
    const { run } = newcomer();
    const missed = () => JSON.parse(run('replay', '--json').stdout).agreement.missed;
    assert.match(
      run('replay', '--learn').stderr,
      /On offer: “tidy the zebrafish pile” as an example of triage/,
    );
    assert.equal(missed(), 1);
    run('replay', '--learn', '--yes');
    assert.equal(missed(), 0);
    assert.match(run('feedback', 'undo').stdout, /Took 1 lesson out/);
    assert.equal(missed(), 1);
  });
});
