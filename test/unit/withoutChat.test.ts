import { buildSync } from 'esbuild';
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { scratch } from '../support/scratch';

describe('the product without chat/ and the participant', () => {
  it('builds, once the lines that register the participant are gone', () => {
    const place = scratch();
    const isKept = (path: string) => !/^src.(chat|vscode.participant)$/.test(path);
    for (const path of ['src', 'webview', 'package.json', 'tsconfig.json'])
      cpSync(path, place.path(path), { recursive: true, filter: isKept });
    place.write({
      'src/extension.ts': readFileSync('src/extension.ts', 'utf8').replace(/.*registerParticipant.*\n/g, ''),
    });
    const { outputFiles } = buildSync({
      absWorkingDir: place.workspace,
      entryPoints: ['src/extension.ts', 'src/cli/main.ts', 'src/vscode/scanWorker.ts'],
      bundle: true,
      packages: 'external',
      platform: 'node',
      outdir: 'dist',
      write: false,
    });
    const extension = outputFiles.find(({ path }) => path.endsWith('extension.js'))!.text;
    assert.match(extension, /registerWebviewViewProvider/);
    assert.doesNotMatch(extension, /createChatParticipant/);
  });
});
