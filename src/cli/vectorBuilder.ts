import { spawn } from 'node:child_process';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { quietly } from '../base/errors';
import { writeAtomically } from '../base/files';
import { digestOf } from '../base/paths';
import { passagesOfEntries } from '../engine/gather';
import { type CommonOptions, runtimeFolder, withWorkspace, type Workspace } from './workspace';

/** A builder that has not renewed its claim for this long has died or failed, and another may try. */
const CLAIM_MS = 10 * 60 * 1000;

const callerSchema = z.object({ host: z.string(), files: z.array(z.string()).optional() });

export interface BuilderOptions extends CommonOptions {
  /** As JSON. */
  caller?: string;
}

/** Leaves one process behind to build the missing vectors, for a command that cannot wait for them. */
export function startVectorBuilder(workspace: Workspace): void {
  const claim = claimOf(workspace);
  quietly(() => {
    if (Date.now() - (statSync(claim, { throwIfNoEntry: false })?.mtimeMs ?? 0) < CLAIM_MS) return;
    writeAtomically(claim, '', { isDisposable: true });
    const args = [join(runtimeFolder(), 'cli.js'), 'build-vectors', '--cwd', workspace.root];
    // A host has entries that the command line leaves out or does not find.
    if (workspace.caller) args.push('--caller', JSON.stringify(workspace.caller));
    spawn(process.execPath, args, { detached: true, stdio: 'ignore', windowsHide: true })
      .on('error', () => rmSync(claim, { force: true }))
      .unref();
  });
}

export function buildVectors({ cwd, caller }: BuilderOptions): Promise<void> {
  return withWorkspace(
    { cwd, caller: caller === undefined ? undefined : callerSchema.parse(JSON.parse(caller)) },
    async (workspace) => {
      const claim = claimOf(workspace);
      const renewal = setInterval(
        () => writeAtomically(claim, '', { isDisposable: true }),
        CLAIM_MS / 2,
      ).unref();
      const catalog = await workspace.catalog();
      // What a host withholds now, the next prompt may call for.
      const entries = [
        ...catalog.derive(passagesOfEntries),
        ...catalog.registry.switchedOff.map(({ passages }) => passages),
      ];
      const { state } = await workspace.meaning.compare('', { entries, tools: [] });
      clearInterval(renewal);
      if (state === 'used') rmSync(claim, { force: true });
    },
  );
}

function claimOf({ folders, root }: Workspace): string {
  return join(folders.cache, 'building', digestOf(root));
}
