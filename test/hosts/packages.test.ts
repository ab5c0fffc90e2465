import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { adapterNamed } from '../../src/hosts/table';
import { CLI, GATED_FILES, git, runCli, snapshotOf, turnsOf } from '../support/hooks';
import { REAL_HOSTS } from '../support/hosts';
import { copiesIn, needsHost } from '../support/hosts/host';
import { scratch } from '../support/scratch';

const REVIEW = 'Read the whole diff.';

describe('installed otherwise than by setup', () => {
  const downloads = scratch();
  before(() => {
    const script = join(import.meta.dirname, '../../scripts/packageHosts.ts');
    execFileSync(process.execPath, ['--import=tsx', script, downloads.workspace]);
    downloads.link('~/bin/context-router', CLI);
  });

  for (const host of REAL_HOSTS)
    describe(host.title, () => {
      needsHost(host);

      function project() {
        const place = scratch({ ...GATED_FILES, ...host.files }).withResident();
        git(place, 'init');
        return place;
      }

      it('routes from the package that it installs, and gives a skill once beside a set-up', async () => {
        const place = project();
        for (const args of host.installCommands!(downloads.path(adapterNamed(host.name).package.name)))
          await host.command(place, args);
        await host.trust?.(place);
        const steps = [
          host.mcpStep(host.packagedServer ?? 'context-router', 'router_load_skill', { name: 'triage' }),
        ];
        const requests = await host.turn(place, 'review pull request 12', { steps });
        assert.deepEqual([copiesIn(requests, REVIEW), copiesIn(requests, 'Label each issue.')], [1, 1]);

        runCli(place, ['setup', '--yes', host.name]);
        await host.trust?.(place);
        assert.equal(copiesIn(await host.turn(place, 'review pull request 13'), REVIEW), 1);
        assert.deepEqual(
          turnsOf(place).map((turn) => turn.host),
          [host.name, 'tools', host.name],
        );
      });

      it('routes from a team’s entries, which name no path and do nothing without the router', async () => {
        const place = project();
        runCli(place, ['setup', '--yes', host.name, '--team']);
        assert.ok(!JSON.stringify(snapshotOf(place)).includes(place.root));
        await host.trust?.(place);
        const without = await host.turn(place, 'review pull request 12');
        assert.equal(copiesIn(without, REVIEW), 0);
        assert.doesNotMatch(without.printed, /not found|hook.*(fail|error)/i);

        place.env.PATH += delimiter + downloads.path('~/bin');
        assert.equal(copiesIn(await host.turn(place, 'review pull request 13'), REVIEW), 1);
      });
    });
});
