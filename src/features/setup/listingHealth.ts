import { isDeepStrictEqual } from 'node:util';
import { quietly } from '../../base/errors';
import { realPathOf } from '../../base/paths';
import type { Diagnostic, Entry } from '../../library/types';
import { isCommittedIn } from './git';
import type { SetupHost } from './host';
import { ROUTER_NAME } from './launch';
import { isListingHidden } from './listing';
import { readRecord } from './record';
import { Setup } from './setup';
import type { Machine, Target } from './targets';

/** Where a listing is off name by name, whether skills have come back into it. `entriesIn` follows a host's rules. */
export async function diagnoseListings(
  workspace: string,
  { folders, hosts }: Machine,
  entriesIn: (adapter: SetupHost) => Promise<readonly Entry[]>,
): Promise<Diagnostic[]> {
  const diagnostics: Diagnostic[] = [];
  for (const adapter of hosts) {
    const [here, user]: [Target, Target] = [
      { adapter, root: realPathOf(workspace), folders, hosts },
      { adapter, folders, hosts },
    ];
    const off = [here, user].filter((target) =>
      quietly(() => isListingHidden(target, readRecord(folders.data))),
    );
    if (off.length === 0) continue;
    const entries = await entriesIn(adapter);
    const report = (severity: Diagnostic['severity'], target: Target, problem: string): void => {
      const remedy = `${ROUTER_NAME} setup ${adapter.name}${target === user ? ' --user' : ''} --listing off`;
      diagnostics.push({ severity, message: `${problem} Run: ${remedy}`, path: adapter.hooksPath(target) });
    };
    const { path } = adapter.listingSettings(here, []);
    if (off.includes(here) && isCommittedIn(here.root!, path))
      diagnostics.push({
        severity: 'error',
        message: `This committed file turns ${adapter.title}’s listing off, so teammates without the router have no skills. Run: ${ROUTER_NAME} setup ${adapter.name} --listing on`,
        path,
      });
    for (const target of off)
      if (quietly(() => new Setup(target, { kind: 'hide-listing', entries, isHeard: true }).preview()))
        report('warning', target, `Skills have changed since ${adapter.title}’s listing was turned off.`);
    const own = entries.filter(({ scope }) => scope === 'workspace');
    if (
      !off.includes(here) &&
      !isDeepStrictEqual(adapter.listingSettings(here, own), adapter.listingSettings(here, []))
    )
      report('info', here, `${adapter.title} still lists this workspace’s own skills.`);
  }
  return diagnostics;
}
