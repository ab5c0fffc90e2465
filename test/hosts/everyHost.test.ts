// What holds in all five real hosts. Each runs few turns, since a turn takes seconds.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { GATED_FILES, git, runCli, snapshotOf, turnsOf } from '../support/hooks';
import { EVERY_VERSION } from '../support/hosts';
import { copiesIn, needsHost, stringsIn } from '../support/hosts/host';
import { scratch, skill } from '../support/scratch';

const SERVER = join(import.meta.dirname, '../support/mcpServer.js');
const REVIEW = 'Read the whole diff.';
/** A skill that no prompt calls for, so that only a host's listing names it. */
const LISTED = 'water-plants';

/** One MCP server, in each host's own file. */
function serverFiles(calls: string) {
  const [command, ...args] = [process.execPath, SERVER, 'github', calls];
  const mcpServers = { github: { command, args } };
  return {
    '.mcp.json': { mcpServers },
    '.gemini/settings.json': { mcpServers },
    'opencode.json': {
      $schema: 'https://opencode.ai/config.json',
      mcp: { github: { type: 'local', command: [command, ...args] } },
    },
    '.codex/config.toml': `# Mine\n[mcp_servers.github]\ncommand = '${command}'\nargs = ${JSON.stringify(args)}\ndefault_tools_approval_mode = "approve"\n`,
  };
}

for (const host of EVERY_VERSION)
  describe(`${host.title}, after setup`, () => {
    needsHost(host);
    const depot = skill('depot', 'Counts the goods of one depot.', { body: 'Count twice.' });
    const place = scratch({
      ...GATED_FILES,
      ...host.files,
      '~/.claude/skills/depot/SKILL.md': depot,
      [`~/.claude/skills/${LISTED}/SKILL.md`]: skill(LISTED, 'Keeps ferns alive.'),
    });
    const calls = place.path('~/calls.jsonl');
    const setup = (...args: string[]) =>
      assert.equal(runCli(place, ['setup', '--yes', host.name, ...args]).status, 0);
    let original: ReturnType<typeof snapshotOf>;
    let changed: string[];

    before(async () => {
      place.withResident().write(serverFiles(calls)).link('~/.agents/skills', '~/.claude/skills');
      git(place, 'init');
      original = snapshotOf(place);
      setup();
      changed = Object.entries(snapshotOf(place))
        .filter(([path, bytes]) => bytes !== null && bytes !== original[path])
        .map(([path]) => path);
      await host.trust?.(place);
    });

    it('adds nothing to small talk', async () => {
      const requests = await host.turn(place, 'thanks, good morning');
      assert.deepEqual(
        [copiesIn(requests, REVIEW), copiesIn(requests, LISTED) > 0, turnsOf(place).map((turn) => turn.host)],
        [0, true, [host.name]],
      );
      assert.doesNotMatch(requests.printed, /Context Router:/);
    });

    it('gets the right skill, and runs only the tools of skills that are loaded', async () => {
      const lead = host.firstStep ? [host.firstStep] : [];
      const steps = [
        ...lead,
        host.mcpStep('github', 'pull_request_read'),
        host.mcpStep('github', 'list_issues'),
        host.mcpStep('context-router', 'router_load_skill', { name: 'triage' }),
        host.mcpStep('github', 'list_issues'),
      ];
      const requests = await host.turn(place, 'review pull request 12', { steps });
      assert.equal(copiesIn(requests.slice(0, 1), REVIEW), 1);
      assert.match(
        stringsIn(requests[lead.length + 2]),
        host.hidesTools ? /unavailable tool/ : /Context Router refused \S+list_issues/,
      );
      if (host.hidesTools) assert.equal(copiesIn(requests, 'Delete a repository for good'), 0);
      assert.equal(copiesIn(requests, 'Label each issue.'), 1);
      assert.deepEqual(readFileSync(calls, 'utf8').match(/(?<="tool":")\w+/g), [
        'pull_request_read',
        'list_issues',
      ]);
    });

    it('does not get again what the conversation holds', async () => {
      const requests = await host.turn(place, 'review pull request 13 and triage the inbox', {
        resume: true,
      });
      assert.deepEqual(
        [REVIEW, 'Label each issue.', 'given earlier'].map((text) => copiesIn(requests, text)),
        [1, 1, 2],
      );
    });

    it('lists no skill with its listing off, and still gets one', async () => {
      setup('--user');
      setup('--user', '--listing', 'off');
      await host.trust?.(place);
      const requests = await host.turn(place, 'use the depot skill');
      assert.deepEqual([copiesIn(requests, LISTED), copiesIn(requests, 'Count twice.')], [0, 1]);
    });

    it('has its files restored by removal, and routes no more', async () => {
      setup('--user', '--remove');
      setup('--remove');
      const contentOf = (path: string) =>
        existsSync(join(place.root, path)) ? readFileSync(join(place.root, path), 'latin1') : undefined;
      assert.deepEqual(
        changed.map(contentOf),
        changed.map((path) => original[path]),
      );
      const requests = await host.turn(place, 'review pull request 14');
      assert.deepEqual([copiesIn(requests, REVIEW), copiesIn(requests, LISTED) > 0], [0, true]);
    });
  });
