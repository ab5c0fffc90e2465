import { spawnSync } from 'node:child_process';
import { messageOf, quietly } from '../../base/errors';
import { realPathOf } from '../../base/paths';
import { mainCheckoutOf } from '../../base/repository';
import { setupRecordPathIn, type UserFolders } from '../../base/userFolders';
import { utcTime } from '../../base/wording';
import { gatingModeOf } from '../../library/config/gating';
import type { Config } from '../../library/config/schema';
import type { Settings, SetupRecord } from '../../library/hostRules/setupRecord';
import { hooksSwitchedOffIn } from '../../library/hostRules/survey';
import type { Diagnostic, Registry } from '../../library/types';
import type { TurnRecord } from '../../state/records';
import { edited, readExactly } from './editing/edits';
import type { SetupHost } from './host';
import { launchersIn, launchOf, ROUTER_NAME } from './launch';
import { isListingHidden } from './listing';
import { readRecord } from './record';
import { isRuntimeCurrent } from './runtime';
import { hookFilesOf, isSetUp, type Machine, settingsFor, type Target } from './targets';

const LAUNCH_TIMEOUT_MS = 10_000;

export interface HookStatus {
  adapter: SetupHost;
  /** Each set-up that reaches this workspace. */
  targets: Target[];
  /** When its hook last routed a prompt here, as far back as the journal goes. */
  lastHeard?: number;
}

interface Site extends Machine {
  roots: readonly string[];
}

export function hookStatuses({ roots, folders, hosts }: Site, turns: readonly TurnRecord[]): HookStatus[] {
  return hosts.map((adapter) => ({
    adapter,
    targets: [...roots.map(realPathOf), undefined]
      .flatMap((root): Target[] => [
        { adapter, root, folders, hosts },
        ...(root === undefined ? [] : [{ adapter, root, folders, hosts, isTeam: true }]),
      ])
      .filter(isSetUp),
    lastHeard: turns.findLast(({ host }) => host === adapter.name)?.at,
  }));
}

/** Whether each host's hook is installed, can run and is current. `source` is the folder of `cli.js`. */
export function diagnoseSetup(
  statuses: readonly HookStatus[],
  site: Site,
  registry: Registry,
  source: string,
): Diagnostic[] {
  const record = quietly(() => readRecord(site.folders.data));
  const isAnySetUp = statuses.some(({ targets }) => targets.some(({ isTeam }) => !isTeam));
  return [
    ...statuses.flatMap((status) =>
      status.targets.length > 0 ? diagnoseHost(status, record) : diagnoseWorktree(status.adapter, site),
    ),
    ...statuses.flatMap((status) => diagnoseObstacle(status, site, record)),
    ...diagnoseRecord(site.folders),
    ...diagnoseGating(registry),
    ...(isAnySetUp ? diagnoseRuntime(site.folders, source) : []),
  ];
}

/** Assigning tools makes `@router` strict. A hook refuses calls only on the user's express word. */
export function gatingCaveatOf(config: Config): string | undefined {
  if (config.tools.gating !== undefined || gatingModeOf(config) !== 'strict') return undefined;
  return 'mcp_tools makes gating strict in @router only. For hooks to refuse tools too, set tools.gating: strict.';
}

function diagnoseGating({ config, configPlaces }: Registry): Diagnostic[] {
  const message = gatingCaveatOf(config);
  return message && configPlaces.mcp_tools ? [{ severity: 'info', message, ...configPlaces.mcp_tools }] : [];
}

function diagnoseRecord({ data }: UserFolders): Diagnostic[] {
  try {
    readRecord(data);
    return [];
  } catch (error) {
    return [{ severity: 'warning', message: messageOf(error), path: setupRecordPathIn(data) }];
  }
}

function diagnoseHost(
  { adapter, targets, lastHeard }: HookStatus,
  record: SetupRecord | undefined,
): Diagnostic[] {
  const heard = lastHeard === undefined ? 'has not run here yet' : `last ran here at ${utcTime(lastHeard)}`;
  return targets.flatMap((target): Diagnostic[] => {
    const remedy = `Run: ${ROUTER_NAME} setup ${adapter.name}${target.root === undefined ? ' --user' : ''}${target.isTeam ? ' --team' : ''}`;
    const isOutdated = (path: string, settings: Settings): boolean =>
      quietly(() => {
        const text = readExactly(path);
        return edited([{ path, verb: 'add', settings }], text).text !== text;
      }) ?? true;
    const outdated = Object.entries(settingsFor(target))
      .filter(([path, settings]) => isOutdated(path, settings))
      .map(([path]): Diagnostic => ({
        severity: 'warning',
        message: `${adapter.title}’s set-up is incomplete or out of date in this file. ${remedy}`,
        path,
      }));
    const files = hookFilesOf(target);
    const pending = adapter.pendingStep?.(target, files);
    const isMissed = pending && (lastHeard !== undefined || (record && isListingHidden(target, record)));
    const message = `${adapter.title}’s hook is installed, and ${heard}.${pending ? ` ${pending}` : ''}`;
    return [...outdated, { severity: isMissed ? 'warning' : 'info', message, path: files[0]! }];
  });
}

function diagnoseObstacle(
  { adapter, targets }: HookStatus,
  { roots, folders }: Site,
  record: SetupRecord | undefined,
): Diagnostic[] {
  const hidden = [...roots.map(realPathOf), undefined].some(
    (root) => record && isListingHidden({ adapter, root, folders }, record),
  );
  const cause = targets.length > 0 || hidden ? hooksSwitchedOffIn(adapter.rules, roots, folders) : undefined;
  if (cause === undefined) return [];
  const loss = hidden ? ' Its listing is off too, so nothing finds your skills.' : '';
  const message = `${adapter.title} does not run the router’s hooks. ${cause}${loss}`;
  return [
    { severity: hidden ? 'error' : 'warning', message, path: adapter.hooksPath(targets[0] ?? { folders }) },
  ];
}

function diagnoseWorktree(adapter: SetupHost, { roots, folders, hosts }: Site): Diagnostic[] {
  return roots.flatMap((path): Diagnostic[] => {
    const root = mainCheckoutOf(path);
    if (root === undefined || !isSetUp({ adapter, root, folders, hosts })) return [];
    const message = `${adapter.title} is set up in ${root}, but this worktree lacks ${adapter.worktreeLacks}. Run here: ${ROUTER_NAME} setup ${adapter.name}`;
    return [{ severity: 'warning', message, path }];
  });
}

function diagnoseRuntime(folders: UserFolders, source: string): Diagnostic[] {
  const { command, args } = launchOf(folders, '--version');
  const { status, stdout } = spawnSync(command, args, { timeout: LAUNCH_TIMEOUT_MS, encoding: 'utf8' });
  const path = launchersIn(folders.data).sh;
  if (status !== 0 || stdout.trim() === '')
    return [
      {
        severity: 'error',
        message: 'The hooks cannot run: this launcher is missing or fails. Run setup again.',
        path,
      },
    ];
  if (isRuntimeCurrent(source, folders.data)) return [];
  return [
    { severity: 'warning', message: 'The hooks run an older copy of the router. Run setup again.', path },
  ];
}
