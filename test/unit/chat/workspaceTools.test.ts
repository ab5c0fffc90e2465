import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { WORKSPACE_TOOLS } from '../../../src/chat/workspaceTools';
import { scratch } from '../../support/scratch';

function workspace() {
  const place = scratch({ 'a.ts': 'one\r\ntwo\r\ntwo more\r\n', '~/secret.txt': 'two secrets' });
  place.link('leak.txt', '~/secret.txt').link('outside', '~').link('dead.txt', '~/new.txt');
  const text = (path) => readFileSync(place.path(path), 'utf8');
  const files = {
    roots: [place.workspace],
    read: async (path) => text(path),
    find: async () => readdirSync(place.workspace).map((name) => join(place.workspace, name)),
    create: async (path, content) => void place.write({ [path]: content }),
    change: async (path, locate) => {
      const { start, end, text: added } = locate(text(path));
      place.write({ [path]: text(path).slice(0, start) + added + text(path).slice(end) });
    },
  };
  const [read, search, edit] = WORKSPACE_TOOLS.map(
    ({ tool }) =>
      (input) =>
        tool.run(files, input),
  );
  return { place, text, read, search, edit };
}

describe('the workspace tools', () => {
  it('read and search', async () => {
    const { read, search } = workspace();
    assert.equal(await read({ path: 'a.ts', startLine: 3 }), 'two more\r\n');
    assert.equal(await search({ text: 'TWO' }), 'a.ts:2: two\na.ts:3: two more');
    assert.equal(await search({}), 'a.ts');
  });

  it('edit one exact place, whatever the line endings, and create a file', async () => {
    const { edit, text } = workspace();
    await assert.rejects(edit({ path: 'a.ts', oldText: 'two', newText: '' }), /occurs 2 times/);
    await assert.rejects(edit({ path: 'a.ts', newText: 'gone' }), /exists/);
    await edit({ path: 'a.ts', oldText: 'one\ntwo', newText: '$&' });
    await edit({ path: 'new\\b.ts', newText: 'fresh' });
    assert.deepEqual([text('a.ts'), text('new/b.ts')], ['$&\r\ntwo more\r\n', 'fresh']);
  });

  it('stay inside the workspace, links resolved', async () => {
    const { read, edit, place } = workspace();
    for (const path of ['../home/secret.txt', place.path('~/secret.txt'), 'leak.txt', 'outside/secret.txt']) {
      await assert.rejects(read({ path }), /outside the workspace/);
    }
    for (const path of ['outside/new.txt', 'dead.txt'])
      await assert.rejects(edit({ path, newText: 'x' }), /outside the workspace/);
    assert.ok(!existsSync(place.path('~/new.txt')));
  });
});
