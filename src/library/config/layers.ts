import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { uniq, uniqBy } from 'es-toolkit';
import { isRecord } from '../../base/collections';
import { messageOf, quietly } from '../../base/errors';
import { readTextIfPresent, writeAtomically } from '../../base/files';
import { digestOf } from '../../base/paths';
import type { UserFolders } from '../../base/userFolders';
import { CONFIG_NAMES } from '../discovery/locations';
import type { ScanLog } from '../scanLog';
import type { Registry } from '../types';
import { gatingModeOf } from './gating';
import {
  misencodingIn,
  parseConfig,
  type ParsedConfig,
  parseRoutingMatrix,
  parseSmartRouterSettings,
} from './parse';
import { type Config, type ConfigFile, DEFAULT_CONFIG, GATING_MODES, HOOK_MODES } from './schema';

const OLDER_FILES = [
  ['.claude/smart-router.local.md', parseSmartRouterSettings],
  ['routing-matrix.json', parseRoutingMatrix],
  ['.claude/skills/intelligent-router/routing-matrix.json', parseRoutingMatrix],
] as const;

/** One config file's settings, with what is needed to resolve its paths and to point at its lines. */
export interface ConfigLayer extends Pick<ParsedConfig, 'lineOf'> {
  settings: ConfigFile;
  path: string;
  base: string;
  scope: 'workspace' | 'personal';
}

/** The config file of a folder: the one that exists, else the one to create. */
export function configPathIn(folder: string): string {
  return CONFIG_NAMES.map((name) => join(folder, name)).find(existsSync) ?? join(folder, CONFIG_NAMES[0]);
}

/** Reads every config file, the one that wins first. */
export function readLayers(roots: readonly string[], folders: UserFolders, log: ScanLog): ConfigLayer[] {
  const bases = uniq([...roots, folders.home]);
  for (const base of bases) noteBothSpellings(base, log);
  const files = [
    ...bases.map((base) => ({ base, path: configPathIn(base), parse: parseConfig })),
    ...bases.flatMap((base) => OLDER_FILES.map(([name, parse]) => ({ base, path: join(base, name), parse }))),
  ];
  const layers = uniqBy(files, ({ path }) => path).flatMap(({ base, path, parse }): ConfigLayer[] => {
    const lastGoodPath = join(folders.state, 'last-good-config', 'v1', digestOf(path));
    const { settings, lineOf } = readOrRecall(path, lastGoodPath, parse, log);
    return settings
      ? [{ settings, lineOf, path, base, scope: base === folders.home ? 'personal' : 'workspace' }]
      : [];
  });
  return withoutLoosening(layers, log);
}

/** A higher layer's value replaces a lower one's. Lists add up, the higher layer's items first. */
export function mergeLayers(layers: readonly ConfigLayer[]): Config {
  return layers.reduceRight((merged, { settings }) => mergeOver(merged, settings), DEFAULT_CONFIG);
}

/** A workspace may tighten the user's `routing.hooks` and `tools.gating`. Where it would loosen one, that is dropped. */
function withoutLoosening(layers: readonly ConfigLayer[], log: ScanLog): ConfigLayer[] {
  const personal = mergeLayers(layers.filter(({ scope }) => scope === 'personal'));
  const limits = [
    { section: 'routing', key: 'hooks', own: personal.routing.hooks, loosestFirst: HOOK_MODES },
    { section: 'tools', key: 'gating', own: gatingModeOf(personal), loosestFirst: GATING_MODES },
  ] as const;
  return layers.map((layer) => {
    if (layer.scope === 'personal') return layer;
    const settings = { ...layer.settings };
    for (const { section, key, own, loosestFirst } of limits) {
      const given: unknown = Reflect.get(settings[section] ?? {}, key);
      const rankOf = (mode: unknown): number => loosestFirst.findIndex((each) => each === mode);
      if (given === undefined || rankOf(given) >= rankOf(own)) continue;
      settings[section] = { ...settings[section], [key]: undefined };
      log.warn(
        layer.path,
        `${section}.${key} is ignored here: your own config makes it ${own}, which a workspace may tighten but not loosen.`,
        layer.lineOf([section, key]),
      );
    }
    return { ...layer, settings };
  });
}

export function placesOf(layers: readonly ConfigLayer[]): Registry['configPlaces'] {
  const places = layers.toReversed().flatMap(({ settings, path, lineOf }) => {
    const given = {
      always_on: settings.always_on,
      budget: settings.budget,
      mcp_tools: settings.mcp_tools ?? settings.skills?.find((rule) => rule.mcp_tools),
      'routing.auto_load_threshold': settings.routing?.auto_load_threshold,
      'routing.disambiguation_threshold': settings.routing?.disambiguation_threshold,
    };
    return Object.entries(given)
      .filter(([, value]) => value !== undefined)
      .map(([key]) => [key, { path, line: lineOf(key.split('.')) }] as const);
  });
  return Object.fromEntries(places);
}

export function mergeOver<T>(lower: T, higher: unknown): T {
  if (Array.isArray(lower) && Array.isArray(higher)) return uniq<unknown>([higher, lower].flat()) as T;
  if (!isRecord(lower) || !isRecord(higher)) return (higher === undefined ? lower : higher) as T;
  const keys = uniq([...Object.keys(lower), ...Object.keys(higher)]);
  const merged = (key: string): unknown => mergeOver(ownValue(lower, key), ownValue(higher, key));
  return Object.fromEntries(keys.map((key) => [key, merged(key)])) as T;
}

/** A skill or route may well be called `constructor`. */
function ownValue(record: Record<string, unknown>, key: string): unknown {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

function noteBothSpellings(base: string, log: ScanLog): void {
  const [usual, other] = CONFIG_NAMES.map((name) => log.consult(join(base, name)));
  if (usual && other && existsSync(usual) && existsSync(other)) {
    log.warn(other, `Not read, since ${CONFIG_NAMES[0]} stands beside it.`);
  }
}

/**
 * A copy of each good file is kept, so that a later process can fall back on it while the file is broken.
 * Without a state folder the router only loses that memory.
 */
function readOrRecall(
  path: string,
  lastGoodPath: string,
  parse: (source: string) => ParsedConfig,
  log: ScanLog,
): ParsedConfig {
  const nothing: ParsedConfig = { findings: [], lineOf: () => 1 };
  const lastGood = quietly(() => readTextIfPresent(lastGoodPath));
  let parsed = nothing;
  try {
    const source = readTextIfPresent(log.consult(path));
    if (source === undefined) {
      if (lastGood !== undefined) quietly(() => rmSync(lastGoodPath));
      return nothing;
    }
    const misencoding = misencodingIn(source);
    if (misencoding) log.report(path, misencoding);
    parsed = parse(source);
    // An editor may empty a file before it writes it.
    if (parsed.settings && source !== lastGood && source !== '')
      quietly(() => writeAtomically(lastGoodPath, source, { isPrivate: true }));
  } catch (error) {
    parsed = { ...parsed, findings: [{ severity: 'error', message: messageOf(error) }] };
  }
  log.report(path, ...parsed.findings);
  if (parsed.settings) return parsed;

  const cause = parsed.findings.find(({ severity }) => severity === 'error');
  const where = cause?.line ? ` at line ${cause.line}` : '';
  const fallback = lastGood === undefined ? 'The defaults are' : 'Its last good version is';
  log.notices.push(`${basename(path)} is broken${where}. ${cause?.message} ${fallback} in force.`);
  return lastGood === undefined ? nothing : parse(lastGood);
}
