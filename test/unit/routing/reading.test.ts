import assert from 'node:assert/strict';
import fc from 'fast-check';
import { intentsOf } from '../../../src/routing/ranking/declared';
import { readRequest } from '../../../src/routing/request/reading';
import { wordingOf } from '../../../src/routing/request/wording';

const read = (text: string, files: string[] = [], attachedText?: string) =>
  readRequest(wordingOf({ text, files, attachedText }));
const ownWordsOf = (text: string) => wordingOf({ text, files: [] }).own;
const weights = (text: string) =>
  Object.fromEntries(read(text).query.words.map(({ word, weight }) => [word.text, weight]));

describe('reading a request', () => {
  it('finds verbs, intents, entities and technologies', () => {
    const link = 'https://github.com/acme/shop/pull/12';
    const reading = read(`Review ${link} and fix UserCard in src\\ui\\card.tsx`, ['api/main.go']);
    const { found, files } = reading;
    assert.deepEqual(found.verbs, ['review', 'fix']);
    assert.deepEqual(intentsOf(reading), ['code-quality']);
    assert.deepEqual(found.entities, ['src\\ui\\card.tsx', link, 'UserCard']);
    assert.deepEqual(found.technologies.toSorted(), ['golang', 'react', 'typescript']);
    assert.deepEqual(files, ['api/main.go', 'src/ui/card.tsx']);
  });

  it('reads technologies from a pasted diff, and takes Next.js for no file', () => {
    const { found, files } = read('port this to Next.js\n```\n--- a/app.py\n+++ b/app.py\n```');
    assert.deepEqual(files, ['app.py']);
    assert.ok(found.technologies.includes('python'));
  });

  for (const [text, negated] of [
    ["don't deploy, just review", ['deploy']],
    ['Don’t deploy just review', ['deploy']],
    ['review it but do not merge', ['merge']],
    ['review it without running the tests', ['running the tests']],
    ['use SQLite instead of Postgres', ['Postgres']],
    ['use Postgres, not MongoDB', ['MongoDB']],
    ["I don't want to deploy yet. Review it", ['deploy yet']],
    ['no tests, only the review', ['tests']],
    ["don't commit, push or deploy, just review", ['commit, push or deploy']],
    ["don't deploy, review the PR or the branch", ['deploy']],
    ["let's not deploy today, review it", ['deploy today']],
    ['you should not deploy yet, review it', ['deploy yet']],
    ["review it — don't deploy", ['deploy']],
    ['review it and avoid deploying', ['deploying']],
    ['do **not** deploy, review it', ['deploy']],
    ["Please:\n* review it\n* don't deploy", ['deploy']],
    ['Please avoid locking the table', []],
    ['Without downtime, deploy or roll back', []],
    ['migrate without downtime', []],
    ['Skip link fails on the home page', []],
    ['skip the tests and commit', ['the tests']],
    ["the tests don't pass", []],
    ["don't forget to deploy", []],
    ["I don't understand the migration", []],
    ['not sure how to deploy', []],
    ['no idea how to deploy', []],
  ] as const) {
    it(`finds ${negated.join() || 'nothing'} ruled out in “${text}”`, () => {
      assert.deepEqual(read(text).found.negated, negated);
    });
  }

  for (const [kind, paste] of Object.entries({
    fenced: '```\nredis refused\n```',
    'unclosed fence': '```\nredis refused',
    log: '2031-01-02T03:04:05Z redis refused\r\nretrying soon\r\n2031-01-02T03:04:06Z redis refused',
    'stack trace': '    at redis.connect (client.js:1:2)\n    at main (app.js:3:4)',
    'unmarked output': Array.from(
      { length: 12 },
      (_, at) => `worker-${at} | redis: refused (code=${at})`,
    ).join('\n'),
  })) {
    it(`weighs a paste less than the request: ${kind}`, () => {
      const text = `summarise the outage\n${paste}`;
      assert.equal(ownWordsOf(text), 'summarise the outage');
      assert.equal(weights(text).outage, 1);
      assert.ok(weights(text).redis < 0.5);
    });
  }

  it('takes a list, sentences that start alike and a line between fences for the user’s own words', () => {
    for (const text of [
      'Please:\n- review the diff\n- write the changelog\n1. tag it',
      'add a migration for the users table\nadd a migration for the orders table',
    ])
      assert.equal(ownWordsOf(text), text);
    assert.equal(ownWordsOf('```\nold\n```\nreview this\n```\nnew\n```'), 'review this');
  });

  it('takes no subject from the name of an attachment', () => {
    const { gist, entities } = wordingOf({
      text: 'explain #file:src/app.ts with #run_query, as in #12',
      files: [],
    });
    assert.deepEqual(
      [gist.match(/\w+/g).join(' '), entities.paths],
      ['explain app ts with as in 12', ['src/app.ts']],
    );
  });

  it('keeps a request at either end of a megabyte', () => {
    const paste = 'ERROR connection refused\n'.repeat(42_000);
    assert.equal(ownWordsOf(`diagnose this\n${paste}`), 'diagnose this');
    assert.equal(ownWordsOf(`${paste}diagnose this`), 'diagnose this');
  });

  for (const [text, parts] of [
    ['review this PR and redesign the button', 2],
    ['Review this PR. Also, write the changelog; then deploy', 3],
    ['review this PR and help me write unit tests', 2],
    ['Review this PR. I also need unit tests', 2],
    ['compare cats and dogs', 0],
    ['review this PR', 0],
  ] as const) {
    it(`finds ${parts} separate parts in “${text}”`, () => assert.equal(read(text).parts.length, parts));
  }

  const followUps =
    'yes, do it|Yes, go ahead.|go ahead|ok|also fix the second one|London|the first one|try again|make it blue|why?|thanks, now do the rest|ja, doe maar|sounds good|3|Yes, go ahead with the minor version bump|why did that fail?';
  for (const text of followUps.split('|'))
    it(`takes “${text}” for a follow-up`, () => assert.equal(read(text).stance, 'follow-up'));

  const others =
    '|🎉|thanks!|ok thanks|hello|how are you?|what is the capital of France?|what time is it?|tell me a joke|deploy the app|add retry logic|now write a poem about the sea|rewrite it in Rust|write a function|Yes. Now rename foo to bar in the parser|Yeah, different topic: what is the capital of Peru?|What is that smell?';
  for (const text of others.split('|'))
    it(`takes “${text}” for no follow-up`, () => assert.notEqual(read(text).stance, 'follow-up'));

  it('reads any text, and gives every word a usable weight', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary', maxLength: 300 }), fc.string(), (text, attached) =>
        read(text, [attached], attached).query.words.every(({ weight }) => weight > 0 && weight <= 1),
      ),
      { seed: 5, numRuns: 300 },
    );
  });
});
