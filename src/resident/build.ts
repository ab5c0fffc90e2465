import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { version } from '../../package.json';
import { quietly } from '../base/errors';
import { isLater, MAIN } from '../features/setup/runtime';
import type { Client } from './protocol';

/** The code that the resident runs. Each host may have a copy of its own, and they must not take turns. */
export class Build {
  private readonly checksum: number;
  /** Of the latest copy that is known to be the same. */
  private writtenAt: number;

  constructor(readonly runtime: string) {
    this.writtenAt = writtenAtOf(runtime) ?? 0;
    this.checksum = checksumOf(runtime);
  }

  /** Whether its files, which it loads as it needs them, are no longer the ones that it started from. */
  isGone(): boolean {
    return writtenAtOf(this.runtime) === undefined || this.isOlderThan({ version, runtime: this.runtime });
  }

  /** Between two builds of one version, the one that was installed last. */
  isOlderThan(other: Pick<Client, 'version' | 'runtime'>): boolean {
    if (other.version !== version) return isLater(other.version);
    const writtenAt = writtenAtOf(other.runtime) ?? 0;
    if (writtenAt <= this.writtenAt) return false;
    if (quietly(() => checksumOf(other.runtime)) !== this.checksum) return true;
    this.writtenAt = writtenAt;
    return false;
  }
}

/** Not the modification time, which an archive may fix. */
function writtenAtOf(runtime: string): number | undefined {
  return quietly(() => statSync(join(runtime, MAIN)).ctimeMs);
}

function checksumOf(runtime: string): number {
  return crc32(readFileSync(join(runtime, MAIN)));
}
