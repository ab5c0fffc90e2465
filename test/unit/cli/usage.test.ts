import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { GATED_FILES, hooksIn, runCli, storeOf } from '../../support/hooks';
import { holdsWord, scratch } from '../../support/scratch';

const MISSED = 'tidy the zebrafish pile';

function session() {
  const place = scratch(GATED_FILES);
  const run = (...args: string[]) => runCli(place, args);
  return {
    place,
    run,
    json: (...args: string[]) => JSON.parse(run(...args, '--json').stdout),
    ...hooksIn(place),
  };
}

describe('seeing and teaching from the command line', () => {
  it('lists a hook’s turns, oldest first, and says why a skill did not load', () => {
    const { run, json, claude } = session();
    claude('review this');
    claude(MISSED);
    assert.deepEqual(
      json('history').map(({ request, decision }) => [request, decision.action]),
      [
        ['review this', 'load'],
        [MISSED, 'none'],
      ],
    );
    assert.match(
      run('history', 'pr-review').stdout,
      /^This workspace\n\n\w{8} claude {2}“review this”\n {2}Loaded pr-review[^\n]*\n$/,
    );
    assert.match(run('why', 'triage').stdout, /Not loaded[^]*Pin it with context-router load triage/);
    assert.deepEqual(
      json('list', 'ISSUES', 'new').map(({ name }) => name),
      ['triage'],
    );
  });

  it('pins a skill for the next prompt, and releases it', () => {
    const { run, claude } = session();
    assert.match(run('load', 'triage', '1').stdout, /Pinned triage at level 1/);
    assert.match(claude('good morning'), /Label each issue/);
    assert.match(run('reset').stdout, /Unloaded triage/);
    const { status, stderr } = run('unload', 'triage');
    assert.deepEqual([status, /not loaded/.test(stderr)], [1, true]);
  });

  it('holds a correction in the same conversation, and undoes it to the byte', () => {
    const { place, run, json, claude } = session();
    const request = 'review the inbox';
    assert.match(claude(request), /Read the whole diff/);
    assert.match(
      run('feedback', 'wrong', '--skill', 'triage').stdout,
      /example of triage, and a counter-example of pr-review\.\n$/,
    );
    assert.deepEqual(claude(request).match(/pr-review|Label each issue/g), ['Label each issue']);

    assert.match(
      run('feedback', 'undo').stdout,
      /Took back the verdict on “review the inbox”, and its lesson/,
    );
    assert.equal(readFileSync(place.path('.context-router.yml'), 'utf8'), GATED_FILES['.context-router.yml']);
    assert.equal(json('stats').metrics.overall.wrong, 0);
    assert.equal(run('feedback', 'undo').status, 1);
  });

  it('teaches nothing without a skill, and replaces an earlier lesson for that turn', () => {
    const { place, run, claude } = session();
    claude('review the inbox');
    assert.match(run('feedback', 'wrong').stderr, /--skill NAME/);
    assert.ok(!existsSync(place.path('~/.context-router.yml')));
    assert.match(run('feedback', 'wrong', '--no-skill').stdout, /now loads no skill/);
    run('feedback', 'right');
    assert.ok(!existsSync(place.path('~/.context-router.yml')));
  });

  it('keeps a lesson through the same verdict, and says when another replaces it', () => {
    const { run, claude } = session();
    claude(MISSED);
    run('feedback', 'wrong', '--skill', 'triage');
    run('feedback', 'wrong');
    assert.match(run('feedback', 'wrong', '--skill', 'pr-review').stdout, /no longer an example of triage/);
    assert.match(run('feedback', 'right').stdout, /earlier lesson is taken back/);
  });

  it('revives no lesson when lessons are undone out of order', () => {
    const { place, run, json, claude } = session();
    for (const name of ['triage', 'pr-review']) {
      claude(MISSED);
      run('feedback', 'wrong', '--skill', name);
    }
    run('feedback', 'undo', '--turn', json('history')[0].id);
    run('feedback', 'undo');
    assert.equal(readFileSync(place.path('.context-router.yml'), 'utf8'), GATED_FILES['.context-router.yml']);
  });

  it('lets a lesson beat the trigger and intent of a skill that was only shortlisted', () => {
    const { place, run, claude } = session();
    place.write({
      '.context-router.yml':
        'skills: [{ name: pr-review, triggers: [review this PR, PR], intent_categories: code-quality }]\nrouting: { hooks: suggest }',
    });
    claude('review this PR');
    assert.doesNotMatch(run('feedback', 'wrong', '--skill', 'triage').stdout, /still/);
    assert.equal(/^- (\S+)/m.exec(claude('review this PR'))[1], 'triage');
  });

  it('refuses a verdict with no turn or an unknown skill, and counts none', () => {
    const { run, json, claude } = session();
    assert.equal(run('feedback', 'right').status, 1);
    claude('review this');
    assert.match(run('feedback', 'wrong', '--skill', 'triag').stderr, /Did you mean “triage”/);
    assert.deepEqual([run('feedback', 'maybe').status, json('history')[0].verdict], [2, undefined]);
  });

  it('offers the lesson where the model loads what the router missed, until it is taught', () => {
    const { run, json, claude, send } = session();
    claude(MISSED);
    send('PostToolUse', { tool_name: 'Skill', tool_input: { skill: 'triage' } });
    claude('review this');
    send('PostToolUse', { tool_name: 'Skill', tool_input: { skill: 'pr-review' } });
    const { lessons, loaded, tokens } = json('stats');
    assert.deepEqual(
      [lessons.map(({ skill, by }) => [skill, by]), loaded],
      [[['triage', 'model']], [{ name: 'pr-review', turns: 1 }]],
    );
    assert.ok(tokens.listing > tokens.router && tokens.router > 0);

    run(
      ...run('stats')
        .stdout.match(/feedback wrong .*/)[0]
        .split(' '),
    );
    assert.deepEqual(json('stats').lessons, []);
    assert.match(claude(MISSED), /triage, given earlier, applies/);
  });

  it('leaves no word of a request on disk with storage off, bar a lesson that is not undone', () => {
    const { place, run, claude, send } = session();
    storeOf(place).setStoresRequests(false);
    claude(MISSED);
    send('PostToolUse', { tool_name: 'Skill', tool_input: { skill: 'triage' } });
    for (const args of [
      ['history'],
      ['why', 'triage'],
      ['stats'],
      ['load', 'triage'],
      ['reset'],
      ['feedback', 'wrong'],
    ])
      assert.equal(run(...args).status, 0, args[0]);
    assert.match(run('feedback', 'wrong', '--skill', 'triage').stderr, /--request/);
    assert.equal(holdsWord(place, 'zebrafish'), false);
    run('feedback', 'wrong', '--skill', 'triage', '--request', MISSED);
    assert.equal(holdsWord(place, 'zebrafish'), true);
    run('feedback', 'undo');
    assert.equal(holdsWord(place, 'zebrafish'), false);
  });
});
