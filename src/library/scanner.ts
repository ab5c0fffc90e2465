import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { uniq, uniqBy } from 'es-toolkit';
import { compareText } from '../base/collections';
import type { OnProgress } from '../base/deadline';
import { digestOf, isSamePath, realPathOf } from '../base/paths';
import type { UserFolders } from '../base/userFolders';
import { joinSegments } from '../language/termIndex';
import { assemble, type ReadEntry } from './assemble';
import { checkIdleKeys } from './config/idleKeys';
import { mergeLayers, placesOf, readLayers } from './config/layers';
import { checkReferences } from './config/references';
import { discover, type Discovery, type EditorSources } from './discovery/discover';
import { type CachedEntry, EntryCache } from './entries/cache';
import { Sizes } from './entries/sizes';
import { scanWrittenExamples } from './entries/writtenExamples';
import type { Caller, HostRules } from './hostRules/rules';
import { ScanLog, type ScanObserver } from './scanLog';
import { readStack } from './stack';
import type { Entry, ProjectDoc, Registry } from './types';

export interface ScanOptions {
  roots: string[];
  trusted: boolean;
  folders: UserFolders;
  /** Outside any host, an earlier host's folder wins a clash. */
  hostRules: readonly HostRules[];
  editor?: EditorSources;
  /** Inside a host, its rules win. */
  caller?: Caller;
}

/** A long scan lets timers and other callers in this often. */
const SLICE_MS = 10;
const UNTRUSTED = 'This workspace is not trusted, so its skills, agents and config are not loaded.';

/** Reads everything that is installed. It keeps its cache between scans, so a rescan reads only what changed. */
export class Scanner {
  private readonly roots: string[];
  private readonly sizes: Sizes;
  readonly cache: EntryCache;

  constructor(private readonly options: ScanOptions) {
    const { home } = options.folders;
    const realRoots = options.trusted ? options.roots.flatMap((root) => realPathOf(root) ?? []) : [];
    // The home folder may be open as a workspace. What it holds is still personal.
    this.roots = uniq(realRoots.map((root) => (isSamePath(root, home) ? home : root)));
    // The editor knows of more sources than the command line; with one cache each would evict the other's.
    const key = digestOf(JSON.stringify([this.roots, options.editor !== undefined]));
    this.cache = new EntryCache(options.folders.cache, key);
    this.sizes = new Sizes(join(options.folders.cache, 'sizes'));
  }

  async scan(onProgress?: OnProgress, observer?: ScanObserver): Promise<Registry> {
    const {
      folders,
      hostRules,
      trusted,
      editor = { locations: [], plugins: [], mcpFiles: [] },
    } = this.options;
    const caller = withFiles(this.options.caller, observer?.files);
    const log = new ScanLog(observer);
    if (!trusted && this.options.roots.length > 0) log.notices.push(UNTRUSTED);
    const layers = readLayers(this.roots, folders, log);
    const config = mergeLayers(layers);
    const locations = editor.locations.filter(({ scope }) => trusted || scope !== 'workspace');
    const sources = { editor: { ...editor, locations }, caller, hostRules };
    const found = discover(this.roots, folders, layers, sources, log);

    for (const folder of found.searched) observer?.sawPath(folder);

    const read = await this.readEntries(found, log, onProgress);
    const rules = {
      roots: this.roots,
      layers,
      config,
      switches: found.switches,
      hostRules,
      caller,
      written: scanWrittenExamples(folders.data, log),
    };
    const { usable, excluded, switchedOff } = assemble(read, rules, log);
    usable.sort((a, b) => compareText(a.entry.name, b.entry.name));
    const entries = usable.map(({ entry }) => entry);
    const docs = this.readDocs(found, entries, log);
    this.cache.save();
    checkReferences(layers, { ...found, entries, excluded }, log);
    checkIdleKeys(layers, log);
    const projects = this.roots.filter((root) => root !== this.options.folders.home);
    return {
      entries,
      switchedOff,
      index: joinSegments(
        usable.map(({ entry, at }) => (entry.shadowedBy ? undefined : read[at]!.cached.place)),
      ),
      config,
      configPlaces: placesOf(layers),
      docs,
      servers: found.servers,
      diagnostics: uniqBy(log.diagnostics, ({ path, line, message }) => `${path} ${line} ${message}`),
      notices: log.notices,
      stack: readStack(projects, log),
      searched: found.searched,
      consulted: [...log.consulted],
    };
  }

  private async readEntries(
    { files }: Discovery,
    log: ScanLog,
    onProgress?: OnProgress,
  ): Promise<(ReadEntry & { cached: CachedEntry })[]> {
    const read = [];
    let pausedAt = performance.now();
    for (const [at, file] of files.entries()) {
      const cached = this.cache.read(log.consultEntry(file), file.kind, file.name);
      const { facts, findings } = cached;
      log.report(file.realPath, ...findings);
      if (facts) read.push({ file, facts, cached, size: this.sizes.of(file.realPath, facts) });
      onProgress?.(at + 1, files.length);
      if (performance.now() - pausedAt < SLICE_MS) continue;
      await nextTurn();
      pausedAt = performance.now();
    }
    return read;
  }

  private readDocs(found: Discovery, entries: readonly Entry[], log: ScanLog): ProjectDoc[] {
    const docs: ProjectDoc[] = [];
    for (const { name, realPath: path, isFromOutside } of uniqBy(found.docs, (doc) => doc.name)) {
      if (isFromOutside && !entries.some((entry) => entry.path === path && !entry.manualOnly)) {
        const message =
          'A route of this workspace names this file, but it is no skill that routing may load, so it is not read.';
        log.report(path, { severity: 'error', message });
        continue;
      }
      const { facts, findings } = this.cache.read(path, 'command');
      if (facts) docs.push({ name, path, tokens: this.sizes.measure(path, facts).tokens });
      else log.report(path, ...findings);
    }
    return docs;
  }
}

/** A caller that does not know its files in play stays so. */
function withFiles(caller: Caller | undefined, files: Caller['files']): Caller | undefined {
  return caller?.files && files ? { ...caller, files } : caller;
}
