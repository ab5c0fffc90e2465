// Loads the command line from the code that V8 compiled on an earlier run. Compiling is otherwise a third of what a
// command costs, and Node 20 has no compile cache of its own.
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { quietly } from '../base/errors';
import { userFolders } from '../base/userFolders';

const MOST_CACHES = 20;
const CHECKSUM_BYTES = 4;

const bundle = join(__dirname, 'main.cjs');
const { size, mtimeMs } = statSync(bundle);
// Only functions that ran are compiled, so each command has a cache of its own.
const command = process.argv[2]?.match(/^[a-z]{1,10}$/)?.[0];
const cachePath = join(userFolders().cache, 'code', [command, process.version, size, mtimeMs].join('-'));

const cachedData = quietly(readCode);
const source = `(function (require, module, __filename, __dirname) {${readFileSync(bundle, 'utf8')}\n})`;
const script = new Script(source, { filename: bundle, cachedData });
if (!cachedData || script.cachedDataRejected) void saveCodeOnExit();
// The bundle's exports become this file's.
(script.runInThisContext() as (...scope: unknown[]) => void)(
  createRequire(bundle),
  module,
  bundle,
  __dirname,
);

/** V8 would crash on damaged code. */
function readCode(): Buffer | undefined {
  const bytes = readFileSync(cachePath);
  const code = bytes.subarray(CHECKSUM_BYTES);
  return bytes.readUInt32LE() === crc32(code) ? code : undefined;
}

async function saveCodeOnExit(): Promise<void> {
  const { cachedDataVersionTag } = await import('node:v8');
  const tag = cachedDataVersionTag();
  const [{ writeAtomically }, { keepNewest }] = await Promise.all([
    import('../base/files'),
    import('../base/cacheFile'),
  ]);
  process.once('exit', () => {
    // Code from a run that has changed V8's flags would be rejected by the next.
    if (cachedDataVersionTag() !== tag) return;
    const code = script.createCachedData();
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32LE(crc32(code));
    quietly(() => writeAtomically(cachePath, Buffer.concat([checksum, code]), { isDisposable: true }));
    keepNewest(dirname(cachePath), MOST_CACHES);
  });
}
