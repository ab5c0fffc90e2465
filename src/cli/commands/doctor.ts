import { relative } from 'node:path';
import { isInside } from '../../base/paths';
import { anyOfTitles, counted, oneLine } from '../../base/wording';
import { diagnose, diagnoseDamage } from '../../features/doctor/doctor';
import { diagnoseSetup, hookStatuses } from '../../features/setup/health';
import { diagnoseListings } from '../../features/setup/listingHealth';
import { ADAPTERS } from '../../hosts/table';
import type { Diagnostic } from '../../library/types';
import { readFaults } from '../../state/faults';
import { turnsIn } from '../../state/history';
import { type CommonOptions, runtimeFolder, type Shell } from '../shell';

export function doctor(shell: Shell, options: CommonOptions): Promise<void> {
  return shell.withWorkspace(options, async ({ catalog: scan, roots, folders, store }) => {
    const catalog = await scan();
    const [root = '', site] = [roots[0], { roots, folders, hosts: ADAPTERS }];
    const hooks = hookStatuses(site, turnsIn(store.records()));
    const diagnostics = diagnose(catalog, readFaults(folders.state), [
      ...diagnoseDamage(store, folders.model),
      ...diagnoseSetup(hooks, site, catalog.registry, runtimeFolder()),
      ...(await diagnoseListings(root, site, ({ name: host }) =>
        shell.withWorkspace(
          { cwd: root, caller: { host } },
          async (own) => (await own.catalog()).registry.entries,
        ),
      )),
    ]);
    const count = (wanted: Diagnostic['severity']): number =>
      diagnostics.filter(({ severity }) => severity === wanted).length;
    if (count('error') > 0) shell.exitCode = 1;
    if (options.json) return shell.printJson(diagnostics);
    shell.print(diagnostics.map(lineOf).join(''));
    const absent = hooks.filter(({ targets, lastHeard }) => targets.length === 0 && lastHeard === undefined);
    if (absent.length > 0)
      shell.say(`No hook is set up here for ${anyOfTitles(absent.map(({ adapter }) => adapter))}.`);
    const usable = counted(catalog.skills.length + catalog.agents.length, 'usable entry', 'usable entries');
    shell.say(
      `${usable}: ${counted(count('error'), 'error')}, ${counted(count('warning'), 'warning')}, ${counted(count('info'), 'note')}.`,
    );
  });
}

/** As compilers write it, so that terminals and editors make a link of the place. */
function lineOf({ severity, message, path, line }: Diagnostic): string {
  const file = isInside(process.cwd(), path) ? relative(process.cwd(), path) : path;
  return `${oneLine(`${file}${line === undefined ? '' : `:${line}`}: ${severity}: ${message}`)}\n`;
}
