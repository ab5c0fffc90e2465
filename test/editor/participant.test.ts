import assert from 'node:assert/strict';
import { EXAMPLE_WORKSPACE, eventually, mcpToolsIn, useEditor } from '../support/editor';
import { failureTests } from './participant/failures';
import { routingTests } from './participant/routing';
import { threadTests } from './participant/thread';
import { toolTests } from './participant/tools';

// An editor is slow to start, so these groups share one.
describe('@router', () => {
  const editor = useEditor({
    copy: EXAMPLE_WORKSPACE,
    mcpServers: ['github', 'figma', 'postgres'],
    files: { '~/private.txt': 'not for the model', 'AGENTS.md': 'Indent with two spaces.' },
  });

  before('wait for the editor to find its MCP servers', () =>
    eventually(async () => {
      await editor().chat.ask('hello');
      assert.equal(mcpToolsIn(editor().model.last).length, 8);
    }),
  );

  beforeEach(async () => {
    await editor().execute('workbench.action.closeAllEditors');
    await editor().chat.newChat();
  });

  routingTests(editor);
  toolTests(editor);
  failureTests(editor);
  threadTests(editor);
});
