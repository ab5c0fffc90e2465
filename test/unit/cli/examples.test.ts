import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { CLI, runCli, turnsOf } from '../../support/hooks';
import { scratch, skill } from '../../support/scratch';

const REQUEST = 'my loaf came out like a brick';
/** Stands in for an agent whose own prompt hook calls the router. */
const AGENT = `
const prompt = require('fs').readFileSync(0, 'utf8');
const [, name] = /<skill name="(.+?)"/.exec(prompt);
require('fs').appendFileSync('asked.txt', name + '\\n');
const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: '1', prompt });
require('child_process').execFileSync(process.execPath, [${JSON.stringify(CLI)}, 'hook', 'claude'], { input });
console.log(name === 'bread' ? 'Sure [as asked]:\\n\`\`\`json\\n${JSON.stringify([REQUEST])}\\n\`\`\`' : 'I cannot.');`;

function library(files = {}) {
  const place = scratch({
    'skills/bread/SKILL.md': skill('bread', 'Bakes sourdough.', {
      body: '"; touch injected; $(touch injected)',
    }),
    'skills/ferns/SKILL.md': skill('ferns', 'Keeps ferns alive.'),
    'the agent.cjs': AGENT,
    ...files,
  });
  const run = (...args: string[]) => runCli(place, args);
  const routed = () => JSON.parse(run('route', '--json', REQUEST).stdout).skills.map(({ name }) => name);
  return { place, run, routed, write: () => run('examples', '--command', 'node "the agent.cjs"') };
}

describe('examples', () => {
  it('are written by the user’s command, which sets off no hook and gets the text as input alone', () => {
    const { place, routed, write } = library();
    assert.match(
      write().stderr,
      /takes 2 model requests[^]*ferns: the reply is not a JSON list[^]*Saved examples for 1 skill, and skipped 1/,
    );
    assert.deepEqual([turnsOf(place), existsSync(place.path('injected')), routed()], [[], false, ['bread']]);
  });

  it('are asked for again only where there are none, or the skill has changed', () => {
    const { place, routed, write } = library();
    write();
    write();
    place.write({ 'skills/bread/SKILL.md': skill('bread', 'Bakes rye.') });
    assert.deepEqual(routed(), []);
    write();
    assert.equal(readFileSync(place.path('asked.txt'), 'utf8'), 'bread\nferns\nferns\nbread\nferns\n');
  });

  it('reports a command that fails', () => {
    const { status, stderr } = library().run('examples', '--command', 'node -e "process.exit(3)"');
    assert.deepEqual([status, /bread: the command failed with status 3/.test(stderr)], [1, true]);
  });

  it('are imported, less each line that is wrong', () => {
    const rows = [
      { skill: 'bread', examples: [REQUEST] },
      { skill: 'fern', examples: ['dry'] },
      { skill: 'ferns' },
    ];
    const { place, run, routed } = library({
      'rows.jsonl': `\uFEFF${rows.map((row) => JSON.stringify(row)).join('\r\n')}`,
    });
    assert.match(
      run('examples', '--import', 'rows.jsonl').stderr,
      /Line 2: .*Did you mean “ferns”[^]*Line 3 is not of the form[^]*for 1 skill/,
    );
    place.write({ 'skills/bread/SKILL.md': skill('bread', 'Bakes rye.') });
    assert.deepEqual(routed(), ['bread']);
  });
});
