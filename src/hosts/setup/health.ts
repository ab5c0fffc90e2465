import { spawnSync } from 'node:child_process';
import { messageOf, quietly } from '../../base/errors';
import { readText } from '../../base/files';
import { LIMITS } from '../../base/limits';
import { realPathOf } from '../../base/paths';
import { mainCheckoutOf } from '../../base/repository';
import { receiptsPathIn, type UserFolders } from '../../base/userFolders';
import { utcTime } from '../../base/wording';
import type { Config } from '../../registry/config/schema';
import type { Diagnostic, Registry } from '../../registry/types';
import { gatingModeOf } from '../../routing/loading/gating/gate';
import type { TurnRecord } from '../../session/records';
import type { Adapter } from '../adapter';
import { ADAPTERS } from '../table';
import { readReceipts } from './changes';
import { holdsPatch } from './formats';
import { launchersIn, launchOf, ROUTER_NAME } from './launch';
import { isRuntimeCurrent } from './runtime';
import { settingsFor, type Target } from './setup';

const LAUNCH_TIMEOUT_MS = 10_000;

export interface HookStatus {
  adapter: Adapter;
  /** Each set-up that reaches this workspace. */
  targets: Target[];
  /** When its hook last routed a prompt here, as far back as the journal goes. */
  lastHeard?: number;
}

interface Site {
  roots: readonly string[];
  folders: UserFolders;
}

export function hookStatuses({ roots, folders }: Site, turns: readonly TurnRecord[]): HookStatus[] {
  return ADAPTERS.map((adapter) => ({
    adapter,
    targets: [...roots.map(realPathOf), undefined]
      .flatMap((root): Target[] => [
        { adapter, root, folders },
        ...(root === undefined ? [] : [{ adapter, root, folders, isTeam: true }]),
      ])
      .filter(hasHooks),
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
  const isAnySetUp = statuses.some(({ targets }) => targets.some(({ isTeam }) => !isTeam));
  return [
    ...statuses.flatMap((status) =>
      status.targets.length > 0 ? diagnoseHost(status) : diagnoseWorktree(status.adapter, site),
    ),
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
    readReceipts(data);
    return [];
  } catch (error) {
    return [{ severity: 'warning', message: messageOf(error), path: receiptsPathIn(data) }];
  }
}

function diagnoseHost({ adapter, targets, lastHeard }: HookStatus): Diagnostic[] {
  const heard = lastHeard === undefined ? 'has not run here yet' : `last ran here at ${utcTime(lastHeard)}`;
  return targets.flatMap((target): Diagnostic[] => {
    const remedy = `Run: ${ROUTER_NAME} setup ${adapter.name}${target.root === undefined ? ' --user' : ''}${target.isTeam ? ' --team' : ''}`;
    const outdated = Object.entries(settingsFor(target))
      .filter(([path, patch]) => !quietly(() => holdsPatch(path, settingsIn(path), patch)))
      .map(([path]): Diagnostic => ({
        severity: 'warning',
        message: `${adapter.title}’s set-up is incomplete or out of date in this file. ${remedy}`,
        path,
      }));
    const advice = lastHeard === undefined ? adapter.installCaveat?.(target) : undefined;
    const message = `${adapter.title}’s hook is installed, and ${heard}.${advice ? ` ${advice}` : ''}`;
    return [...outdated, { severity: 'info', message, path: hooksPathOf(target) }];
  });
}

function diagnoseWorktree(adapter: Adapter, { roots, folders }: Site): Diagnostic[] {
  return roots.flatMap((path): Diagnostic[] => {
    const root = mainCheckoutOf(path);
    if (root === undefined || !hasHooks({ adapter, root, folders })) return [];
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

/** A set-up for one user names its launcher by a path, and a team's by name alone. */
function hasHooks(target: Target): boolean {
  const call = new RegExp(
    target.isTeam ? `${ROUTER_NAME} hook ${target.adapter.name}\\b` : `runtime[\\\\/]+${ROUTER_NAME}`,
  );
  return quietly(() => call.test(settingsIn(hooksPathOf(target)))) ?? false;
}

function hooksPathOf(target: Target): string {
  return target.isTeam ? Object.keys(settingsFor(target))[0]! : target.adapter.hooksPath(target);
}

function settingsIn(path: string): string {
  return readText(path, LIMITS.hostFileBytes);
}
