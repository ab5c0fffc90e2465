import { readdirSync } from 'node:fs';
import { quietly } from '../base/errors';
import type { ScanLog } from './scanLog';

export type Stack = string[];

export function readStack(roots: readonly string[], _log: ScanLog): Stack {
  return roots.flatMap((root) => quietly(() => readdirSync(root).sort()) ?? []);
}
