import assert from 'node:assert/strict';
import { digestOf } from '../../../src/base/paths';
import { CACHE_VERSION } from '../../../src/library/entries/cache';
import { parseEntry } from '../../../src/library/entries/parse';
import { ABBREVIATIONS, EVERYDAY_WORDS, STOP_WORDS } from '../../../src/language/wordLists';
import { skill } from '../../support/scratch';

const EVERY_LISTED_WORD = [...STOP_WORDS, ...EVERYDAY_WORDS, ...ABBREVIATIONS.keys()].join(' ');

const SAMPLES = [
  skill(
    'pr-review',
    'Reviews PRs in C++, C# and .NET. Do not use for releases. For deploys, use ship-it instead.',
    {
      frontMatter: { triggers: ['look over'], tags: ['auditing'], 'allowed-tools': 'Read mcp__git__log' },
      body: `# Review\n\n## When to use\n\nOptimising getHTTPResponses, 請求書の確認, café.\n\n## When not to use\n\nSimplification.\n\n## Rules\n\nCall \`list_issues\`.\n\n## Detail\n\n${'Filler text. '.repeat(500)}`,
    },
  ),
  skill('schema-helper', 'Plans database migrations, tests them and documents the API.', {
    body: EVERY_LISTED_WORD,
  }),
  '---\ndescription: Main rule: style the UI\ncontext_weight: huge\n---\nText.',
  '<!-- Licence -->\n---\ndescription: Counts the # of rows\nuser-invocable: “no”\n---\nText.',
  'No front matter.',
];

describe('the index cache’s version', () => {
  it('follows what parsing gives, so that no user keeps a stale index', () => {
    const digest = digestOf(JSON.stringify(SAMPLES.map((text) => parseEntry(text, 'a/SKILL.md', 'skill'))));
    assert.equal(
      CACHE_VERSION,
      digest,
      `Parsing has changed. Set CACHE_VERSION in entries/cache.ts to '${digest}'.`,
    );
  });
});
