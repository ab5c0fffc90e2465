import assert from 'node:assert/strict';
import { skill } from '../../support/scratch';
import { library, type Skills, TEAM } from './selecting';

const REVIEWERS: Skills = {
  'code-reviewer': 'Reviews code for bugs, style and maintainability.',
  'review-code': 'Performs a thorough code review and reports findings by severity.',
  'python-reviewer': 'Reviews Python code for idioms and typing.',
};

describe('selection among skills that do the same job', () => {
  const reviewers = (routing: object = {}) => library({ ...REVIEWERS, release: TEAM.release }, { routing });

  it('loads one, a generalist, and does not ask', async () => {
    const { picks } = (await reviewers()).select('review my code');
    assert.equal(picks.length, 1);
    assert.notEqual(picks[0].name, 'python-reviewer');
    assert.ok(picks[0].confidence >= 80);
  });

  it('follows specialty, then the file in play', async () => {
    const { loads } = await reviewers();
    assert.deepEqual(loads('review my Python code'), ['python-reviewer']);
    assert.deepEqual(loads('review my code', ['app/main.py']), ['python-reviewer']);
  });

  it('follows priority_order, unless a context rule applies', async () => {
    for (const [first, second] of [
      ['review-code', 'code-reviewer'],
      ['code-reviewer', 'review-code'],
    ]) {
      const { loads } = await reviewers({
        priority_order: [first],
        context_rules: [{ file_pattern: '*.tsx', prefer: [second, first] }],
      });
      assert.deepEqual(loads('review my code'), [first]);
      assert.deepEqual(loads('review my code', ['src/App.tsx']), [second]);
    }
  });

  it('offers them all in ask mode, and loads a lone match', async () => {
    const { select, loads } = await reviewers({ mode: 'ask' });
    assert.deepEqual(select('review my code').options.toSorted(), Object.keys(REVIEWERS).toSorted());
    assert.deepEqual(loads('deploy to production'), ['release']);
  });

  it('takes a skill before a command', async () => {
    const command = { '.claude/commands/aaa.md': skill('aaa', 'Bakes sourdough bread.') };
    assert.deepEqual(
      (await library({ zzz: 'Bakes sourdough bread.' }, {}, command)).loads('bake sourdough bread'),
      ['zzz'],
    );
  });

  it('asks between rival stacks, until a file settles it or the mode forbids it', async () => {
    const stacks = {
      'react-testing': 'Writes component tests for React.',
      'vue-testing': 'Writes component tests for Vue.',
    };
    const { select, loads } = await library(stacks);
    assert.equal(select('write component tests').action, 'ask');
    assert.deepEqual(loads('write component tests', ['Cart.vue']), ['vue-testing']);
    assert.equal(
      (await library(stacks, { routing: { mode: 'auto' } })).loads('write component tests').length,
      1,
    );
  });
});

it('loads, assumes or offers by the thresholds', async () => {
  const request = 'which query plans are missing indexes';
  const under = async (routing: object) => (await library(TEAM, { routing })).select(request);
  const [{ confidence }] = (await under({})).candidates;
  const sure = await under({ auto_load_threshold: confidence, disambiguation_threshold: confidence });
  const unsure = await under({ auto_load_threshold: confidence + 1, disambiguation_threshold: confidence });
  assert.deepEqual([sure.action, sure.assumed], ['load', []]);
  assert.deepEqual([unsure.action, unsure.assumed], ['load', ['sql-tuning']]);
  const doubtful = await under({ disambiguation_threshold: confidence + 1 });
  assert.deepEqual([doubtful.action, doubtful.offer], ['none', 'sql-tuning']);
});
