import { relative } from 'node:path';
import { isInside } from '../../base/paths';
import { counted, listed, oneLine } from '../../base/wording';
import { diagnose, diagnoseDamage } from '../../features/doctor/doctor';
import { diagnoseSetup, hookStatuses } from '../../features/setup/health';
import { diagnoseListings } from '../../features/setup/listingHealth';
import type { Diagnostic } from '../../library/types';
import { readFaults } from '../../state/faults';
import { turnsIn } from '../../state/history';
import { printJson, say } from '../terminal';
import { type CommonOptions, runtimeFolder, withWorkspace } from '../workspace';
import { catalogIn } from './setup';

export function doctor(options: CommonOptions): Promise<void> {
  return withWorkspace(options, async ({ catalog: scan, root, roots, folders, store }) => {
    const catalog = await scan();
    const hooks = hookStatuses({ roots, folders }, turnsIn(store.records()));
    const diagnostics = diagnose(catalog, readFaults(folders.state), [
      ...diagnoseDamage(store, folders.model),
      ...diagnoseSetup(hooks, { roots, folders }, catalog.registry, runtimeFolder()),
      ...(await diagnoseListings(
        root,
        folders,
        async (adapter) => (await catalogIn(adapter, root)).registry.entries,
      )),
    ]);
    const count = (wanted: Diagnostic['severity']): number =>
      diagnostics.filter(({ severity }) => severity === wanted).length;
    if (count('error') > 0) process.exitCode = 1;
    if (options.json) return printJson(diagnostics, 2);
    process.stdout.write(diagnostics.map(lineOf).join(''));
    const absent = hooks.filter(({ targets, lastHeard }) => targets.length === 0 && lastHeard === undefined);
    if (absent.length > 0)
      say(
        `No hook is set up here for ${listed(
          absent.map(({ adapter }) => adapter.title),
          'or',
        )}.`,
      );
    const usable = counted(catalog.skills.length + catalog.agents.length, 'usable entry', 'usable entries');
    say(
      `${usable}: ${counted(count('error'), 'error')}, ${counted(count('warning'), 'warning')}, ${counted(count('info'), 'note')}.`,
    );
  });
}

/** As compilers write it, so that terminals and editors make a link of the place. */
function lineOf({ severity, message, path, line }: Diagnostic): string {
  const file = isInside(process.cwd(), path) ? relative(process.cwd(), path) : path;
  return `${oneLine(`${file}${line === undefined ? '' : `:${line}`}: ${severity}: ${message}`)}\n`;
}
