import * as z from 'zod';
import { isRecord } from '../../base/collections';
import { oneLine } from '../../base/wording';
import type { ScanLog } from '../scanLog';

// The values in these files hold secrets. Only the keys that name servers leave this module.

const serversFileSchema = z.record(z.string(), z.unknown()).transform(serverNamesIn);

/** Plugins often leave out the wrapper around their servers. */
export function serverNamesIn(file: Record<string, unknown>): string[] {
  return serverKeysOf(file.servers ?? file.mcpServers ?? file);
}

export function serverNamesInFiles(paths: readonly string[], log: ScanLog): string[] {
  return paths.flatMap((path) => log.readHostFile(path, serversFileSchema) ?? []);
}

export function serverKeysOf(servers: unknown): string[] {
  return isRecord(servers)
    ? Object.keys(servers)
        .filter((name) => isRecord(servers[name]))
        .map(oneLine)
    : [];
}
