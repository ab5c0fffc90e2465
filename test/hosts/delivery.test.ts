// What a prompt hook pastes, shortlists and shows.
import assert from 'node:assert/strict';
import { deploy, GATED_FILES, hooksIn, turnsOf } from '../support/hooks';
import { type Files, scratch, skill } from '../support/scratch';

const LIKELY = 'how long is proofing';
const BREAD = skill('bread', 'Bakes bread: feeding a sourdough starter, shaping and proofing.', {
  body: 'Feed daily.',
});

function hookOver(files: Files) {
  const place = scratch(files);
  const hooks = hooksIn(place);
  const prompt = (text: string) => {
    const { hookSpecificOutput, systemMessage } = hooks.send('UserPromptSubmit', { prompt: text });
    return { context: hookSpecificOutput?.additionalContext ?? '', line: systemMessage };
  };
  return { place, prompt, isRefused: hooks.isRefused };
}

describe('what a hook delivers', () => {
  it('is the text of a sure match, and one line for the user', () => {
    const { context, line } = hookOver({ 'skills/deploy/SKILL.md': deploy() }).prompt('ship it');
    assert.match(context, /Text of deploy/);
    assert.match(line, /^Context Router: Loaded deploy \(\d+%\)\.$/);
  });

  it('is one line of a shortlist for a match under the threshold, and the journal says so', () => {
    const config = 'routing: { auto_load_threshold: 100 }';
    const { place, prompt } = hookOver({ 'skills/bread/SKILL.md': BREAD, '.context-router.yml': config });
    const { context, line } = prompt(LIKELY);
    assert.deepEqual([context.includes('Feed daily'), context.match(/^- bread/gm).length], [false, 1]);
    assert.equal(line, 'Context Router: Shortlisted bread.');
    const [{ decision }] = turnsOf(place);
    assert.deepEqual([decision.action, decision.skills, decision.shortlist], ['none', [], ['bread']]);
  });

  it('is only a shortlist under suggest', () => {
    const { prompt } = hookOver({
      'skills/deploy/SKILL.md': deploy(),
      '.context-router.yml': 'routing: { hooks: suggest }',
    });
    const { context } = prompt('ship it');
    assert.deepEqual([/Text of deploy/.test(context), /^- deploy/m.test(context)], [false, true]);
  });

  it('is nothing under observe, which refuses no tool and keeps the journal', () => {
    const config = `${GATED_FILES['.context-router.yml']}routing: { hooks: observe }`;
    const { place, prompt, isRefused } = hookOver({ ...GATED_FILES, '.context-router.yml': config });
    assert.deepEqual(prompt('review this'), { context: '', line: undefined });
    assert.equal(isRefused('mcp__github__delete_repository'), false);
    assert.deepEqual(
      turnsOf(place).map(({ observed, decision }) => [observed, decision.skills[0].name]),
      [[true, 'pr-review']],
    );
  });

  it('is a long skill’s core, and the line says that', () => {
    const more = `\n\n## Detail\n\n${'More words. '.repeat(1_000)}`;
    const { line } = hookOver({ 'skills/deploy/SKILL.md': deploy('deploy', {}, more) }).prompt('ship it');
    assert.match(line, /deploy \(\d+%, cut to its core\)/);
  });

  it('shows no line for a skill that is always on and was given earlier', () => {
    const { prompt } = hookOver({
      'skills/bread/SKILL.md': BREAD,
      '.context-router.yml': 'always_on: bread',
    });
    assert.match(prompt('good morning').line, /Loaded bread/);
    assert.equal(prompt('good evening').line, undefined);
  });
});
