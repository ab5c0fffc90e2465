// Scans the current folder once, in a process of its own, and prints what that cost.
import { userFolders } from '../../src/base/userFolders';
import { Scanner } from '../../src/library/scanner';
import { retainedBytes } from '../process/heap';
import { HOST_RULES } from '../../src/hosts/rules';

export interface ScanCost {
  ms: number;
  entries: number;
  filesRead: number;
  peakBytes: number;
  retainedBytes: number;
}

const start = performance.now();
const scanner = new Scanner({
  roots: [process.cwd()],
  trusted: true,
  folders: userFolders(),
  hostRules: HOST_RULES,
});
void scanner.scan().then((registry) => {
  const cost: ScanCost = {
    ms: performance.now() - start,
    peakBytes: process.resourceUsage().maxRSS * 1024,
    retainedBytes: retainedBytes(),
    entries: registry.entries.length,
    filesRead: scanner.cache.filesRead,
  };
  console.log(JSON.stringify(cost));
});
