// A new user's first hour: the packed tarball, installed outside the checkout, and the real hosts.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { git } from '../support/hooks';
import { claude } from '../support/hosts/claude';
import { codex } from '../support/hosts/codex';
import { copiesIn, needsHost } from '../support/hosts/host';
import { scratch, skill } from '../support/scratch';

const REQUEST = 'review the inbox';
const SKILLS = {
  'pr-review': skill('pr-review', 'Reviews a pull request.', {
    frontMatter: { triggers: ['review'] },
    body: 'Read the whole diff.',
  }),
  triage: skill('triage', 'Sorts new issues by urgency.', { body: 'Label each issue.' }),
};

describe('a newcomer with the tarball', () => {
  needsHost(claude);
  needsHost(codex);

  it('replays old transcripts, sets up, sees the line, corrects it, and sees the correction hold', async () => {
    const files = Object.entries(SKILLS).map(([name, text]) => [`.claude/skills/${name}/SKILL.md`, text]);
    const place = scratch(Object.fromEntries(files)).withResident().link('.agents/skills', '.claude/skills');
    git(place, 'init');
    const run = (program: string, args: string[], cwd = place.workspace) =>
      execFileSync(program, args, { cwd, env: place.env, encoding: 'utf8', stdio: 'pipe' });
    const tarball = run(
      'npm',
      ['pack', '--silent', '--ignore-scripts', '--pack-destination', place.root],
      join(import.meta.dirname, '../..'),
    );
    run('npm', [
      'install',
      '--global',
      '--offline',
      '--prefix',
      place.path('~/npm'),
      join(place.root, tarball.trim().split('\n').at(-1)),
    ]);
    const router = (...args: string[]) => run(place.path('~/npm/bin/context-router'), args);

    const steps = [{ name: 'Skill', input: { skill: 'pr-review' } }];
    await claude.turn(place, 'review pull request 7', { steps, args: ['--allowedTools', 'Skill'] });
    await claude.turn(place, '/triage the zebrafish pile', { resume: true });
    await claude.turn(place, '/compact', { resume: true });
    await codex.turn(place, 'review pull request 8', {
      steps: [{ name: 'exec_command', input: { cmd: 'cat .agents/skills/pr-review/SKILL.md' } }],
    });
    await codex.turn(place, '$triage the aquarium', { resume: true });
    assert.match(
      router('replay'),
      /^4 prompts in 2 conversations with Claude Code and Codex[^]*Of 4 such prompts: 2 loaded, 0 shortlisted, 2 missed/,
    );

    router('setup', '--yes', 'claude');
    assert.match((await claude.turn(place, REQUEST)).printed, /Context Router: Loaded pr-review/);
    assert.match(router('feedback', 'wrong', '--skill', 'triage'), /is now an example of triage/);
    const corrected = await claude.turn(place, REQUEST);
    assert.match(corrected.printed, /Context Router: Loaded triage/);
    assert.deepEqual(
      [copiesIn(corrected, 'Label each issue.'), copiesIn(corrected, 'Read the whole diff.')],
      [1, 0],
    );
  });
});
