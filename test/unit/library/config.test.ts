import fc from 'fast-check';
import assert from 'node:assert/strict';
import { parseConfig, parseRoutingMatrix, parseSmartRouterSettings } from '../../../src/library/config/parse';
import { DEFAULT_CONFIG } from '../../../src/library/config/schema';
import { scan, scratch, skill } from '../../support/scratch';
import { namesIn, problemsIn } from './outline';

const CONFIG = '.context-router.yml';

describe('reading a config', () => {
  const accepted: [string, object][] = [
    ['', {}],
    ['# Nothing yet\nskills:\nrouting:\n  mode:\nexclude:\n  -', { routing: {}, exclude: [] }],
    ['always_on: style', { always_on: ['style'] }],
    ['always_on: style, “tone”', { always_on: ['style', 'tone'] }],
    [
      'skills: {name: a, triggers: [404, 1.10, no]}',
      { skills: [{ name: 'a', triggers: ['404', '1.10', 'no'] }] },
    ],
    [
      'skills: [{name: a, unload_after: Single Use}]',
      { skills: [{ name: 'a', unload_after: 'single-use' }] },
    ],
    ['routing: {mode: ASK, show_reasoning: No}', { routing: { mode: 'ask', show_reasoning: false } }],
    [
      'routing: {mode: ａｓｋ, auto_load_threshold: 75%}',
      { routing: { mode: 'ask', auto_load_threshold: 75 } },
    ],
    [
      'routing: {mode: “ask”, max_skills: ‘2’}\nskill_folders: [“docs/x”]\nexclude: “a, b”',
      { routing: { mode: 'ask', max_skills: 2 }, skill_folders: ['docs/x'], exclude: ['a', 'b'] },
    ],
    ['budget:\r  total: 128,000\r', { budget: { total: 128_000 } }],
    ['budget:\n\u00A0\u00A0total:\u00A0"1_000_000"', { budget: { total: 1_000_000 } }],
    ['conflicts: [a, b]', { conflicts: [['a', 'b']] }],
    ['---\nalways_on: &both [a]\nexclude: *both', { always_on: ['a'], exclude: ['a'] }],
  ];
  for (const [source, expected] of accepted) {
    it(`takes ${JSON.stringify(source)}`, () => {
      const { settings, findings } = parseConfig(source);
      assert.deepEqual({ settings, findings }, { settings: expected, findings: [] });
    });
  }

  const refused: [string, RegExp][] = [
    ['routing:\n  mode: sometimes', /routing\.mode: expected one of auto, ask, context/],
    ['routing:\n  auto_load_threshold: 180', /from 0 to 100/],
    ['budget:\n  total: 200.000', /a whole number/],
    ['\nversion: 2', /version: only 1 is supported/],
    ['skills:\n  - triggers: [a]', /name: this key is required/],
    ['routing:\n\tmode: ask', /Indent with spaces/],
    ['exclude: a\nexclude: b', /given twice/],
    ['exclude:\n  - *-legacy', /needs quotes/],
    ['skill_folders:\n  - "C:\\Users"', /single quotes/],
    ['skill_folders:\n  - "my\\new"', /single quotes/],
    ['\n```yaml\nexclude: a\n```', /code fence/],
  ];
  for (const [source, cause] of refused) {
    it(`refuses ${JSON.stringify(source)}, with the line and the cause`, () => {
      const { settings, findings } = parseConfig(source);
      assert.deepEqual([settings, findings[0]?.severity, findings[0]?.line], [undefined, 'error', 2]);
      assert.match(findings[0]!.message, cause);
    });
  }

  it('warns of an unknown key, suggests the nearest and reads the rest', () => {
    const { settings, findings } = parseConfig('always_on: [a]\nskills:\n  - name: a\n    trigers: [b]');
    assert.deepEqual(settings, { always_on: ['a'], skills: [{ name: 'a' }] });
    assert.deepEqual(findings, [
      { severity: 'warning', message: 'Unknown key “trigers”. Did you mean “triggers”?', line: 4 },
    ]);
  });

  it('names the section in which a stray key belongs', () => {
    assert.equal(
      parseConfig('mode: ask').findings[0]?.message,
      'Unknown key “mode”. It belongs under “routing”.',
    );
  });

  it('passes quietly over the remarks in a routing matrix, but not over a mistyped key', () => {
    const { settings, findings } = parseRoutingMatrix(`{
      "$schema": "schema.json", "version": "2.0", "description": "Ours",
      "routes": { "_comment": "By team", "description": { "agent": null, "examples": ["a"], "skils": [] } },
      "complexity_thresholds": { "simple": { "description": "One domain", "max_words": 10 } }
    }`);
    assert.deepEqual(settings?.dispatch, {
      routes: { description: { agent: null } },
      complexity_thresholds: { simple: { max_words: 10 } },
    });
    assert.deepEqual(findings, [
      { severity: 'warning', message: 'Unknown key “skils”. Did you mean “skills”?', line: 3 },
    ]);
  });

  it('gives settings or an error for any text, and never throws', () => {
    const keys = [
      'skills',
      'name',
      'routing',
      'mode',
      'routes',
      'agent',
      'contextRules',
      'constructor',
      '__proto__',
    ];
    const pieces = fc.constantFrom(...'[]{}"\'*&!|#,? \t\n', ': ', '\n  ', '- ', '&a ', '*a', '1', ...keys);
    const { data } = fc.letrec((tie) => ({
      data: fc.oneof(fc.jsonValue({ maxDepth: 0 }), fc.array(tie('data'), { maxLength: 2 }), tie('record')),
      record: fc.dictionary(fc.constantFrom(...keys), tie('data'), { maxKeys: 3 }),
    }));
    const texts = fc.oneof(
      fc.string({ unit: pieces, maxLength: 30 }),
      data.map((value) => JSON.stringify(value)),
    );
    fc.assert(
      fc.property(texts, (source) => {
        const results = [
          parseConfig(source),
          parseRoutingMatrix(source),
          parseSmartRouterSettings(`---\n${source}\n---`),
        ];
        for (const { settings, findings } of results) {
          assert.notEqual(
            settings !== undefined,
            findings.some(({ severity }) => severity === 'error'),
          );
        }
      }),
      { seed: 4, numRuns: 600 },
    );
  });
});

describe('config files together', () => {
  it('rank as workspace, personal, older files, defaults; their lists add up', async () => {
    const { config } = await scan({
      [CONFIG]: 'routing: {max_skills: 1}\nexclude: [a]',
      '~/.context-router.yaml':
        'routing: {max_skills: 2, mode: auto}\nexclude: [b]\nmcp_tools: {constructor: [run]}',
      '.claude/smart-router.local.md': `---\nroutingMode: ask\nshowReasoning: false\nexcludePlugins: [c]\npriorityOrder: [d]\ncontextRules:\n  - filePattern: "*.py"\n    preferPlugins: [e]\n---\nNotes.`,
      'routing-matrix.json': { routes: { ship: { priority: 'High' } } },
      '.claude/skills/intelligent-router/routing-matrix.json': {
        routes: { ship: { priority: 'low', notes: 'Go' } },
      },
    });
    assert.deepEqual(config, {
      ...DEFAULT_CONFIG,
      exclude: ['a', 'b', 'c'],
      mcp_tools: { constructor: ['run'] },
      routing: {
        ...DEFAULT_CONFIG.routing,
        max_skills: 1,
        mode: 'auto',
        show_reasoning: false,
        priority_order: ['d'],
        context_rules: [{ file_pattern: '*.py', prefer: ['e'] }],
      },
      dispatch: { routes: { ship: { priority: 'high', notes: 'Go' } } },
    });
  });

  it('add, adjust and leave out entries, with paths as people type them', async () => {
    const registry = await scan({
      'docs/ship.md': 'How we ship.',
      '~/more/style/SKILL.md': skill('style', 'Style.', { frontMatter: { triggers: ['tone'] } }),
      'skills/old-one/SKILL.md': skill('old-one', 'Old.'),
      [`~/${CONFIG}`]: 'skill_folders: ~\\more',
      [CONFIG]: `
skills:
  - { name: release, skill_file: .\\docs\\ship.md, unload_after: session }
  - { name: Style, triggers: voice }
mcp_tools: { release: [run] }
exclude: old-*
always_on: style
manual_only: release`,
    });
    const [release, style] = registry.entries;
    assert.deepEqual([namesIn(registry), registry.diagnostics], [['release', 'style'], []]);
    assert.deepEqual([release?.lifetime, release?.tools, release?.manualOnly], ['session', ['run'], true]);
    assert.deepEqual([style?.triggers, style?.alwaysOn], [['voice', 'tone'], true]);
  });

  it('report each name that stands for nothing, at its line', async () => {
    const place = scratch({
      'skills/release/SKILL.md': skill('release', 'Ships.'),
      [CONFIG]:
        'always_on:\n  - release\n  - relaese\nskills:\n  - name: gone\n    skill_file: gone.md\ntools:\n  always: [db/query]',
    });
    assert.deepEqual(problemsIn(await place.scan(), place), [
      `error ${CONFIG}:6 “gone.md” does not exist.`,
      `warning ${CONFIG}:3 No skill is called “relaese”. Did you mean “release”?`,
      `warning ${CONFIG}:8 No configured MCP server offers “db/query”.`,
    ]);
  });

  it('apply a rule to each skill that its glob matches, and report a glob or a server that does nothing', async () => {
    const place = scratch({
      'skills/release/SKILL.md': skill('release', 'Ships.'),
      'skills/review/SKILL.md': skill('review', 'Reads.'),
      'skills/legacy/SKILL.md': skill('legacy', 'Old.'),
      '.claude/agents/relay.md': skill('relay', 'Passes on.'),
      '.mcp.json': { mcpServers: { github: {} } },
      [CONFIG]: `skills: [{name: "re*", unload_after: session}, {name: review, unload_after: never}]
mcp_tools: {"rel*": [github/*], "pr-*": [github]}
conflicts: [["re*", review]]
exclude: [legacy, legasy]`,
    });
    const registry = await place.scan();
    assert.deepEqual(
      registry.entries.map(({ lifetime, tools }) => [lifetime, ...tools]),
      [['single-use'], ['session', 'github/*'], ['never']],
    );
    assert.deepEqual(problemsIn(registry, place), [
      `warning ${CONFIG}:2 No entry matches “pr-*”.`,
      `warning ${CONFIG}:2 “github” is a server. For all its tools, write “github/*”.`,
      `warning ${CONFIG}:3 A glob does not work here. Name each skill that “re*” stands for.`,
      `warning ${CONFIG}:4 No entry or plugin is called “legasy”. Did you mean “legacy”?`,
    ]);
  });

  it('keep the last good version in force while one is broken, and say so until it is mended', async () => {
    const place = scratch();
    const after = async (source: string) => {
      const { config, notices } = await place.write({ [CONFIG]: source }).scan();
      return `${config.routing.mode} ${notices.join()}`;
    };
    assert.match(
      await after('routing: {mode: 1}'),
      /^context .* broken at line 1\..* The defaults are in force/,
    );
    assert.equal(await after('routing: {mode: ask}'), 'ask ');
    assert.match(await after('routing: ['), /^ask .* Its last good version is in force/);
    assert.equal(await after('routing: {mode: auto}'), 'auto ');
    place.remove(CONFIG);
    await place.scan();
    assert.match(await after('routing: ['), /^context /);
  });
});
